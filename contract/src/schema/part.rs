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
        let parts = pointers.iter().map(|pointer| match document.pointer(pointer.as_ref()) {
            Some(part) if !refers(part) => part.clone(),
            _ => {
                let segments = pointer.as_ref().split('/').map(|segment| utf8_percent_encode(segment, NON_ALPHANUMERIC).to_string());
                json!({ "$ref": format!("{ADDRESS}#{}", segments.collect::<Vec<_>>().join("/")) })
            }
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

fn refers(schema: &Value) -> bool {
    let mut found = ["$ref", "$dynamicRef", "$id"]
        .iter()
        .any(|keyword| schema.get(keyword).is_some());
    for_each_subschema(schema, |_, child| found = found || refers(child));
    found
}
