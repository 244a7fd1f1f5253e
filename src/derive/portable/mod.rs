//! Rewrites what schemars derives into the plainest schema that is still exact.
//!
//! One schema that a host dislikes usually hides every tool of the server. The rewrite works in
//! place, and enters only the subschemas that describe a whole value: a fragment under `if` or
//! `not` would change its meaning if it were closed.

mod arrays;
mod defaults;
mod nulls;
mod scalars;
mod structs;
mod unions;
mod variants;

use std::borrow::Cow;

use mcpwright_contract::secret::NOT_SECRET;
use serde_json::Value;

use super::docs::without_rustdoc_links;
use super::keywords::check_applies;
use super::object::{self, Object, note};
use super::omissions::KEEPS_NULL;

pub(super) use nulls::remove_null;
pub(crate) use unions::fold_all_of;

/// What a schema will describe.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Input,
    Output,
    Form,
}

/// Rewrites `root` and attaches the definitions of recursive types. Returns the mistakes found.
pub(super) fn rewrite(root: &mut Object, mut definitions: Object, purpose: Purpose) -> Vec<String> {
    let mut rewrite = Rewrite {
        purpose,
        definitions: definitions.clone(),
        has_defaults: false,
        mistakes: Vec::new(),
    };
    rewrite.schema(root);
    // Each definition is also inlined where it is first used, so its mistakes are known by now.
    let mut mistakes = std::mem::take(&mut rewrite.mistakes);
    for definition in definitions.values_mut() {
        rewrite.subschema(definition);
    }
    if rewrite.has_defaults {
        mistakes.extend(defaults::check(root, &mut definitions));
    }
    if !definitions.is_empty() {
        object::set(root, "$defs", definitions);
    }
    let mut messages: Vec<_> = mistakes.into_iter().map(Mistake::into_message).collect();
    messages.dedup();
    messages
}

struct Rewrite {
    purpose: Purpose,
    definitions: Object,
    has_defaults: bool,
    mistakes: Vec<Mistake>,
}

struct Mistake {
    /// Property names, innermost first.
    place: Vec<String>,
    message: String,
}

impl Mistake {
    fn into_message(mut self) -> String {
        self.place.reverse();
        match self.place.is_empty() {
            true => self.message,
            false => format!("`{}`: {}", self.place.join("."), self.message),
        }
    }
}

impl Rewrite {
    fn subschema(&mut self, schema: &mut Value) {
        self.schema(object::keywords_of(schema));
    }

    fn schema(&mut self, schema: &mut Object) {
        for mistake in object::take_list(schema, note::MISTAKES).unwrap_or_default() {
            self.report(mistake.as_str().unwrap_or_default());
        }
        self.annotations(schema);
        self.has_defaults |= object::has(schema, "default");
        self.reference(schema);
        unions::fold_all_of(schema);
        self.scalar(schema);
        nulls::split_types(schema);
        if !self.union(schema) {
            self.object(schema);
            self.array(schema);
        }
    }

    fn report(&mut self, message: impl Into<String>) {
        self.mistakes.push(Mistake {
            place: Vec::new(),
            message: message.into(),
        });
    }

    fn property(&mut self, name: &str, schema: &mut Object) {
        let known = self.mistakes.len();
        self.schema(schema);
        for mistake in &mut self.mistakes[known..] {
            mistake.place.push(name.to_owned());
        }
    }

    fn annotations(&self, schema: &mut Object) {
        if let Some(Value::String(description)) = object::get_mut(schema, "description")
            && let Cow::Owned(plain) = without_rustdoc_links(description)
        {
            *description = plain;
        }
        let unwanted: &[&str] = match self.purpose {
            Purpose::Input => &[NOT_SECRET],
            Purpose::Output => &[NOT_SECRET, "x-mcp-header", "default"],
            Purpose::Form => &["x-mcp-header"],
        };
        for keyword in unwanted.iter().chain(&[KEEPS_NULL]) {
            object::take(schema, keyword);
        }
    }

    /// The type behind a reference was still being derived when `#[schema]` was applied to it.
    fn reference(&mut self, schema: &Object) {
        let target = object::get(schema, "$ref")
            .and_then(|reference| reference.as_str()?.strip_prefix("#/$defs/"))
            .and_then(|name| self.definitions.get(name)?.as_object());
        let Some(target) = target else { return };
        let misapplied = schema.keys().map(|keyword| check_applies(target, keyword));
        for mistake in misapplied.filter_map(Result::err).collect::<Vec<_>>() {
            self.report(mistake);
        }
    }
}
