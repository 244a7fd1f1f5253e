//! Whether a value passes a plan. The meaning of each keyword is here, and only here.

mod canonical;
mod evaluated;
mod members;

use std::collections::HashMap;

pub(crate) use canonical::{canonical_text, equal_items};

use super::plan::{Id, Plan, ROOT, Rule, Span, Tag};
use super::types;
use crate::json::{Json, Shape};

/// How many subschemas may be under way at once. They fit a 2 MiB stack, even unoptimized.
const DEEPEST: u32 = 700;
/// A verdict that took fewer steps is cheaper to reach again than to keep.
const WORTH_KEEPING: usize = 16;

/// Why no verdict was reached. It fails the value even under `not`.
#[derive(Clone, Copy)]
pub(crate) enum Refusal {
    TooDeep,
    /// The pattern with this index ran out of steps.
    TooCostly(u32),
}

pub(crate) struct Checker<'p, 'v> {
    pub(crate) plan: &'p Plan,
    pub(crate) refusal: Option<(Refusal, Json<'v>)>,
    depth: u32,
    steps: usize,
    /// Ordinary checks end within this many steps, and never touch `verdicts`.
    keeps_after: usize,
    verdicts: Option<HashMap<(Id, usize), bool>>,
    /// How many objects were seen to have several keys, all different. None before `furthest` counts again.
    cleared: usize,
    furthest: usize,
}

impl<'p, 'v> Checker<'p, 'v> {
    pub(crate) fn new(plan: &'p Plan, value: Json<'v>) -> Self {
        let keeps_after = 256 + 4 * value.size();
        Self {
            plan,
            refusal: None,
            depth: 0,
            steps: 0,
            keeps_after,
            verdicts: None,
            cleared: 0,
            furthest: 0,
        }
    }

    /// A checker for another document, on what is left of this one's stack.
    pub(crate) fn nested<'w>(&self, value: Json<'w>) -> Checker<'p, 'w> {
        Checker {
            depth: self.depth,
            ..Checker::new(self.plan, value)
        }
    }

    pub(crate) fn verdict(&mut self, id: Id, value: Json<'v>) -> bool {
        self.passes(id, value) && self.refusal.is_none()
    }

    /// Whether an object in `value`, which this was made for, repeats a key. Its check usually settled that.
    #[inline]
    pub(crate) fn has_repeated_key(&self, value: Json<'v>) -> bool {
        self.cleared != value.objects_with_several_keys()
            && value.repeated_members().next().is_some()
    }

    /// Takes one level of the stack, which [`leave`](Self::leave) gives back.
    #[inline]
    pub(crate) fn enter(&mut self, value: Json<'v>) -> bool {
        if self.depth == DEEPEST {
            return self.refuse(Refusal::TooDeep, value);
        }
        self.depth += 1;
        true
    }

    #[inline]
    pub(crate) fn leave(&mut self) {
        self.depth -= 1;
    }

    #[cold]
    fn refuse(&mut self, why: Refusal, value: Json<'v>) -> bool {
        self.refusal.get_or_insert((why, value));
        false
    }

    #[inline(always)]
    fn passes(&mut self, id: Id, value: Json<'v>) -> bool {
        if id < ROOT {
            id & Id::from(types::of(value)) != 0
        } else {
            self.passes_node(id, value)
        }
    }

    fn passes_node(&mut self, id: Id, value: Json<'v>) -> bool {
        let plan = self.plan;
        let node = plan.node(id);
        if node.types & types::of(value) == 0 || !self.enter(value) {
            return false;
        }
        let mut passes = true;
        for rule in &plan.rules[node.rules.range()] {
            if !self.holds_inline(id, rule, value) {
                passes = false;
                break;
            }
        }
        self.leave();
        passes
    }

    /// As `passes`, where the same question may come again by another route. Keeping the answers
    /// is what stops nested unions from taking exponential time.
    pub(crate) fn accepts(&mut self, id: Id, value: Json<'v>) -> bool {
        self.steps += 1;
        if self.refusal.is_some() {
            false
        } else if self.steps < self.keeps_after {
            self.passes(id, value)
        } else {
            self.accepts_once(id, value)
        }
    }

    #[cold]
    fn accepts_once(&mut self, id: Id, value: Json<'v>) -> bool {
        let question = (id, value.address());
        if let Some(&verdict) = self.verdicts.as_ref().and_then(|kept| kept.get(&question)) {
            return verdict;
        }
        let before = self.steps;
        let verdict = self.passes(id, value);
        if self.steps - before + value.size() >= WORTH_KEEPING {
            self.verdicts
                .get_or_insert_default()
                .insert(question, verdict);
        }
        verdict
    }

