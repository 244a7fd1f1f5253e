//! From Rust types to finished schemas.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::object::{self, Object};
use super::portable::{self, Purpose};

/// Makes one type's schema as schemars sees it. A pointer, so that the code here is not generic.
pub type Describe = fn(&mut SchemaGenerator) -> Schema;

pub fn describe<T: JsonSchema + ?Sized>(generator: &mut SchemaGenerator) -> Schema {
    generator.subschema_for::<T>()
}

/// Derives the parts of one schema, which share the definitions of recursive types.
pub(crate) struct Deriver {
    generator: SchemaGenerator,
    purpose: Purpose,
}

impl Deriver {
    pub fn new(purpose: Purpose) -> Self {
        let settings = SchemaSettings::draft2020_12().with(|s| s.inline_subschemas = true);
        let settings = match purpose {
            Purpose::Output => settings.for_serialize(),
            Purpose::Input | Purpose::Form => settings.for_deserialize(),
        };
        let generator = settings.into_generator();
        Self { generator, purpose }
    }

    /// A type's schema, not yet made portable.
    pub fn raw(&mut self, describe: Describe) -> Object {
        object::into_keywords(describe(&mut self.generator).to_value())
    }

    /// Makes `root` portable. Also returns the mistakes found in it.
    pub fn finish(mut self, mut root: Object) -> (Object, Vec<String>) {
        let definitions = self.generator.take_definitions(false);
        let mistakes = portable::rewrite(&mut root, definitions, self.purpose);
        (root, mistakes)
    }
}

/// The schema of an elicitation form.
pub(crate) fn form_schema<T: JsonSchema>() -> Result<Value, Vec<String>> {
    let mut deriver = Deriver::new(Purpose::Form);
    let raw = deriver.raw(describe::<T>);
    match deriver.finish(raw) {
        (schema, mistakes) if mistakes.is_empty() => Ok(schema.into()),
        (_, mistakes) => Err(mistakes),
    }
}

/// A tool's `outputSchema`.
pub(crate) struct OutputSchema {
    pub schema: Value,
    /// Whether the value goes under `result`, because it is no object.
    pub is_wrapped: bool,
    pub mistakes: Vec<String>,
}

pub(crate) fn output_schema(describe: Describe) -> OutputSchema {
    let mut deriver = Deriver::new(Purpose::Output);
    let raw = deriver.raw(describe);
    let (mut schema, mistakes) = deriver.finish(raw);
    let is_wrapped = !object::is_type(&schema, "object");
    if is_wrapped {
        let definitions = object::take(&mut schema, "$defs");
        let result = std::mem::replace(&mut schema, object::single("type", "object"));
        object::set(&mut schema, "properties", object::single("result", result));
        object::set(&mut schema, "required", json!(["result"]));
        object::set(&mut schema, "additionalProperties", false);
        schema.extend(definitions.map(|definitions| ("$defs".to_owned(), definitions)));
    }
    OutputSchema {
        schema: schema.into(),
        is_wrapped,
        mistakes,
    }
}
