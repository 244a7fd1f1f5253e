//! What must hold of any schema and any text. The fuzz target includes this file.

use mcpwright_contract::json::Document;
use mcpwright_contract::schema::{Faults, Validator};
use serde_json::Value;

/// The parser takes what serde_json takes, and reads the same from it.
pub fn parsed(text: &[u8]) -> Option<Document> {
    let document = Document::parse(text.to_vec(), 127).ok();
    match (&document, serde_json::from_slice::<Value>(text)) {
        (Some(document), Ok(expected)) => {
            let read: Value = document.root().read().expect("any JSON reads as a Value");
            assert!(is_same(&read, &expected), "{read} is not {expected}");
            assert_eq!(Document::from_value(&read).root().to_value(), read);
            let seen = Document::inspect(text, 127, |json| json.to_value());
            assert_eq!(seen, Ok(read));
        }
        (None, Err(_)) => assert!(Document::inspect(text, 127, |_| ()).is_err()),
        (_, expected) => panic!(
            "{:?} gave {document:?}, not {expected:?}",
            String::from_utf8_lossy(text)
        ),
    }
    document
}

/// serde_json reads `-0` as a float.
fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(one), Value::Object(other)) => {
            one.keys().eq(other.keys())
                && one.values().zip(other.values()).all(|(a, b)| is_same(a, b))
        }
        _ => one == other || (*one == 0 && other.as_f64() == Some(0.0)),
    }
}

pub fn compiled(schema: &Value) -> Option<Validator> {
    let errors = match Validator::new(schema) {
        Ok(validator) => return Some(validator),
        Err(errors) => errors,
    };
    assert_eq!(
        errors.to_string().lines().count(),
        errors.iter().len().max(1)
    );
    for error in errors.iter().filter(|error| error.pointer.starts_with('/')) {
        assert!(
            schema.pointer(&error.pointer).is_some(),
            "{error} is not in {schema}"
        );
    }
    None
}

pub fn check(validator: &Validator, document: &Document) {
    let value = document.root();
    match (validator.check(value), validator.check_repairing(value)) {
        (Ok(()), Ok(None)) => {}
        (Err(faults), Ok(Some(repaired))) => {
            assert_explains(&faults);
            assert_eq!(validator.check(repaired.root()), Ok(()));
        }
        (Err(faults), Err(after_repairs)) => {
            [faults, after_repairs].iter().for_each(assert_explains)
        }
        (plain, repairing) => panic!("{value:?} gave {plain:?}, but with repairs {repairing:?}"),
    }
}

fn assert_explains(faults: &Faults) {
    assert!((1..=20).contains(&faults.iter().len()));
    assert_eq!(
        faults.to_string().lines().count(),
        faults.iter().len() + usize::from(faults.has_more())
    );
    assert!(
        faults
            .iter()
            .all(|fault| !fault.message().starts_with("does not match the schema")),
        "{faults}"
    );
}
