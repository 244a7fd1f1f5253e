//! The schema of a flattened field or parameter.

use std::borrow::Cow;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::object::{self, Object, note};
use super::portable::remove_null;

/// `T`'s schema, but an `Option` is all or nothing.
///
/// schemars makes each property of a flattened `Option` optional. Half of them would then pass,
/// and serde would drop them without a word.
pub struct Flattened<T>(PhantomData<T>);

impl<T: JsonSchema> JsonSchema for Flattened<T> {
    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = T::json_schema(generator);
        if let Some(keywords) = schema.as_object_mut() {
            make_all_or_nothing(keywords);
        }
        schema
    }
}

pub(crate) fn make_all_or_nothing(schema: &mut Object) {
    if !remove_null(schema) {
        return;
    }
    forget_aliases(schema);
    let is_union = object::has(schema, "oneOf") || object::has(schema, "anyOf");
    if is_union || !object::is_type(schema, "object") {
        let present = object::take_assertions(schema);
        object::set(schema, "anyOf", vec![present, Object::new()]);
        return;
    }
    let required = object::take_list(schema, "required").unwrap_or_default();
    let properties = object::get(schema, "properties").and_then(Value::as_object);
    let dependencies: Object = (properties.into_iter().flat_map(Object::keys))
        .filter_map(|name| {
            let others: Vec<_> = required.iter().filter(|r| *r != name).cloned().collect();
            (!others.is_empty()).then(|| (name.clone(), others.into()))
        })
        .collect();
    if !dependencies.is_empty() {
        // Of two flattened fields, schemars keeps both `allOf`s but only one `dependentRequired`.
        object::push(schema, "allOf", json!({"dependentRequired": dependencies}));
    }
}

/// The schema cannot require "this name or its alias", and serde reads a missing field as `None` of the whole.
fn forget_aliases(schema: &mut Object) {
    for (keyword, value) in schema {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(properties)) => {
                for property in properties.values_mut().filter_map(Value::as_object_mut) {
                    object::take(property, note::FIELD_ALIASES);
                }
            }
            ("allOf" | "anyOf" | "oneOf", Value::Array(parts)) => {
                parts
                    .iter_mut()
                    .filter_map(Value::as_object_mut)
                    .for_each(forget_aliases);
            }
            _ => {}
        }
    }
}
