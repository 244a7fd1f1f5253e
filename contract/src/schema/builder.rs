//! The options of compiling.

use serde_json::Value;

use super::{SchemaErrors, Validator, compile};

/// A dialect of JSON Schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Draft {
    /// Draft-07.
    Draft07,
    /// 2020-12, the default of MCP.
    Draft2020,
}

/// Compiles schemas with other options than the defaults.
///
/// ```
/// use mcpwright_contract::schema::Validator;
/// use serde_json::json;
///
/// let units = json!({"$defs": {"unit": {"enum": ["m", "ft"]}}});
/// let validator = Validator::builder()
///     .document("units.json", &units)
///     .build(&json!({"$ref": "units.json#/$defs/unit"}))?;
/// assert!(validator.check_value(&json!("m")).is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ValidatorBuilder<'a> {
    pub(super) asserts_formats: bool,
    pub(super) default_draft: Draft,
    pub(super) base_uri: Option<String>,
    pub(super) documents: Vec<(String, &'a Value)>,
    pub(super) max_subschemas: usize,
}

impl<'a> ValidatorBuilder<'a> {
    pub(super) fn new() -> Self {
        Self {
            asserts_formats: true,
            default_draft: Draft::Draft2020,
            base_uri: None,
            documents: Vec::new(),
            max_subschemas: 200_000,
        }
    }

    /// Whether a string must have its standard `format`. By default it must.
    pub fn assert_formats(mut self, asserted: bool) -> Self {
        self.asserts_formats = asserted;
        self
    }

    /// The dialect of a document that has no `$schema`. By default, 2020-12.
    pub fn default_draft(mut self, draft: Draft) -> Self {
        self.default_draft = draft;
        self
    }

    /// The URI of the schema itself, against which its relative references resolve.
    pub fn base_uri(mut self, uri: impl Into<String>) -> Self {
        self.base_uri = Some(uri.into());
        self
    }

    /// Another document that references may name. Nothing is ever fetched.
    pub fn document(mut self, uri: impl Into<String>, document: &'a Value) -> Self {
        self.documents.push((uri.into(), document));
        self
    }

    /// The most subschemas that a schema may have. By default, 200,000.
    pub fn max_subschemas(mut self, limit: usize) -> Self {
        self.max_subschemas = limit;
        self
    }

    /// Compiles `schema`, or tells all that is wrong with it.
    pub fn build(&self, schema: &Value) -> Result<Validator, SchemaErrors> {
        compile::plan(schema, self).map(Validator::owning)
    }
}
