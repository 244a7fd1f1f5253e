//! Holds each default to its own schema: a value that is left out meets no check on its way in.

use mcpwright_contract::json::Document;
use mcpwright_contract::schema::Validator;
use mcpwright_contract::schema::walk::for_each_subschema_mut;
use serde_json::Value;

use super::Mistake;
use crate::derive::keywords::compute;
use crate::derive::object::{self, Object};

/// Checks the defaults of a finished schema, to which `definitions` are not yet attached.
pub(super) fn check(root: &mut Object, definitions: &mut Object) -> Vec<Mistake> {
    let targets = definitions.clone();
    // Each definition is also inlined, and its mistakes are reported there.
    for definition in definitions.values_mut() {
        check_within(definition, &targets);
    }
    let mut whole = Value::Object(std::mem::take(root));
    let mistakes = check_within(&mut whole, &targets);
    *root = object::into_keywords(whole);
    mistakes
}

fn check_within(schema: &mut Value, definitions: &Object) -> Vec<Mistake> {
    let own = check_own(schema, definitions).map(|message| Mistake {
        place: Vec::new(),
        message,
    });
    let mut mistakes = Vec::from_iter(own);
    for_each_subschema_mut(schema, |step, child| {
        let name = step.name.filter(|_| step.keyword == "properties");
        for mut mistake in check_within(child, definitions) {
            mistake.place.extend(name.map(str::to_owned));
            mistakes.push(mistake);
        }
    });
    mistakes
}

/// Also repairs it: serde writes `null` for a `None`, which an input's schema no longer takes.
fn check_own(schema: &mut Value, definitions: &Object) -> Option<String> {
    let default = object::get_mut(schema.as_object_mut()?, "default")?;
    parts_of(default).for_each(shorten_f32s);
    let document = Document::from_value(default);
    match validator(schema, definitions)?.check_repairing(document.root()) {
        Ok(None) => None,
        Ok(Some(repaired)) => {
            schema["default"] = repaired.root().to_value();
            None
        }
        Err(faults) => {
            let default = object::take(schema.as_object_mut()?, "default")?;
            // A type may write other members than it reads. Such a default is sound, but cannot be shown.
            let fault = faults
                .iter()
                .find(|fault| is_written_and_read(fault.pointer(), &default, schema))?;
            Some(format!(
                "the default {default} breaks its own schema ({fault}); give one that fits, or use an `Option` with no default"
            ))
        }
    }
}

fn is_written_and_read(pointer: &str, default: &Value, schema: &Value) -> bool {
    let declared = pointer.split('/').skip(1).try_fold(schema, |schema, step| {
        schema
            .pointer(&format!("/properties/{step}"))
            .or(schema.get("items"))
    });
    // A fault of a whole object, as from a union, may come from its members' names.
    declared.is_some()
        && default
            .pointer(pointer)
            .is_some_and(|value| !value.is_object())
}

/// schemars widens the `f32`s within a default. An `f64` that happens to equal one is short already.
fn shorten_f32s(value: &mut Value) {
    let narrow = value
        .as_f64()
        .filter(|wide| wide.fract() != 0.0 && f64::from(*wide as f32) == *wide);
    match narrow.map(|wide| compute(wide as f32)) {
        Some(Ok(short)) => *value = short,
        _ => parts_of(value).for_each(shorten_f32s),
    }
}

fn parts_of(value: &mut Value) -> Box<dyn Iterator<Item = &mut Value> + '_> {
    match value {
        Value::Array(items) => Box::new(items.iter_mut()),
        Value::Object(members) => Box::new(members.values_mut()),
        _ => Box::new(std::iter::empty()),
    }
}

/// `None` for an invalid schema, which is reported when the whole is compiled.
fn validator(schema: &Value, definitions: &Object) -> Option<Validator> {
    if definitions.is_empty() {
        return Validator::new(schema).ok();
    }
    let mut whole = schema.clone();
    whole["$defs"] = definitions.clone().into();
    Validator::new(&whole).ok()
}
