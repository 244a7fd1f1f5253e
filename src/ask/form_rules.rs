//! What MCP allows in a form: flat fields, and no secrets.

use mcpwright_contract::secret::{NOT_SECRET, looks_secret};
use serde_json::{Map, Value, json};

const FORMATS: [&str; 4] = ["email", "uri", "date", "date-time"];

pub(super) fn mistakes(schema: &Value) -> Vec<String> {
    let Some(fields) = schema["properties"]
        .as_object()
        .filter(|_| schema["type"] == "object")
    else {
        return vec![
            "a form is an object with `properties`; use a struct with named fields".to_owned(),
        ];
    };
    let mut mistakes = Vec::new();
    for (name, field) in fields {
        if !is_flat(field) {
            mistakes.push(format!("the field `{name}` is not flat: a form holds only strings, numbers, booleans, enums and lists of enums"));
        }
        if looks_secret(name, field) {
            mistakes.push(format!(
                "the field `{name}` asks for a secret, which a form must not; send the user to a page of yours with `OpenUrl` (URL mode), \
                 or if it is no secret mark it `#[schema(not_secret)]` (`\"{NOT_SECRET}\": true`)"
            ));
        }
    }
    mistakes
}

/// The constraints that [`for_the_wire`] would drop.
pub(super) fn unsendable(schema: &Value) -> Vec<String> {
    const SENT_OR_IDLE: [&str; 7] = [
        "type",
        "properties",
        "required",
        "additionalProperties",
        "$schema",
        "title",
        "description",
    ];
    let keywords = schema
        .as_object()
        .into_iter()
        .flat_map(|keywords| keywords.keys())
        .filter(|keyword| !SENT_OR_IDLE.contains(&keyword.as_str()));
    let fields = schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(_, field)| {
            field
                .get("format")
                .is_some_and(|format| !FORMATS.iter().any(|known| format == known))
        });
    let formats = fields.map(|(name, _)| {
        format!(
            "the field `{name}` has a format that forms lack; they have {}",
            FORMATS.join(", ")
        )
    });
    keywords
        .map(|keyword| format!("a form cannot have `{keyword}`"))
        .chain(formats)
        .collect()
}

/// The schema as clients expect it. A typed form's answers are still checked against all of the original.
pub(super) fn for_the_wire(schema: &Value) -> Value {
    let mut fields: Map<_, _> = schema["properties"]
        .as_object()
        .cloned()
        .unwrap_or_default();
    for field in fields.values_mut().filter_map(Value::as_object_mut) {
        field.retain(|keyword, value| {
            keyword != NOT_SECRET
                && (keyword != "format" || FORMATS.iter().any(|format| value == format))
        });
    }
    match schema.get("required") {
        Some(required) => json!({"type": "object", "properties": fields, "required": required}),
        None => json!({"type": "object", "properties": fields}),
    }
}

fn is_flat(field: &Value) -> bool {
    let all = |list: &Value, holds: fn(&Value) -> bool| {
        list.as_array().is_some_and(|items| items.iter().all(holds))
    };
    let titled = |choice: &Value| choice["const"].is_string() && choice["title"].is_string();
    match field["type"].as_str() {
        Some("string") => field
            .get("oneOf")
            .is_none_or(|choices| all(choices, titled)),
        Some("number" | "integer" | "boolean") => true,
        Some("array") => {
            all(&field["items"]["enum"], Value::is_string) || all(&field["items"]["anyOf"], titled)
        }
        _ => false,
    }
}
