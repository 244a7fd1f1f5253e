//! Structs and maps.

use serde_json::Value;

use super::{Purpose, Rewrite, nulls};
use crate::derive::narrow::F32;
use crate::derive::object::{self, Object, get_mut, note};
use crate::derive::omissions::KEEPS_NULL;

/// Keywords under which a hand-written schema may name more properties.
const CONDITIONAL: [&str; 4] = ["then", "else", "dependentSchemas", "$ref"];

impl Rewrite {
    pub(super) fn object(&mut self, schema: &mut Object) {
        if !object::is_type(schema, "object") {
            return;
        }
        let mut required = object::take_list(schema, "required").unwrap_or_default();
        if let Some(Value::Object(properties)) = get_mut(schema, "properties") {
            self.properties(properties, &mut required);
        }
        if !required.is_empty() {
            object::set(schema, "required", required);
        }
        if let Some(Value::Object(patterns)) = get_mut(schema, "patternProperties") {
            patterns
                .values_mut()
                .for_each(|value| self.subschema(value));
        }
        if !CONDITIONAL.iter().any(|name| object::has(schema, name)) {
            self.close(schema);
        }
    }

    fn close(&mut self, schema: &mut Object) {
        let explicit = object::take(schema, "additionalProperties");
        let mut others = match object::take(schema, "unevaluatedProperties").or(explicit) {
            Some(others) => others,
            None if object::has(schema, "properties") => Value::Bool(false),
            // A bare `"type": "object"` may be hand-written for any object, so it stays open.
            None => return object::set(schema, "properties", Object::new()),
        };
        if others != false {
            self.subschema(&mut others);
        } else if !object::has(schema, "properties") && !object::has(schema, "patternProperties") {
            object::set(schema, "properties", Object::new());
        }
        object::set(schema, "additionalProperties", others);
    }

    fn properties(&mut self, properties: &mut Object, required: &mut Vec<Value>) {
        let mut aliased = Vec::new();
        let mut unread = Vec::new();
        for (name, property) in properties.iter_mut() {
            let property = object::keywords_of(property);
            match object::take(property, note::STRUCT_TAG) {
                Some(_) if self.purpose == Purpose::Output => required.insert(0, name[..].into()),
                Some(is_read) if is_read == false || self.purpose == Purpose::Form => {
                    unread.push(name.clone());
                }
                _ => {}
            }
            if let Some(aliases) = object::take_list(property, note::FIELD_ALIASES)
                && self.purpose == Purpose::Input
            {
                aliased.push((name.clone(), aliases));
            }
            let keeps_null = object::take(property, KEEPS_NULL).is_some();
            if keeps_null && self.purpose == Purpose::Input {
                object::take(property, "default");
            } else if self.purpose != Purpose::Output && !required.iter().any(|other| other == name)
            {
                nulls::make_absence_the_only_none(property);
            }
            self.property(name, property);
        }
        properties.retain(|name, _| !unread.contains(name));
        for (name, aliases) in aliased {
            add_aliases(properties, required, &name, &aliases);
        }
    }
}

/// "One of these names" needs a union, which hosts refuse at the root. So the description says
/// it, and serde enforces it.
fn add_aliases(properties: &mut Object, required: &mut Vec<Value>, name: &str, aliases: &[Value]) {
    let aliases: Vec<_> = aliases.iter().filter_map(Value::as_str).collect();
    let Some(Value::Object(property)) = properties.get_mut(name) else {
        return;
    };
    let mut copy = object::take_assertions(&mut property.clone());
    if object::has(property, F32) {
        object::set(&mut copy, F32, true);
    }
    object::set(
        &mut copy,
        "description",
        format!("Another name for `{name}`."),
    );
    if let Some(index) = required.iter().position(|other| other == name) {
        required.remove(index);
        let rule = format!("Required, unless `{}` is given.", aliases.join("` or `"));
        super::variants::append_description(property, &rule);
    }
    for alias in aliases {
        properties.entry(alias).or_insert(copy.clone().into());
    }
}
