//! Enums as `anyOf`, with a flattened one's shared properties merged into each branch.

use serde_json::Value;

use super::{Rewrite, variants};
use crate::derive::object::{self, Object};

/// Merges the members of `allOf` into the schema. What cannot merge stays in `allOf`.
pub(crate) fn fold_all_of(schema: &mut Object) {
    // Closed variants exclude each other, so `anyOf` means the same.
    if let Some(branches) = object::take(schema, "oneOf") {
        object::conjoin(schema, "anyOf".to_owned(), branches);
    }
    for member in object::take_list(schema, "allOf").unwrap_or_default() {
        let mut member = object::into_keywords(member);
        fold_all_of(&mut member);
        object::conjoin_all(schema, member);
    }
}

/// The schemas without repeats, and with the branches of a bare union in its place.
pub(super) fn distinct(schemas: Vec<Value>) -> Vec<Value> {
    let mut kept = Vec::with_capacity(schemas.len());
    for mut schema in schemas {
        let bare = schema.as_object_mut().filter(|schema| schema.len() == 1);
        let branches = bare.and_then(|schema| object::take_list(schema, "anyOf"));
        for branch in branches.unwrap_or_else(|| vec![schema]) {
            if !kept.contains(&branch) {
                kept.push(branch);
            }
        }
    }
    kept
}

impl Rewrite {
    /// Rewrites the schema if it is a union, and says whether it was.
    pub(super) fn union(&mut self, schema: &mut Object) -> bool {
        let Some(branches) = object::take_list(schema, "anyOf") else {
            return false;
        };
        let mut branches = variants::with_aliases(branches, self.purpose);
        if object::is_type(schema, "object") {
            branches = self.spread(object::take_assertions(schema), branches);
        }
        for branch in &mut branches {
            self.subschema(branch);
        }
        let mut branches = variants::merge_units(distinct(branches), schema, self.purpose);
        match branches.as_mut_slice() {
            [] => object::set(schema, "not", Object::new()),
            [only] => object::conjoin_all(schema, object::into_keywords(only.take())),
            _ => object::set(schema, "anyOf", branches),
        }
        true
    }

    /// A closed branch would refuse the properties beside the union, so each branch gets them.
    fn spread(&mut self, shared: Object, branches: Vec<Value>) -> Vec<Value> {
        let branches = branches.into_iter().map(object::into_keywords);
        let mut merged = Vec::new();
        for mut branch in branches.flat_map(variants::as_flattened) {
            if object::has(&branch, "$ref") {
                self.report("a type cannot be flattened into itself; give it a named field");
            }
            fold_all_of(&mut branch);
            let mut whole = shared.clone();
            object::conjoin_all(&mut whole, branch);
            whole.entry("properties").or_insert(Object::new().into());
            merged.push(whole.into());
        }
        merged
    }
}