    /// Whether `value` passes one rule of the node `id`.
    #[inline(never)]
    pub(crate) fn holds(&mut self, id: Id, rule: &Rule, value: Json<'v>) -> bool {
        self.holds_inline(id, rule, value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn holds_inline(&mut self, id: Id, rule: &Rule, value: Json<'v>) -> bool {
        let order = |limit| value.as_number().map(|number| number.compare(limit));
        let items = || match value.shape() {
            Shape::Array(length) => Some(length),
            _ => None,
        };
        let properties = || match value.shape() {
            Shape::Object(length) => Some(length),
            _ => None,
        };
        match *rule {
            Rule::Minimum(limit) => order(limit).is_none_or(|order| order.is_ge()),
            Rule::ExclusiveMinimum(limit) => order(limit).is_none_or(|order| order.is_gt()),
            Rule::Maximum(limit) => order(limit).is_none_or(|order| order.is_le()),
            Rule::ExclusiveMaximum(limit) => order(limit).is_none_or(|order| order.is_lt()),
            Rule::MultipleOf(divisor) => value
                .as_number()
                .is_none_or(|number| number.is_multiple_of(divisor)),
            Rule::MinLength(least) => value
                .as_str()
                .is_none_or(|text| has_at_least(text, least as usize)),
            Rule::MaxLength(most) => value
                .as_str()
                .is_none_or(|text| has_at_most(text, most as usize)),
            Rule::Matches(pattern) => value
                .as_str()
                .is_none_or(|text| self.matches(pattern, text, value)),
            Rule::Formatted(format) => value.as_str().is_none_or(|text| format.accepts(text)),
            Rule::Enum(strings, others) => self.is_listed(strings, others, value),
            Rule::MinItems(least) => items().is_none_or(|length| length >= least as usize),
            Rule::MaxItems(most) => items().is_none_or(|length| length <= most as usize),
            Rule::UniqueItems => equal_items(value).is_none(),
            Rule::PrefixItems(schemas) => self.prefix_passes(schemas, value),
            Rule::Items(skipped, schema) => self.items_pass(skipped, schema, value),
            Rule::Contains(schema, least, most) => {
                !value.is_array() || (least..=most).contains(&self.count_passing(schema, value))
            }
            Rule::MinProperties(least) => {
                properties().is_none_or(|length| length >= least as usize)
            }
            Rule::MaxProperties(most) => properties().is_none_or(|length| length <= most as usize),
            Rule::Object(ref members) => !value.is_object() || self.members_pass(members, value),
            Rule::PropertyNames(schema) => self.names_pass(schema, value),
            Rule::Also(schema) => self.accepts(schema, value),
            Rule::Dependent(..) | Rule::If(..) => self
                .consequence(rule, value)
                .is_none_or(|schema| self.accepts(schema, value)),
            Rule::AnyOf(branches, tag) => self.count_branches(branches, tag, value, 1) == 1,
            Rule::OneOf(branches, tag) => self.count_branches(branches, tag, value, 2) == 1,
            Rule::Not(schema) => !self.accepts(schema, value),
            Rule::UnevaluatedItems(schema) => {
                !value.is_array() || self.rest_passes(id, schema, value)
            }
            Rule::UnevaluatedProperties(schema) => {
                !value.is_object() || self.rest_passes(id, schema, value)
            }
        }
    }

    /// The schema that a conditional rule puts on `value`.
    pub(crate) fn consequence(&mut self, rule: &Rule, value: Json<'v>) -> Option<Id> {
        match *rule {
            Rule::Dependent(name, schema) => value.get(self.plan.name(name)).map(|_| schema),
            Rule::If(condition, then, _) if self.accepts(condition, value) => Some(then),
            Rule::If(_, _, otherwise) => Some(otherwise),
            _ => None,
        }
    }

    #[inline]
    fn matches(&mut self, pattern: u32, text: &str, place: Json<'v>) -> bool {
        self.refusal.is_none()
            && self.plan.patterns[pattern as usize]
                .is_match(text)
                .unwrap_or_else(|| self.refuse(Refusal::TooCostly(pattern), place))
    }

    pub(crate) fn is_listed(&self, strings: Span, others: Span, value: Json<'_>) -> bool {
        match value.as_str() {
            Some(text) => self.plan.find(strings, text).is_some(),
            None => !others.is_empty() && self.plan.find(others, canonical_text(value)).is_some(),
        }
    }

    #[inline(never)]
    fn prefix_passes(&mut self, schemas: Span, array: Json<'v>) -> bool {
        let mut pairs = self.plan.list(schemas).iter().zip(array.items());
        pairs.all(|(&schema, item)| self.passes(schema, item))
    }

    #[inline(never)]
    fn items_pass(&mut self, skipped: u32, schema: Id, array: Json<'v>) -> bool {
        for item in array.items().skip(skipped as usize) {
            if !self.passes(schema, item) {
                return false;
            }
        }
        true
    }

    #[inline(never)]
    pub(crate) fn count_passing(&mut self, schema: Id, array: Json<'v>) -> u32 {
        array
            .items()
            .filter(|&item| self.accepts(schema, item))
            .count() as u32
    }

    /// How many branches `value` passes, counting no further than `enough`.
    #[inline(never)]
    fn count_branches(
        &mut self,
        branches: Span,
        tag: Option<Tag>,
        value: Json<'v>,
        enough: u32,
    ) -> u32 {
        if let Some(named) = self.plan.tagged_branch(tag, value) {
            return u32::from(named.is_some_and(|branch| self.accepts(branch, value)));
        }
        let mut passed = 0;
        for &branch in self.plan.list(branches) {
            passed += u32::from(self.accepts(branch, value));
            if passed == enough {
                break;
            }
        }
        passed
    }
}

// A code point takes one to four bytes, so the length in bytes usually settles these two.
#[inline]
fn has_at_least(text: &str, least: usize) -> bool {
    text.len().div_ceil(4) >= least || text.chars().count() >= least
}

#[inline]
fn has_at_most(text: &str, most: usize) -> bool {
    text.len() <= most || text.chars().count() <= most
}
