//! Seeded valid values go through the emitted validators and the types, and must come back whole.

use std::sync::Arc;

use mcpwright::testing::{Client, block_on};
use mcpwright::{Faults, Routes, Server, Validator, Value, json};
use mcpwright_codegen::load;
use mcpwright_contract::model::Definition;
use mcpwright_contract::schema::sample::Sampler;
use serde::Serialize;

use crate::echo::Echo;
use crate::losses::Judge;

const SEEDS: u64 = 40;

fn samples(validator: &Validator) -> Vec<Value> {
    (0..SEEDS)
        .filter_map(|seed| Sampler::new(seed).valid(validator))
        .collect()
}

/// Calls every tool of a contract, on a server that repairs nothing.
pub fn check_contract(path: &str, routes: fn(Arc<Echo>) -> Routes) {
    let contract = load::contract(&[path.into()]).unwrap().value;
    let echo = Arc::new(Echo::default());
    let server = Server::new("echo", "1")
        .strict()
        .with(routes(Arc::clone(&echo)));
    let (served, written) = (server.contract().unwrap(), contract.to_value());
    for list in ["tools", "resources", "resourceTemplates", "prompts"] {
        assert_eq!(
            served[list], written[list],
            "the {list} are not served as they are written"
        );
    }
    block_on(async {
        let client = Client::new(server).await;
        let mut failures = Vec::new();
        for tool in &contract.tools {
            failures.extend(
                check_tool(tool, &client, &echo)
                    .await
                    .err()
                    .map(|failure| format!("{}: {failure}", tool["name"])),
            );
        }
        assert!(failures.is_empty(), "{}", failures.join("\n"));
    });
}

async fn check_tool(tool: &Definition, client: &Client, echo: &Echo) -> Result<(), String> {
    let (input_schema, output_schema) = (
        &tool["inputSchema"],
        tool.get("outputSchema").unwrap_or(&Value::Bool(true)),
    );
    let [inputs, outputs] =
        [input_schema, output_schema].map(|schema| samples(&Validator::new(schema).unwrap()));
    if inputs.is_empty() || outputs.is_empty() {
        return Err("no valid value was found to try".into());
    }
    let (mut input_judge, mut output_judge) = (Judge::new(input_schema), Judge::new(output_schema));
    for (input, output) in inputs.iter().zip(outputs.iter().cycle()) {
        *echo.output.lock().unwrap() = output.clone();
        let result = client
            .call(tool["name"].as_str().unwrap(), input.clone())
            .await;
        let result =
            result.map_err(|error| format!("{input} with the output {output} failed: {error}"))?;
        let read = echo
            .input
            .lock()
            .unwrap()
            .take()
            .filter(|_| !result.is_error());
        let read = read.ok_or_else(|| {
            format!(
                "{input} with the output {output} was refused: {}",
                result.text()
            )
        })?;
        input_judge
            .compare(vec![String::new()], input, &read)
            .map_err(|loss| format!("input{loss}, in {input}"))?;
        if tool.contains_key("outputSchema") {
            output_judge
                .compare(vec![String::new()], output, &result.structured())
                .map_err(|loss| format!("output{loss}, in {output}"))?;
        }
    }
    Ok(())
}

pub type Reader = fn(&str) -> Result<Value, Faults>;

pub fn rewritten(read: Result<impl Serialize, Faults>) -> Result<Value, Faults> {
    read.map(|value| json!(value))
}

/// Checks each type that has the name of one of a schema's definitions.
pub fn check_definitions(path: &str, readers: &[(&str, Reader)]) {
    let schema = load::schema(&path.into()).unwrap().unwrap().value;
    let (mut judge, mut tried) = (Judge::new(&schema), 0);
    for (name, read) in readers
        .iter()
        .filter(|(name, _)| schema["$defs"].get(name).is_some())
    {
        let place = format!("/$defs/{name}");
        for value in samples(&Validator::for_parts(&schema, &[&place]).unwrap()) {
            let back = read(&value.to_string())
                .unwrap_or_else(|faults| panic!("{name} refused {value}: {faults}"));
            judge
                .compare(vec![place.clone()], &value, &back)
                .unwrap_or_else(|loss| panic!("{name}{loss}, in {value}"));
            tried += 1;
        }
    }
    assert!(tried > 0, "no definition has a type");
}
