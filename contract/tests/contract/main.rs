//! The contract crate, through its public interface.

mod bounds;
mod diff;
mod faults;
mod invariants;
mod lint;
mod reading;
mod reference;
mod repairs;
mod schema_errors;
mod seeded;

use mcpwright_contract::json::Document;
use mcpwright_contract::model::Contract;
use mcpwright_contract::schema::Validator;
use serde_json::{Value, json};

fn compile(schema: Value) -> Validator {
    Validator::new(&schema).unwrap_or_else(|errors| panic!("{errors}"))
}

fn parse(text: &str) -> Document {
    Document::parse(text.into(), Validator::DEFAULT_DEPTH).unwrap()
}

/// The faults of `value`, one a line; empty if it is valid.
fn faults(schema: Value, value: Value) -> String {
    compile(schema)
        .check_value(&value)
        .err()
        .map(|faults| faults.to_string())
        .unwrap_or_default()
}

fn closed(properties: Value) -> Value {
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}

/// `base`, with the members of `more`.
fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    base
}

/// A contract of one faultless tool, `t`, but for `members`.
fn tool(members: Value) -> Contract {
    let plain = json!({"name": "t", "description": "Does it.", "inputSchema": closed(json!({}))});
    contract(json!({"tools": [with(plain, members)]}))
}

fn contract(document: Value) -> Contract {
    Contract::from_value(document).unwrap()
}
