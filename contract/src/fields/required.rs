//! The properties that an object has, whichever alternative it takes.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::DEEPEST;
use crate::parts::{Part, referred};
use crate::schema::types::type_names;

/// `None` for a schema that takes no object, and so does not count among alternatives.
type Names<'a> = Option<HashSet<&'a str>>;

/// What a schema has under `required`.
pub(super) fn required_by(schema: &Value) -> impl Iterator<Item = &str> {
    let names = schema["required"].as_array().into_iter().flatten();
    names.filter_map(Value::as_str)
}

pub(super) struct Requirements<'a> {
    root: &'a Value,
    /// Without it, shared definitions would multiply.
    known: HashMap<*const Value, Names<'a>>,
}

impl<'a> Requirements<'a> {
    /// What is always required of a value for which these schemas are `written`.
    pub(super) fn of(root: &'a Value, written: &[Part<'a>]) -> HashSet<&'a str> {
        let mut requirements = Self {
            root,
            known: HashMap::new(),
        };
        let certain = written.iter().filter(|part| !part.is_alternative);
        if certain.clone().next().is_none() {
            let schemas = written.iter().map(|part| part.schema);
            return requirements.common(schemas, 0).unwrap_or_default();
        }
        let names = certain.filter_map(|part| requirements.names(part.schema, 0));
        names.flatten().collect()
    }

    fn names(&mut self, schema: &'a Value, depth: usize) -> Names<'a> {
        let address = std::ptr::from_ref(schema);
        if let Some(names) = self.known.get(&address) {
            return names.clone();
        }
        let names = self.gather(schema, depth);
        self.known.insert(address, names.clone());
        names
    }

    fn gather(&mut self, schema: &'a Value, depth: usize) -> Names<'a> {
        let takes_objects =
            schema.get("type").is_none() || type_names(schema).any(|name| name == "object");
        let mut names: HashSet<_> = takes_objects.then(|| required_by(schema).collect())?;
        if depth == DEEPEST {
            return Some(names);
        }
        let listed = schema["allOf"].as_array().into_iter().flatten();
        for part in referred(self.root, schema).into_iter().chain(listed) {
            names.extend(self.names(part, depth + 1)?);
        }
        for keyword in ["anyOf", "oneOf"] {
            if let Some(branches) = schema[keyword].as_array() {
                names.extend(self.common(branches.iter(), depth + 1)?);
            }
        }
        Some(names)
    }

    fn common(&mut self, branches: impl Iterator<Item = &'a Value>, depth: usize) -> Names<'a> {
        branches
            .filter_map(|branch| self.names(branch, depth))
            .reduce(|one, other| &one & &other)
    }
}
