//! The taker's unions, conditions and negations.

use super::gap::{Gap, Probe, Unproved, Wording};
use super::objects::{Layout, schemas_of};
use super::proof::{Case, Prover, closure, may_pass};
use crate::json::Document;
use crate::schema::plan::{Id, NEVER, Plan, Rule, Span, Tag};
use crate::schema::types;

impl<'p> Prover<'p> {
    pub(super) fn union(&mut self, case: &Case<'_, 'p>, owner: Id, rule: &Rule) -> Vec<Gap> {
        let (Rule::AnyOf(branches, tag) | Rule::OneOf(branches, tag)) = *rule else {
            return Vec::new();
        };
        let is_exclusive = matches!(rule, Rule::OneOf(..));
        let gap = |wording| vec![case.gap(Some((owner, *rule)), Probe::Anywhere, wording)];
        let possible = self.possible_branches(case, branches, tag);
        let mut nearest: Option<Vec<Gap>> = None;
        for &branch in &possible {
            let gaps = self.prove_case(case, branch);
            if gaps.is_empty() {
                let is_alone =
                    possible.len() == 1 || !is_exclusive || self.has_same_one_of(case, branches);
                return if is_alone {
                    gaps
                } else {
                    gap(Wording::Undecided("oneOf"))
                };
            }
            if nearest
                .as_ref()
                .is_none_or(|nearest| gaps.len() < nearest.len())
            {
                nearest = Some(gaps);
            }
        }
        nearest.unwrap_or_else(|| gap(Wording::Allows(self.alternative(case, tag))))
    }

    /// The branches that some value of the case might pass.
    fn possible_branches(&self, case: &Case<'_, 'p>, branches: Span, tag: Option<Tag>) -> Vec<Id> {
        let own = Layout::all(self.sender, case.schemas);
        // Going by the tag keeps a union of many branches from costing their square.
        let tagged = tag
            .zip(self.tag_values(case, &own, tag))
            .map(|(Tag(_, table), values)| {
                let mut named: Vec<_> = values
                    .iter()
                    .filter_map(|value| Some(self.taker.find(table, value)?.schema))
                    .collect();
                named.sort_unstable();
                named.dedup();
                named
            });
        let mut possible = tagged.unwrap_or_else(|| self.taker.list(branches).to_vec());
        possible.retain(|&branch| !self.excludes(case, &own, branch));
        possible
    }

    /// The strings that the case has under the tag's name, if it always has one of them.
    fn tag_values(
        &self,
        case: &Case<'_, 'p>,
        own: &[Layout<'p>],
        tag: Option<Tag>,
    ) -> Option<Vec<&'p str>> {
        let (plan, name) = (self.sender, self.taker.name(tag?.0));
        let is_required =
            case.types == types::OBJECT && own.iter().any(|layout| layout.required.contains(name));
        let (strings, others) = schemas_of(own, name)
            .into_iter()
            .find_map(|schema| plan.enumeration(schema))?;
        (is_required && others.is_empty()).then(|| plan.names(strings).collect())
    }

    fn alternative(&self, case: &Case<'_, 'p>, tag: Option<Tag>) -> String {
        match (
            tag,
            self.tag_values(case, &Layout::all(self.sender, case.schemas), tag),
        ) {
            (Some(Tag(name, _)), Some(values)) => format!(
                "the alternative whose {:?} is {:?}",
                self.taker.name(name),
                values.join(", ")
            ),
            _ => "one of the alternatives".to_owned(),
        }
    }

    /// Whether no value of the case passes `taker`.
    fn excludes(&self, case: &Case<'_, 'p>, own: &[Layout<'p>], taker: Id) -> bool {
        if self.taker.node(taker).types & case.types == 0 {
            return true;
        }
        if case.types != types::OBJECT {
            return false;
        }
        let theirs = Layout::all(self.taker, &closure(self.taker, vec![taker]));
        own.iter()
            .chain(&theirs)
            .flat_map(|layout| &layout.required)
            .any(|name| {
                let (own, theirs) = (schemas_of(own, name), schemas_of(&theirs, name));
                types_of(self.sender, &own) & types_of(self.taker, &theirs) == 0
                    || self.lists_only_others(&own, &theirs)
            })
    }

    /// Whether `own` is an enum of strings, none of which passes `theirs`.
    fn lists_only_others(&self, own: &[Id], theirs: &[Id]) -> bool {
        own.iter()
            .filter_map(|&schema| self.sender.enumeration(schema))
            .any(|(strings, others)| {
                let is_taken =
                    |text| may_pass(self.taker, theirs, Document::from_json(&text).root());
                others.is_empty() && !self.sender.names(strings).any(is_taken)
            })
    }

    /// Whether the sender has a `oneOf` whose branches mean the same, and so overlap no more.
    fn has_same_one_of(&mut self, case: &Case<'_, 'p>, branches: Span) -> bool {
        let (plan, branches) = (self.sender, self.taker.list(branches));
        case.rules.iter().any(|rule| {
            let Rule::OneOf(own, _) = **rule else {
                return false;
            };
            let mut pairs = plan.list(own).iter().zip(branches);
            plan.list(own).len() == branches.len()
                && pairs.all(|(&own, &branch)| self.are_equivalent(case, own, branch))
        })
    }

    fn are_equivalent(&mut self, case: &Case<'_, 'p>, own: Id, taker: Id) -> bool {
        self.holds(own, case.types, taker) && self.holds_reversed(own, case.types, taker)
    }

    pub(super) fn condition(&mut self, case: &Case<'_, 'p>, rule: &Rule) -> Unproved {
        let has_match = case.rules.iter().any(|own| match (**own, *rule) {
            (Rule::Not(own), Rule::Not(schema)) => self.holds_reversed(own, case.types, schema),
            (Rule::If(own, own_then, own_else), Rule::If(condition, then, otherwise)) => {
                self.are_equivalent(case, own, condition)
                    && self.holds(own_then, case.types, then)
                    && self.holds(own_else, case.types, otherwise)
            }
            (Rule::Dependent(own_name, own), Rule::Dependent(name, schema)) => {
                self.sender.name(own_name) == self.taker.name(name)
                    && self.holds(own, case.types, schema)
            }
            _ => false,
        });
        let own = Layout::all(self.sender, case.schemas);
        let (holds, keyword) = match *rule {
            _ if has_match => return None,
            Rule::Not(schema) => (self.excludes(case, &own, schema), "not"),
            Rule::If(_, then, otherwise) => (
                [then, otherwise]
                    .iter()
                    .all(|&schema| self.prove_case(case, schema).is_empty()),
                "if",
            ),
            Rule::Dependent(name, schema) => {
                let is_absent = schemas_of(&own, self.taker.name(name)).contains(&NEVER);
                (
                    is_absent || self.prove_case(case, schema).is_empty(),
                    "dependentRequired` or `dependentSchemas",
                )
            }
            _ => (false, "allOf"),
        };
        (!holds).then_some((Probe::Anywhere, Wording::Undecided(keyword)))
    }
}

fn types_of(plan: &Plan, schemas: &[Id]) -> types::Types {
    schemas
        .iter()
        .fold(types::ALL, |types, &schema| types & plan.node(schema).types)
}
