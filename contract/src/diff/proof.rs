//! Proves that every value of one plan passes another, and lists what is left unproved.
//!
//! Leaving out something that the sender's schema says only makes the proof harder, so the sender
//! may be read in part. Every rule of the taker must be accounted for.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::gap::{Gap, Probe, Step, Wording};
use crate::json::{Document, Json};
use crate::schema::check::Checker;
use crate::schema::plan::{ANY, Id, NEVER, Plan, ROOT, Rule};
use crate::schema::types::{self, Types};
use crate::text::brief;

const MOST_GAPS: usize = 100;
const DEEPEST: usize = 96;
/// The steps allowed for each node and name of the two plans.
const STEPS_EACH: usize = 200;

/// Sender's schemas, the types in question, and the taker's schema.
type Claim = (bool, Vec<Id>, Types, Id);

pub(super) struct Prover<'p> {
    pub(super) sender: &'p Plan,
    pub(super) taker: &'p Plan,
    is_reversed: bool,
    /// Claims that are proved, or under way: a recursive schema may assume its own.
    assumed: HashSet<Claim>,
    /// The same, in order, as those proved on the strength of a failed one must be withdrawn.
    history: Vec<Claim>,
    refuted: HashMap<Claim, Vec<Gap>>,
    steps_left: usize,
    depth: usize,
}

/// The sender's values of one type, down one way through its unions.
pub(super) struct Case<'a, 'p> {
    pub(super) schemas: &'a [Id],
    pub(super) rules: &'a [&'p Rule],
    pub(super) types: Types,
}

impl Case<'_, '_> {
    pub(super) fn gap(&self, rule: Option<(Id, Rule)>, probe: Probe, wording: Wording) -> Gap {
        let (schemas, types) = (self.schemas.to_vec(), self.types);
        Gap {
            trail: Vec::new(),
            schemas,
            types,
            rule,
            probe,
            wording,
            is_under_undeclared_name: false,
        }
    }
}

pub(super) fn gaps(sender: &Plan, taker: &Plan) -> Vec<Gap> {
    let size = [sender, taker].map(|plan| plan.nodes.len() + plan.entries.len() + plan.lists.len());
    let mut prover = Prover {
        sender,
        taker,
        is_reversed: false,
        assumed: HashSet::new(),
        history: Vec::new(),
        refuted: HashMap::new(),
        steps_left: 10_000 + STEPS_EACH * (size[0] + size[1]),
        depth: 0,
    };
    prover.prove(vec![ROOT], types::ALL, ROOT)
}

/// `schemas`, and those that they reach through references and `allOf`.
pub(super) fn closure(plan: &Plan, mut schemas: Vec<Id>) -> Vec<Id> {
    let mut seen: HashSet<_> = schemas.iter().copied().collect();
    let mut next = 0;
    while let Some(&id) = schemas.get(next) {
        next += 1;
        schemas.extend(plan.rules_of(id).iter().filter_map(|rule| match *rule {
            Rule::Also(other) if seen.insert(other) => Some(other),
            _ => None,
        }));
    }
    schemas
}

impl<'p> Prover<'p> {
    pub(super) fn prove(&mut self, schemas: Vec<Id>, types: Types, taker: Id) -> Vec<Gap> {
        let claim = (self.is_reversed, schemas.clone(), types, taker);
        if let Some(gaps) = self.refuted.get(&claim) {
            return gaps.clone();
        }
        if taker == ANY || !self.assumed.insert(claim.clone()) {
            return Vec::new();
        }
        let start = self.history.len();
        self.history.push(claim.clone());
        let mut gaps = self.split(schemas, 0, types, taker);
        if !gaps.is_empty() {
            for withdrawn in self.history.drain(start..) {
                self.assumed.remove(&withdrawn);
            }
            gaps.truncate(MOST_GAPS);
            self.refuted.insert(claim, gaps.clone());
        }
        gaps
    }

    pub(super) fn holds(&mut self, sender: Id, types: Types, taker: Id) -> bool {
        self.prove(vec![sender], types, taker).is_empty()
    }

    /// Whether every value of the taker's schema passes the sender's.
    pub(super) fn holds_reversed(&mut self, sender: Id, types: Types, taker: Id) -> bool {
        let reverse = |prover: &mut Self| {
            std::mem::swap(&mut prover.sender, &mut prover.taker);
            prover.is_reversed = !prover.is_reversed;
        };
        reverse(self);
        let holds = self.holds(taker, types, sender);
        reverse(self);
        holds
    }

    /// Proves the claim for a property or an item of `case`.
    pub(super) fn descend(
        &mut self,
        case: &Case<'_, 'p>,
        step: Step,
        schemas: Vec<Id>,
        taker: Id,
    ) -> Vec<Gap> {
        let mut gaps = self.prove(schemas, types::ALL, taker);
        if taker == NEVER {
            gaps.truncate(1);
            gaps.iter_mut()
                .for_each(|gap| gap.wording = Wording::Exists);
        }
        for gap in &mut gaps {
            gap.trail.push((case.schemas.to_vec(), step.clone()));
        }
        gaps
    }

    /// Runs `prove`, unless the work or the stack is used up.
    fn bounded(
        &mut self,
        case: &Case<'_, 'p>,
        prove: impl FnOnce(&mut Self) -> Vec<Gap>,
    ) -> Vec<Gap> {
        if self.steps_left == 0 || self.depth == DEEPEST {
            return vec![case.gap(None, Probe::Anywhere, Wording::Undecided("$ref"))];
        }
        self.steps_left -= 1;
        self.depth += 1;
        let gaps = prove(self);
        self.depth -= 1;
        gaps
    }

