//! Drops the valid defaults that generated code could not build.

use std::collections::HashSet;

use serde_json::Value;

use super::shape::{Body, Declaration, Id, Presence, Shape};

pub(super) fn drop_unbuildable(declarations: &mut [Declaration]) {
    let mentions: Vec<Vec<Id>> = declarations
        .iter()
        .map(|declared| {
            declared
                .body
                .members()
                .iter()
                .flat_map(Shape::named)
                .collect()
        })
        .collect();
    let is_custom: Vec<_> = declarations
        .iter()
        .map(|declared| matches!(declared.body, Body::Custom(_)))
        .collect();
    for (owner, declaration) in declarations.iter_mut().enumerate() {
        // A type of the user's may refuse the default. One that holds its owner would never end.
        let is_risky = |shape: &Shape| {
            let (mut waiting, mut seen) = (shape.named(), HashSet::new());
            while let Some(id) = waiting.pop() {
                if id == owner || is_custom[id] {
                    return true;
                }
                if seen.insert(id) {
                    waiting.extend(&mentions[id]);
                }
            }
            false
        };
        for field in declaration
            .body
            .records_mut()
            .into_iter()
            .flat_map(|record| &mut record.fields)
        {
            let Presence::Default(default) = &field.presence else {
                continue;
            };
            let is_fine = is_empty_value(&field.shape, default)
                || (field.shape == Shape::Number || has_only_small_numbers(default))
                    && !is_risky(&field.shape);
            if !is_fine {
                field.presence = Presence::Optional;
            }
        }
    }
}

/// Whether `value` is what `Default::default` gives for the shape.
pub fn is_empty_value(shape: &Shape, value: &Value) -> bool {
    match (shape, value) {
        (Shape::Any | Shape::Null | Shape::Nullable(_), Value::Null)
        | (Shape::Boolean, Value::Bool(false)) => true,
        (Shape::Integer(_) | Shape::Number, Value::Number(number)) => number.as_f64() == Some(0.0),
        (Shape::String, Value::String(text)) => text.is_empty(),
        (Shape::List(_), Value::Array(items)) => items.is_empty(),
        (Shape::Map(_), Value::Object(members)) => members.is_empty(),
        _ => false,
    }
}

fn has_only_small_numbers(value: &Value) -> bool {
    match value {
        Value::Number(number) => {
            number.is_i64()
                || number
                    .as_f64()
                    .is_some_and(|number| number.abs() < 2_f64.powi(53))
        }
        Value::Array(items) => items.iter().all(has_only_small_numbers),
        Value::Object(members) => members.values().all(has_only_small_numbers),
        _ => true,
    }
}
