//! Arrays and tuples, which some hosts refuse without `items`.

use serde_json::Value;

use super::{Purpose, Rewrite};
use crate::derive::object::{self, Object};

impl Rewrite {
    pub(super) fn array(&mut self, schema: &mut Object) {
        if !object::is_type(schema, "array") {
            return;
        }
        let mut positions = object::take_list(schema, "prefixItems").unwrap_or_default();
        for position in &mut positions {
            self.subschema(position);
        }
        let is_fixed = object::get(schema, "maxItems").is_some_and(|most| most == positions.len());
        if let Some(items) = object::get_mut(schema, "items") {
            self.subschema(items);
            if self.purpose == Purpose::Form {
                as_multiple_choice(object::keywords_of(items));
            }
        } else if is_fixed && !positions.is_empty() {
            // No item comes after the last position, so this adds nothing for a host that knows
            // `prefixItems`, and is the nearest truth for one that does not.
            let mut kinds = super::unions::distinct(positions.clone());
            if kinds.len() == 1 {
                positions.clear();
                object::set(schema, "items", kinds.remove(0));
            } else {
                object::set(schema, "items", object::single("anyOf", kinds));
            }
        } else {
            object::set(schema, "items", Object::new());
        }
        if !positions.is_empty() {
            object::set(schema, "prefixItems", Value::Array(positions));
        }
    }
}

/// A form spells titled options with `oneOf` when one is chosen, and `anyOf` when several are.
fn as_multiple_choice(items: &mut Object) {
    if let Some(options) = object::take(items, "oneOf") {
        *items = object::single("anyOf", options);
    }
}
