//! `Option`, and other lists of types, which several hosts refuse.

use mcpwright_contract::constraint::constrained_type;
use serde_json::Value;

use crate::derive::object::{self, Object, get_mut};

/// Turns the schema of `Option<T>` into that of `T`. Returns whether it was one.
pub(in crate::derive) fn remove_null(schema: &mut Object) -> bool {
    if let Some(Value::Array(types)) = get_mut(schema, "type") {
        if !remove_unless_alone(types, |name| name == "null") {
            return false;
        }
        if let [only] = types.as_mut_slice() {
            let only = only.take();
            object::set(schema, "type", only);
        }
    } else if let Some(Value::Array(branches)) = get_mut(schema, "anyOf") {
        if !remove_unless_alone(branches, |branch| branch["type"] == "null") {
            return false;
        }
        if let [only] = branches.as_mut_slice() {
            let only = object::into_keywords(only.take());
            object::take(schema, "anyOf");
            object::conjoin_all(schema, only);
        }
    } else {
        return false;
    }
    if let Some(Value::Array(values)) = get_mut(schema, "enum") {
        values.retain(|value| !value.is_null());
    }
    true
}

fn remove_unless_alone(list: &mut Vec<Value>, is_null: fn(&Value) -> bool) -> bool {
    let found = list.iter().position(is_null).filter(|_| list.len() > 1);
    found.map(|index| list.remove(index)).is_some()
}

/// For a property that may be left out, which then means `None`.
pub(super) fn make_absence_the_only_none(schema: &mut Object) {
    match object::get(schema, "default") {
        // Leaving it out means something else, so null is the only way to say `None`.
        Some(default) if !default.is_null() => {}
        _ => {
            object::take(schema, "default");
            remove_null(schema);
        }
    }
}

/// Spells `"type": [A, B]` as `anyOf`, each branch with the keywords that speak of its type.
pub(super) fn split_types(schema: &mut Object) {
    if object::has(schema, "anyOf") || object::has(schema, "oneOf") {
        return;
    }
    let Some(types) = object::take_list(schema, "type") else {
        return;
    };
    let mut shared = object::take_assertions(schema);
    let values = object::take_list(&mut shared, "enum");
    let mut branches = Vec::with_capacity(types.len());
    for name in types {
        let mut branch = object::single("type", name);
        if let Some(values) = &values {
            let fits = |value: &&Value| object::admits(&branch, object::type_of(value));
            let own: Vec<_> = values.iter().filter(fits).cloned().collect();
            if own.is_empty() {
                continue;
            } else if !object::is_type(&branch, "null") {
                object::set(&mut branch, "enum", own);
            }
        }
        shared.retain(|keyword, value| match constrained_type(keyword) {
            Some(json_type) if object::admits(&branch, json_type) => {
                branch.insert(keyword.clone(), value.take());
                false
            }
            _ => true,
        });
        branches.push(branch);
    }
    for branch in &mut branches {
        if !object::is_type(branch, "null") {
            let general = shared.iter().filter(|(k, _)| constrained_type(k).is_none());
            branch.extend(general.map(|(keyword, value)| (keyword.clone(), value.clone())));
        }
        // The format has been judged already, and must not be dropped when the branch is.
        if object::has(branch, "format") {
            object::set(branch, object::note::CHOSEN_FORMAT, true);
        }
    }
    object::set(schema, "anyOf", branches);
}
