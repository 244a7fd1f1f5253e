//! What MCP allows in a form: flat fields, and no secrets.

use serde_json::{Map, Value, json};

const NOT_SECRET: &str = "x-not-secret";
const FORMATS: [&str; 4] = ["email", "uri", "date", "date-time"];

/// Runs of words that name a password, an API key, an access token or a payment credential.
const SECRETS: [&str; 27] = [
    "password",
    "passwd",
    "pwd",
    "passphrase",
    "passcode",
    "pass phrase",
    "pin",
    "secret",
    "credential",
    "token",
    "bearer",
    "jwt",
    "api key",
    "apikey",
    "access key",
    "private key",
    "ssh key",
    "card number",
    "credit card",
    "debit card",
    "cc number",
    "cvv",
    "cvc",
    "security code",
    "iban",
    "bank account",
    "seed phrase",
];
/// Words beside which "token" is a unit of text, not a credential.
const COUNTING: [&str; 8] = [
    "max", "min", "count", "limit", "budget", "usage", "page", "size",
];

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

/// The schema as clients expect it. Answers are still checked against all of the original.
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

fn looks_secret(name: &str, field: &Value) -> bool {
    // A switch or a choice among fixed values cannot hold one.
    let is_free_text = matches!(
        field["type"].as_str(),
        Some("string" | "integer" | "number")
    ) && field["enum"].is_null()
        && field["oneOf"].is_null();
    let labels = [
        Some(name),
        field["title"].as_str(),
        field["description"].as_str(),
    ];
    let is_named = labels.into_iter().flatten().map(words).any(|words| {
        let has = |run: &str| {
            words.contains(&format!(" {run} "))
                || (run != "token" && words.contains(&format!(" {run}s ")))
        };
        SECRETS.iter().any(|secret| {
            has(secret) && !(*secret == "token" && COUNTING.iter().any(|word| has(word)))
        })
    });
    field[NOT_SECRET] != true && is_free_text && (is_named || field["format"] == "password")
}

/// Lower-case words with a space on each side, split at punctuation, digits and camel case.
fn words(label: &str) -> String {
    let mut words = String::from(" ");
    let mut after_lower = false;
    for character in label.chars().chain([' ']) {
        let is_break = !character.is_alphabetic() || (after_lower && character.is_uppercase());
        if is_break && !words.ends_with(' ') {
            words.push(' ');
        }
        words.extend(
            character
                .to_lowercase()
                .filter(|letter| letter.is_alphabetic()),
        );
        after_lower = character.is_lowercase();
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_told_from_ordinary_fields() {
        let text = json!({"type": "string"});
        for secret in [
            "password",
            "newPassword2",
            "api_key",
            "APIKey",
            "github-token",
            "cardNumber",
            "CVV",
            "client_secret",
            "credentials",
        ] {
            assert!(looks_secret(secret, &text), "{secret}");
        }
        for ordinary in [
            "name",
            "max_tokens",
            "token_limit",
            "secretary",
            "keyword",
            "shipping",
            "key",
        ] {
            assert!(!looks_secret(ordinary, &text), "{ordinary}");
        }
        assert!(looks_secret(
            "value",
            &json!({"type": "string", "description": "Your API key."})
        ));
        assert!(!looks_secret("reset_password", &json!({"type": "boolean"})));
        assert!(!looks_secret(
            "token",
            &json!({"type": "string", NOT_SECRET: true})
        ));
    }
}
