//! What serde reads or writes and schemars leaves out. `#[mcp_type]` attaches these.

use std::borrow::Cow;
use std::marker::PhantomData;

use schemars::transform::Transform;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::object::{self, note, set};

/// Notes that a property's `null` does not mean what its absence means.
pub(crate) const KEEPS_NULL: &str = "x-mcpwright-keeps-null";

/// Adds the property that `#[serde(tag)]` on a struct writes, which schemars omits.
pub struct StructTag {
    pub key: &'static str,
    pub value: &'static str,
    pub is_read: bool,
}

impl Transform for StructTag {
    fn transform(&mut self, schema: &mut Schema) {
        let tag = json!({"type": "string", "enum": [self.value], note::STRUCT_TAG: self.is_read});
        let schema = schema.ensure_object();
        let properties = schema.entry("properties").or_insert_with(|| json!({}));
        object::keywords_of(properties).shift_insert(0, self.key.to_owned(), tag);
    }
}

/// Keeps an internally tagged variant open if its content adds nothing to the tag, as a `Value`
/// does. It would otherwise be closed like a unit variant.
pub fn keep_open(schema: &mut Schema) {
    let schema = schema.ensure_object();
    let properties = object::get(schema, "properties").and_then(Value::as_object);
    let says_more = |keyword: &String| {
        !["type", "properties", "required"].contains(&keyword.as_str())
            && !object::is_annotation(keyword)
    };
    if properties.is_some_and(|properties| properties.len() == 1) && !schema.keys().any(says_more) {
        set(schema, "additionalProperties", true);
    }
}

/// For an `Option<Option<T>>` with a reader of its own, which schemars describes as an `Option<T>`.
pub struct KeepNull(pub bool);

impl Transform for KeepNull {
    fn transform(&mut self, schema: &mut Schema) {
        if self.0 {
            set(schema.ensure_object(), KEEPS_NULL, true);
        }
    }
}

/// `T`'s schema, on a property that an input must have even if `T` is an `Option`.
///
/// `#[schemars(required)]` would also take `null` out of it, which is how a `None` is sent.
pub struct Required<T: ?Sized>(PhantomData<T>);

impl<T: JsonSchema + ?Sized> JsonSchema for Required<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Required_{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}
