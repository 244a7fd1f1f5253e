//! The subschemas that speak of one value, as they are written.

use std::collections::HashSet;
use std::ptr;

use percent_encoding::percent_decode_str;
use serde_json::Value;

const MOST_PARTS: usize = 1000;

/// A subschema that applies to a value.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub(crate) schema: &'a Value,
    /// It is under a union or a condition.
    pub(crate) is_alternative: bool,
}

/// `schemas`, and all that applies to the same value as they do.
pub(crate) fn parts<'a>(root: &'a Value, schemas: &[&'a Value]) -> Vec<Part<'a>> {
    let is_alternative = schemas.len() > 1;
    let mut parts: Vec<_> = schemas
        .iter()
        .map(|&schema| Part {
            schema,
            is_alternative,
        })
        .collect();
    let mut seen: HashSet<_> = schemas
        .iter()
        .map(|&schema| ptr::from_ref(schema))
        .collect();
    let mut next = 0;
    while let Some(&Part {
        schema,
        is_alternative,
    }) = parts.get(next)
    {
        next += 1;
        let listed = |keyword| schema[keyword].as_array().into_iter().flatten();
        let certain = referred(root, schema).into_iter().chain(listed("allOf"));
        let outcomes = ["then", "else"]
            .into_iter()
            .filter_map(|keyword| schema.get(keyword));
        let possible = listed("anyOf").chain(listed("oneOf")).chain(outcomes);
        for (schema, is_alternative) in certain
            .map(|part| (part, is_alternative))
            .chain(possible.map(|part| (part, true)))
        {
            if parts.len() < MOST_PARTS && seen.insert(ptr::from_ref(schema)) {
                parts.push(Part {
                    schema,
                    is_alternative,
                });
            }
        }
    }
    parts
}

/// What a `$ref` that is a JSON Pointer into the same schema points at.
pub(crate) fn referred<'a>(root: &'a Value, schema: &Value) -> Option<&'a Value> {
    let fragment = schema["$ref"].as_str()?.strip_prefix('#')?;
    root.pointer(&percent_decode_str(fragment).decode_utf8_lossy())
}

/// Whether it has a reference that [`referred`] cannot follow, such as one to an anchor.
pub(crate) fn refers_elsewhere(root: &Value, schema: &Value) -> bool {
    schema.get("$dynamicRef").is_some()
        || (schema.get("$ref").is_some() && referred(root, schema).is_none())
}
