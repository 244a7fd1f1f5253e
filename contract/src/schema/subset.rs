//! A validator for some of the subschemas of a document.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::walk::for_each_subschema;
use super::{SchemaErrors, Validator};

const ADDRESS: &str = "file:///whole/document";

impl Validator {
    /// Checks all the subschemas at these JSON Pointers, with their references resolved in `document`.
    #[doc(hidden)]
    pub fn for_parts(document: &Value, pointers: &[impl AsRef<str>]) -> Result<Self, SchemaErrors> {
        let parts = pointers.iter().map(|pointer| {
            let part = document.pointer(pointer.as_ref());
            (part.filter(|part| !refers(part)).cloned())
                .unwrap_or_else(|| reference(ADDRESS, pointer.as_ref()))
        });
        let mut schema = json!({ "allOf": parts.collect::<Vec<_>>() });
        if let Some(dialect) = document.get("$schema") {
            schema["$schema"] = dialect.clone();
        }
        // Indexing the document costs as much as all of it, so it is left out where it can be.
        let builder = Self::builder();
        if refers(&schema) {
            builder.document(ADDRESS, document)
        } else {
            builder
        }
        .build(&schema)
    }
}

/// A schema that refers to `pointer` in the document at `address`.
pub(crate) fn reference(address: &str, pointer: &str) -> Value {
    json!({ "$ref": format!("{address}#{}", utf8_percent_encode(pointer, NON_ALPHANUMERIC)) })
}

fn refers(schema: &Value) -> bool {
    let mut found = ["$ref", "$dynamicRef", "$id"]
        .iter()
        .any(|keyword| schema.get(keyword).is_some());
    for_each_subschema(schema, |_, child| found = found || refers(child));
    found
}
