//! An elicitation, asked on standard error and answered on standard input.

use std::sync::Mutex;

use mcpwright_codegen::printable_lines;
use mcpwright_contract::json::Document;
use mcpwright_contract::schema::Validator;
use serde_json::{Map, Value, json};

use crate::terminal;

/// The result to send back. The end of the input cancels.
pub fn ask(request: &Value) -> Value {
    // A server may send several at once, and there is one terminal.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    terminal::note(format_args!(
        "The server asks: {}",
        printable_lines(request["message"].as_str().unwrap_or_default())
    ));
    answer(request).unwrap_or_else(|| json!({ "action": "cancel" }))
}

fn answer(request: &Value) -> Option<Value> {
    let (schema, url) = (&request["requestedSchema"], request["url"].as_str());
    let mut content = Map::new();
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        let is_required = schema["required"]
            .as_array()
            .is_some_and(|names| names.contains(&json!(name)));
        content.extend(ask_field(name, field, is_required)?.map(|value| (name.clone(), value)));
    }
    let question = url.map_or_else(
        || "Accept?".to_owned(),
        |url| format!("Will you open {url} in a browser?"),
    );
    Some(
        match (yes_or_no(&read_line(&format!("{question} [y/N]"))?), url) {
            (Some(true), None) => json!({ "action": "accept", "content": content }),
            (Some(true), Some(_)) => json!({ "action": "accept" }),
            _ => json!({ "action": "decline" }),
        },
    )
}

/// Asks until the answer fits. The inner `None` is a field left out.
fn ask_field(name: &str, field: &Value, is_required: bool) -> Option<Option<Value>> {
    let validator = Validator::new(field).ok();
    loop {
        let line = read_line(&prompt(name, field, is_required))?;
        if line.is_empty() && (!is_required || field.get("default").is_some()) {
            return Some(field.get("default").cloned());
        }
        let typed = match field["type"].as_str() {
            Some("array") => line
                .split(',')
                .map(str::trim)
                .filter(|item| !item.is_empty())
                .collect(),
            Some("boolean") => yes_or_no(&line).map_or(json!(line), Value::Bool),
            _ => json!(line),
        };
        let Some(validator) = &validator else {
            return Some(Some(typed));
        };
        match validator.check_repairing(Document::from_value(&typed).root()) {
            Ok(repaired) => {
                return Some(Some(
                    repaired.map_or(typed, |repaired| repaired.root().to_value()),
                ));
            }
            Err(faults) => terminal::note(printable_lines(&faults.to_string())),
        }
    }
}

fn prompt(name: &str, field: &Value, is_required: bool) -> String {
    let item = field.get("items").unwrap_or(field);
    let list = |keyword: &str| item[keyword].as_array().into_iter().flatten();
    let titled = list("oneOf")
        .chain(list("anyOf"))
        .map(|choice| &choice["const"]);
    let choices: Vec<_> = list("enum")
        .chain(titled)
        .filter_map(Value::as_str)
        .collect();
    let notes = [
        field["description"].as_str().map(str::to_owned),
        (!choices.is_empty()).then(|| choices.join(" | ")),
        (field["type"] == "array").then(|| "separated by commas".to_owned()),
        (field["type"] == "boolean").then(|| "y/n".to_owned()),
        field
            .get("default")
            .map(|default| format!("default {default}"))
            .or((!is_required).then(|| "optional".to_owned())),
    ];
    let (title, notes) = (
        field["title"].as_str().unwrap_or(name),
        notes.into_iter().flatten().collect::<Vec<_>>(),
    );
    if notes.is_empty() {
        format!("{title}:")
    } else {
        format!("{title} ({}):", notes.join("; "))
    }
}

fn read_line(prompt: &str) -> Option<String> {
    terminal::note(printable_lines(prompt));
    std::io::stdin()
        .lines()
        .next()?
        .ok()
        .map(|line| line.trim().to_owned())
}

fn yes_or_no(answer: &str) -> Option<bool> {
    match answer.to_lowercase().as_str() {
        "y" | "yes" => Some(true),
        "n" | "no" => Some(false),
        _ => None,
    }
}
