//! Where the references of one schema document lead.

use std::collections::HashMap;

use mcpwright_contract::schema::walk::for_each_subschema;
use mcpwright_contract::schema::{Draft, absolute};
use serde_json::Value;

use crate::pointer;

/// The base of a document with no `$id`.
const UNNAMED: &str = "file:///unnamed/document";

/// Every reference in a bundled copy becomes a pointer from the new root, so these have no use there.
pub const DROPPED_IN_COPIES: [&str; 5] = ["$id", "$schema", "$anchor", "$defs", "definitions"];

/// A document's `$id`s and anchors, by pointer.
#[derive(Default)]
pub struct References {
    is_draft_7: bool,
    bases: HashMap<String, String>,
    resources: HashMap<String, String>,
    anchors: HashMap<(String, String), String>,
}

impl References {
    pub fn new(document: &Value) -> Self {
        let mut references = Self {
            is_draft_7: declares_draft_7(document),
            ..Self::default()
        };
        references.add_resource("", UNNAMED.to_owned());
        references.visit(document, String::new());
        references
    }

    fn add_resource(&mut self, at: &str, base: String) {
        self.resources.insert(base.clone(), at.to_owned());
        self.bases.insert(at.to_owned(), base);
    }

    fn visit(&mut self, schema: &Value, at: String) {
        let is_hidden = self.is_draft_7 && schema.get("$ref").is_some();
        let id = schema["$id"].as_str().filter(|_| !is_hidden);
        if let Some(base) = id.and_then(|id| self.address(&at, id)) {
            self.add_resource(&at, base);
        }
        let draft_7_anchor = id.and_then(|id| id.strip_prefix('#'));
        let anchors = [
            schema["$anchor"].as_str(),
            schema["$dynamicAnchor"].as_str(),
            draft_7_anchor,
        ];
        for anchor in anchors.into_iter().flatten() {
            let key = (self.resource_around(&at).to_owned(), anchor.to_owned());
            self.anchors.insert(key, at.clone());
        }
        for_each_subschema(schema, |step, child| {
            self.visit(child, format!("{at}{step}"))
        });
    }

    /// The pointer of the nearest schema that has a base of its own.
    pub fn resource_around<'a>(&self, at: &'a str) -> &'a str {
        pointer::ancestors(at)
            .find(|at| self.bases.contains_key(*at))
            .unwrap_or("")
    }

    /// The absolute form of what stands before a reference's `#`, if anything does.
    fn address(&self, from: &str, reference: &str) -> Option<String> {
        let address = reference
            .split('#')
            .next()
            .filter(|address| !address.is_empty())?;
        let base = &self.bases[self.resource_around(from)];
        absolute(base, address).ok()
    }

    /// The pointer that a reference at `from` means, if it stays in this document.
    /// There may be nothing at that pointer.
    pub fn resolve(&self, from: &str, reference: &str) -> Option<String> {
        let (address, fragment) = pointer::split_reference(reference);
        let resource = match address.is_empty() {
            true => self.resource_around(from),
            false => self
                .resources
                .get(self.address(from, reference)?.as_str())?,
        };
        if fragment.is_empty() || fragment.starts_with('/') {
            return Some(format!("{resource}{fragment}"));
        }
        self.anchors.get(&(resource.to_owned(), fragment)).cloned()
    }
}

pub fn declares_draft_7(schema: &Value) -> bool {
    Draft::of(schema) == Draft::Draft07
}
