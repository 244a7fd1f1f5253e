//! Reads the `#[serde]` and `#[schemars]` options that `#[mcp_type]` must know of.

use syn::{Attribute, Lit, LitStr};

use crate::options::{self, Entry, Form};

/// A malformed list reads as empty: the derive that owns it reports the mistake.
pub struct Foreign(Vec<Entry>);

impl Foreign {
    pub fn read(attributes: &[Attribute], owner: &str) -> Self {
        let lists = attributes.iter().filter(|a| a.path().is_ident(owner));
        let entries = lists.filter_map(|list| options::parse_any(options::joined([list])).ok());
        Self(entries.flatten().collect())
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.iter().any(|entry| entry.key == key)
    }

    pub fn has_any(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.has(key))
    }

    pub fn texts(&self, key: &str) -> Vec<LitStr> {
        let entries = self.0.iter().filter(|entry| entry.key == key);
        let texts = entries.filter_map(|entry| match options::literal(entry.value()?)? {
            Lit::Str(text) => Some(text.clone()),
            _ => None,
        });
        texts.collect()
    }

    /// The name that `rename = "…"` or `rename(serialize = "…")` gives.
    pub fn written_name(&self) -> Option<LitStr> {
        match &self.0.iter().find(|entry| entry.key == "rename")?.form {
            Form::List(list) => Self(options::parse_any(list.clone()).ok()?)
                .texts("serialize")
                .pop(),
            Form::Value(_) | Form::Flag => self.texts("rename").pop(),
        }
    }
}
