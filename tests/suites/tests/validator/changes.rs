//! diff, lint and the reference, on real catalogs.

use std::collections::BTreeMap;

use mcpwright_contract::diff::{Impact, diff};
use mcpwright_contract::lint::{Host, Linter};
use mcpwright_contract::model::Contract;
use mcpwright_contract::reference;
use mcpwright_contract::schema::Validator;
use mcpwright_contract::schema::sample::Sampler;
use mcpwright_suites::catalogs;
use serde_json::{Value, json};

fn tool(key: &str, schema: &Value) -> Contract {
    Contract::from_value(json!({"tools": [{"name": "t", key: schema}]})).unwrap()
}

#[test]
fn no_change_is_called_safe_that_has_a_counter_example() {
    let mut counts = BTreeMap::<_, usize>::new();
    for (seed, (label, real)) in (0..).zip(catalogs::schemas()) {
        let mut sampler = Sampler::new(seed);
        let mutant = (0..=seed % 3).fold(real.clone(), |schema, _| sampler.mutate_schema(&schema));
        let (Ok(for_real), Ok(for_mutant)) = (Validator::new(&real), Validator::new(&mutant))
        else {
            continue;
        };
        // What is sent under the old input schema, or under the new output schema, must be taken.
        for (key, sent, taken) in [
            ("inputSchema", &for_real, &for_mutant),
            ("outputSchema", &for_mutant, &for_real),
        ] {
            let found = diff(&tool(key, &real), &tool(key, &mutant));
            let is_lost = |value: &Value| {
                sent.check_value(value).is_ok() && taken.check_value(value).is_err()
            };
            assert!(
                found
                    .changes()
                    .iter()
                    .filter_map(|change| change.example.as_ref())
                    .all(is_lost),
                "{label}"
            );
            *counts
                .entry(
                    found
                        .changes()
                        .first()
                        .map_or(Impact::Safe, |worst| worst.impact),
                )
                .or_default() += 1;
            for _ in (0..8).filter(|_| !found.is_breaking()) {
                let Some(value) = sampler.valid(sent) else {
                    break;
                };
                for value in [sampler.mutate(&value), sampler.mutate(&value), value] {
                    assert!(!is_lost(&value), "{label}: {value} breaks {key} {mutant}");
                }
            }
        }
    }
    println!("{counts:?}");
    assert!(counts[&Impact::Safe] > 1000 && counts[&Impact::Breaking] > 1000);
}

#[test]
fn every_catalog_equals_itself() {
    for (file, contract) in catalogs::contracts() {
        assert_eq!(diff(&contract, &contract).changes(), [], "{file}");
    }
}

/// An idle `allOf` changes the plan, so that equality has to be proved.
#[test]
fn every_schema_is_proved_equal_to_a_restatement() {
    for (label, schema) in catalogs::schemas()
        .into_iter()
        .filter(|(_, schema)| Validator::new(schema).is_ok())
    {
        let mut restated = schema.clone();
        let parts = restated["allOf"]
            .as_array()
            .into_iter()
            .flatten()
            .cloned()
            .chain([json!(true)]);
        restated["allOf"] = parts.collect();
        assert_eq!(
            diff(
                &tool("inputSchema", &schema),
                &tool("inputSchema", &restated)
            )
            .changes(),
            [],
            "{label}"
        );
    }
}

#[test]
fn every_catalog_is_linted_and_documented() {
    let linter = Host::NAMES.into_iter().fold(Linter::new(), |linter, name| {
        linter.host(Host::named(name).unwrap())
    });
    let mut counts = BTreeMap::<_, usize>::new();
    for (file, contract) in catalogs::contracts() {
        let document = contract.to_value();
        for finding in linter.lint(&contract) {
            let (parent, _) = finding.pointer.rsplit_once('/').unwrap();
            assert!(document.pointer(parent).is_some(), "{file}: {finding}");
            *counts.entry(finding.rule).or_default() += 1;
        }
        let page = reference::markdown(&contract);
        let entries = contract.tools.len()
            + contract.prompts.len()
            + contract.resources.len()
            + contract.resource_templates.len();
        assert_eq!(
            page.lines().filter(|line| line.starts_with("### ")).count(),
            entries,
            "{file}"
        );
    }
    println!("{counts:?}");
}
