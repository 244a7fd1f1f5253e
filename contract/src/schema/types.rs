//! Sets of JSON types, one bit each.

use serde_json::Value;

use crate::json::{Json, Shape};

pub(crate) type Types = u8;

pub(crate) const NULL: Types = 1;
pub(crate) const BOOLEAN: Types = 2;
pub(crate) const INTEGER: Types = 4;
/// A number that is not an integer.
pub(crate) const FRACTION: Types = 8;
pub(crate) const NUMBER: Types = INTEGER | FRACTION;
pub(crate) const STRING: Types = 16;
pub(crate) const ARRAY: Types = 32;
pub(crate) const OBJECT: Types = 64;
pub(crate) const ALL: Types = 127;

const NAMES: [(Types, &str, &str); 7] = [
    (STRING, "string", "a string"),
    (NUMBER, "number", "a number"),
    (INTEGER, "integer", "an integer"),
    (BOOLEAN, "boolean", "a boolean"),
    (ARRAY, "array", "an array"),
    (OBJECT, "object", "an object"),
    (NULL, "null", "null"),
];

#[inline(always)]
pub(crate) fn of(value: Json<'_>) -> Types {
    match value.shape() {
        Shape::Null => NULL,
        Shape::Bool(_) => BOOLEAN,
        Shape::Number(number) if number.is_integer() => INTEGER,
        Shape::Number(_) => FRACTION,
        Shape::String(_) => STRING,
        Shape::Array(_) => ARRAY,
        Shape::Object(_) => OBJECT,
    }
}

pub(crate) fn named(name: &str) -> Option<Types> {
    NAMES
        .iter()
        .find(|known| known.1 == name)
        .map(|known| known.0)
}

/// What a schema has under `type`, be that one name or a list.
pub(crate) fn type_names(schema: &Value) -> impl Iterator<Item = &str> {
    let names = match &schema["type"] {
        Value::Array(names) => names,
        name => std::slice::from_ref(name),
    };
    names.iter().filter_map(Value::as_str)
}

/// "a string or null".
pub(crate) fn in_words(types: Types) -> String {
    let widest = if types & FRACTION == 0 {
        NUMBER
    } else {
        INTEGER
    };
    let present = NAMES
        .iter()
        .filter(|known| types & known.0 != 0 && known.0 != widest);
    match types {
        0 => "nothing".to_owned(),
        ALL => "any value".to_owned(),
        _ => present
            .map(|known| known.2)
            .collect::<Vec<_>>()
            .join(" or "),
    }
}
