//! The items of an array.

use super::gap::{Gap, Probe, Step, Unproved, Wording};
use super::proof::{Case, Prover};
use crate::schema::plan::{ANY, Rule};
use crate::schema::types;

impl<'p> Prover<'p> {
    pub(super) fn items(&mut self, case: &Case<'_, 'p>, rule: &Rule) -> Vec<Gap> {
        let tuple_length = |rule: &Rule| match *rule {
            Rule::PrefixItems(schemas) => schemas.range().len(),
            Rule::Items(skipped, _) => skipped as usize,
            _ => 0,
        };
        // Past the longest tuple of either side, one item stands for all.
        let uniform = case
            .rules
            .iter()
            .copied()
            .chain([rule])
            .map(tuple_length)
            .max()
            .unwrap_or(0);
        let (_, most) = self.sender.size_bounds(case.rules, types::ARRAY);
        let mut gaps = Vec::new();
        for index in (0..=uniform).take(most as usize) {
            for taker in self.taker.item_schemas(&[rule], index) {
                let step = if index == uniform {
                    Step::LaterIndex(index)
                } else {
                    Step::Index(index)
                };
                gaps.extend(self.descend(
                    case,
                    step,
                    self.sender.item_schemas(case.rules, index),
                    taker,
                ));
            }
        }
        gaps
    }

    pub(super) fn array(&mut self, case: &Case<'_, 'p>, rule: &Rule) -> Unproved {
        match *rule {
            Rule::UniqueItems => {
                let is_short = self.sender.size_bounds(case.rules, types::ARRAY).1 < 2;
                let holds = is_short
                    || case
                        .rules
                        .iter()
                        .any(|own| matches!(own, Rule::UniqueItems));
                (!holds).then(|| {
                    (
                        Probe::WithRepeatedItem,
                        Wording::Allows("equal items".to_owned()),
                    )
                })
            }
            Rule::Contains(schema, least, most) => {
                let holds = case.rules.iter().any(|own| {
                    let Rule::Contains(own, own_least, own_most) = **own else {
                        return false;
                    };
                    let is_capped = most == u32::MAX
                        || (own_most <= most && self.holds_reversed(own, types::ALL, schema));
                    own_least >= least && is_capped && self.holds(own, types::ALL, schema)
                });
                (!holds).then_some((Probe::Anywhere, Wording::Undecided("contains")))
            }
            Rule::UnevaluatedItems(ANY) => None,
            _ => Some((Probe::Anywhere, Wording::Undecided("unevaluatedItems"))),
        }
    }
}