    /// Takes each branch of the sender's unions in turn, past the first `taken` unions.
    fn split(&mut self, schemas: Vec<Id>, taken: usize, types: Types, taker: Id) -> Vec<Gap> {
        let plan = self.sender;
        let schemas = closure(plan, schemas);
        let rules: Vec<_> = schemas.iter().flat_map(|&id| plan.rules_of(id)).collect();
        let types = schemas
            .iter()
            .fold(types, |types, &id| types & plan.node(id).types);
        let case = Case {
            schemas: &schemas,
            rules: &rules,
            types,
        };
        match rules.iter().filter_map(|rule| rule.branches()).nth(taken) {
            _ if types == 0 => Vec::new(),
            None => self.each_type(&case, taker),
            Some(branches) => self.bounded(&case, |prover| {
                let with = |branch| [&schemas[..], &[branch]].concat();
                let branches = plan.list(branches).iter();
                branches
                    .flat_map(|&branch| prover.split(with(branch), taken + 1, types, taker))
                    .take(MOST_GAPS)
                    .collect()
            }),
        }
    }

    fn each_type(&mut self, case: &Case<'_, 'p>, taker: Id) -> Vec<Gap> {
        let refused = case.types & !self.taker.node(taker).types;
        let is_listed = case.rules.iter().any(|rule| matches!(rule, Rule::Enum(..)));
        let mut gaps = Vec::new();
        if refused != 0 && !is_listed {
            let wording = match refused & types::NUMBER {
                types::FRACTION if refused == types::FRACTION => "a fraction".to_owned(),
                _ => types::in_words(refused),
            };
            gaps.push(
                Case {
                    types: refused,
                    ..*case
                }
                .gap(None, Probe::Anywhere, Wording::Allows(wording)),
            );
        }
        let remaining = if is_listed {
            case.types
        } else {
            case.types & !refused
        };
        for types in (0..7)
            .map(|bit| 1 << bit)
            .filter(|types| types & remaining != 0)
        {
            let case = Case { types, ..*case };
            gaps.extend(match self.few_values(&case) {
                Some(values) => self.each_value(&case, values, taker),
                None => self.prove_case(&case, taker),
            });
        }
        gaps
    }

    /// All that the case could hold, when that can be listed.
    pub(super) fn few_values(&self, case: &Case<'_, 'p>) -> Option<Vec<Value>> {
        let plan = self.sender;
        match case.types {
            types::NULL => return Some(vec![Value::Null]),
            types::BOOLEAN => return Some(vec![true.into(), false.into()]),
            _ => {}
        }
        case.rules.iter().find_map(|rule| match **rule {
            Rule::Enum(strings, _) if case.types == types::STRING => {
                Some(plan.names(strings).map(Value::from).collect())
            }
            Rule::Enum(_, others) => plan
                .names(others)
                .map(|text| serde_json::from_str(text).ok())
                .collect(),
            _ => None,
        })
    }

    fn each_value(&mut self, case: &Case<'_, 'p>, values: Vec<Value>, taker: Id) -> Vec<Gap> {
        let is_lost = |value: &Value| {
            let document = Document::from_value(value);
            let value = document.root();
            types::of(value) == case.types
                && may_pass(self.sender, case.schemas, value)
                && !Checker::new(self.taker, value).verdict(taker, value)
        };
        let gap = |value: Value| {
            case.gap(
                None,
                Probe::Among(vec![value.clone()]),
                Wording::Allows(brief(&value)),
            )
        };
        values
            .into_iter()
            .filter(is_lost)
            .take(MOST_GAPS)
            .map(gap)
            .collect()
    }

    pub(super) fn prove_case(&mut self, case: &Case<'_, 'p>, taker: Id) -> Vec<Gap> {
        if self.taker.node(taker).types & case.types == 0 {
            return vec![case.gap(
                None,
                Probe::Anywhere,
                Wording::Allows(types::in_words(case.types)),
            )];
        }
        self.bounded(case, |prover| {
            let rules = prover.taker.rules_of(taker).iter();
            rules
                .flat_map(|rule| prover.prove_rule(case, taker, rule))
                .take(MOST_GAPS)
                .collect()
        })
    }

    fn prove_rule(&mut self, case: &Case<'_, 'p>, owner: Id, rule: &'p Rule) -> Vec<Gap> {
        let unproved = match (*rule, case.types) {
            (Rule::Also(other), _) => return self.prove_case(case, other),
            (Rule::AnyOf(..) | Rule::OneOf(..), _) => return self.union(case, owner, rule),
            (Rule::Object(_) | Rule::UnevaluatedProperties(_), types::OBJECT) => {
                return self.object(case, owner, rule);
            }
            (Rule::PrefixItems(_) | Rule::Items(..), types::ARRAY) => {
                return self.items(case, rule);
            }
            (Rule::Not(_) | Rule::If(..), _) | (Rule::Dependent(..), types::OBJECT) => {
                self.condition(case, rule)
            }
            (Rule::PropertyNames(schema), types::OBJECT) => self.names(case, schema),
            (Rule::Contains(..) | Rule::UniqueItems | Rule::UnevaluatedItems(_), types::ARRAY) => {
                self.array(case, rule)
            }
            _ => self.scalar(case, rule),
        };
        unproved
            .map(|(probe, wording)| case.gap(Some((owner, *rule)), probe, wording))
            .into_iter()
            .collect()
    }
}

/// False only if `value` is known to fail one of `schemas`.
pub(super) fn may_pass(plan: &Plan, schemas: &[Id], value: Json<'_>) -> bool {
    let mut checker = Checker::new(plan, value);
    schemas.iter().all(|&id| checker.accepts(id, value)) || checker.refusal.is_some()
}
