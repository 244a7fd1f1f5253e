//! The search for a value that shows a gap to be real. The validators have the last word on it.

use serde_json::Value;

use super::gap::{Gap, Probe, Step};
use super::proof::may_pass;
use crate::json::Document;
use crate::schema::Validator;
use crate::schema::check::Checker;
use crate::schema::plan::{Id, Plan};
use crate::schema::sample::{Sampler, Wish};
use crate::schema::types::{self, Types};

const ATTEMPTS: usize = 48;
/// Short examples read best, so these first attempts leave out what is optional.
const LEAN_ATTEMPTS: usize = 16;

/// A value that `sender` takes and `taker` refuses, because of `gap`.
pub(super) fn find(gap: &Gap, sender: &Validator, taker: &Validator) -> Option<Value> {
    let mut search = Search {
        sampler: Sampler::new(0),
        plan: sender.plan(),
        is_lean: true,
    };
    let given = if let Probe::Among(values) = &gap.probe {
        values.as_slice()
    } else {
        &[]
    };
    (0..given.len() + ATTEMPTS).find_map(|attempt| {
        search.is_lean = attempt < given.len() + LEAN_ATTEMPTS;
        let innermost = given
            .get(attempt)
            .cloned()
            .unwrap_or_else(|| search.innermost(gap));
        if !search.shows(gap, taker.plan(), &innermost) {
            return None;
        }
        let whole = gap
            .trail
            .iter()
            .try_fold(innermost, |inner, (schemas, step)| {
                search.around(&inner, schemas, step)
            })?;
        let document = Document::from_value(&whole);
        (sender.is_valid(document.root()) && !taker.is_valid(document.root())).then_some(whole)
    })
}

struct Search<'p> {
    sampler: Sampler,
    plan: &'p Plan,
    is_lean: bool,
}

impl Search<'_> {
    fn attempt(&mut self, schemas: &[Id], types: Types, size: Option<usize>) -> Value {
        self.sampler.attempt(
            self.plan,
            schemas,
            Wish {
                types,
                is_lean: self.is_lean,
                size,
            },
        )
    }

    fn innermost(&mut self, gap: &Gap) -> Value {
        let size = match gap.probe {
            Probe::OfSize(size) => Some(size),
            Probe::WithRepeatedItem if self.is_lean => Some(2),
            _ => None,
        };
        let mut value = self.attempt(&gap.schemas, gap.types, size);
        match (&gap.probe, &mut value) {
            (Probe::Without(name), Value::Object(members)) => drop(members.shift_remove(name)),
            (Probe::WithRepeatedItem, Value::Array(items)) if items.len() > 1 => {
                items[1] = items[0].clone()
            }
            _ => {}
        }
        value
    }

    fn shows(&self, gap: &Gap, taker: &Plan, value: &Value) -> bool {
        let document = Document::from_value(value);
        let value = document.root();
        let breaks = |(owner, rule)| !Checker::new(taker, value).holds(owner, &rule, value);
        types::of(value) & gap.types != 0
            && may_pass(self.plan, &gap.schemas, value)
            && gap.rule.is_none_or(breaks)
    }

    /// A value of `schemas` that has `inner` at `step`.
    fn around(&mut self, inner: &Value, schemas: &[Id], step: &Step) -> Option<Value> {
        (0..LEAN_ATTEMPTS).find_map(|_| {
            let outer = match step {
                Step::Name(name) | Step::OtherName(name) => {
                    let mut object = self.attempt(schemas, types::OBJECT, None);
                    object.as_object_mut()?.insert(name.clone(), inner.clone());
                    object
                }
                Step::Index(index) | Step::LaterIndex(index) => {
                    let mut array = self.attempt(schemas, types::ARRAY, None);
                    if array.get(index).is_none() {
                        array = self.attempt(schemas, types::ARRAY, Some(index + 1));
                    }
                    *array.get_mut(index)? = inner.clone();
                    array
                }
            };
            may_pass(self.plan, schemas, Document::from_value(&outer).root()).then_some(outer)
        })
    }
}
