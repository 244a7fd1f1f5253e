//! Holds each default to its own schema: a value that is left out meets no check on its way in.

use mcpwright_contract::json::Document;
use mcpwright_contract::schema::Validator;
use mcpwright_contract::schema::walk::for_each_subschema_mut;
use serde_json::Value;

use super::Mistake;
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
    let default = object::get(schema.as_object()?, "default")?;
    let document = Document::from_value(default);
    match validator(schema, definitions)?.check_repairing(document.root()) {
        Ok(None) => None,
        Ok(Some(repaired)) => {
            schema["default"] = repaired.root().to_value();
            None
        }
        Err(faults) => Some(format!(
            "the default {default} breaks its own schema ({}); give one that fits, or use an `Option` with no default",
            faults.iter().next()?
        )),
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
