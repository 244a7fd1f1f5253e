//! Lossless repairs of what hosts get wrong. The schema chooses them, and nothing is guessed.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::check::Checker;
use super::explain::closest_branches;
use super::plan::{Id, Members, Plan, ROOT, Role, Rule, Span, Tag};
use super::types;
use crate::json::{Document, Json, Number};

/// How deep the JSON inside a string may nest.
const DEEPEST_TEXT: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Round {
    Unconditional,
    /// Also under `if` and `unevaluated*`, which can be read only once the rest is repaired.
    Conditional,
}

impl Round {
    pub(super) fn for_plan(plan: &Plan) -> &'static [Self] {
        let depends = |rule: &Rule| {
            matches!(
                rule,
                Rule::If(..)
                    | Rule::Dependent(..)
                    | Rule::UnevaluatedItems(_)
                    | Rule::UnevaluatedProperties(_)
            )
        };
        if plan.rules.iter().any(depends) {
            &[Self::Unconditional, Self::Conditional]
        } else {
            &[Self::Unconditional]
        }
    }
}

/// By the address of a value: what replaces it, or `None` if its member is left out.
type Edits = BTreeMap<usize, Option<Value>>;

#[derive(Default)]
struct Progress {
    edits: Edits,
    /// The references already followed, with the value that they were followed for.
    followed: HashSet<(Id, usize)>,
}

struct Repairer<'p, 'v> {
    checker: Checker<'p, 'v>,
    round: Round,
    /// This value came out of a string, so no further string is opened for an object or an array.
    is_unpacked: bool,
    /// The repair chosen for each union and value, without which nested unions would multiply.
    unions: HashMap<(Span, usize), Rc<Edits>>,
}

/// `None` when there is nothing to repair.
#[cold]
pub(super) fn repaired(plan: &Plan, value: Json<'_>, round: Round) -> Option<Document> {
    let checker = Checker::new(plan, value);
    let edits = Repairer {
        checker,
        round,
        is_unpacked: false,
        unions: HashMap::new(),
    }
    .edits(ROOT, value);
    (!edits.is_empty()).then(|| Document::from_json(&Edited(value, &edits)))
}

impl<'v> Repairer<'_, 'v> {
    fn edits(&mut self, id: Id, value: Json<'v>) -> Edits {
        let mut progress = Progress::default();
        self.node(id, value, &mut progress);
        progress.edits
    }

    fn node(&mut self, id: Id, value: Json<'v>, progress: &mut Progress) {
        if let Some(text) = value.as_str() {
            return self.string(id, value, text, progress);
        }
        if value.size() > 1 && self.checker.refusal.is_none() && self.checker.enter(value) {
            for rule in self.checker.plan.rules_of(id) {
                self.rule(id, rule, value, progress);
            }
            self.checker.leave();
        }
    }

    fn rule(&mut self, id: Id, rule: &Rule, value: Json<'v>, progress: &mut Progress) {
        match *rule {
            Rule::Also(other) if progress.followed.insert((other, value.address())) => {
                self.node(other, value, progress)
            }
            Rule::PrefixItems(schemas) => {
                for (&schema, item) in self.checker.plan.list(schemas).iter().zip(value.items()) {
                    self.node(schema, item, progress);
                }
            }
            Rule::Items(skipped, schema) => {
                for item in value.items().skip(skipped as usize) {
                    self.node(schema, item, progress);
                }
            }
            Rule::Object(ref members) => self.members(members, value, progress),
            Rule::AnyOf(branches, tag) | Rule::OneOf(branches, tag)
                if !self.checker.holds(id, rule, value) =>
            {
                self.union(branches, tag, value, progress);
            }
            _ if self.round == Round::Conditional => self.conditional(id, rule, value, progress),
            _ => {}
        }
    }

    fn conditional(&mut self, id: Id, rule: &Rule, value: Json<'v>, progress: &mut Progress) {
        let rest = match *rule {
            Rule::UnevaluatedItems(schema) if value.is_array() => Some(schema),
            Rule::UnevaluatedProperties(schema) if value.is_object() => Some(schema),
            _ => None,
        };
        if let Some(schema) = rest {
            for child in self.checker.unevaluated(id, value) {
                self.node(schema, child, progress);
            }
        } else if let Some(schema) = self.checker.consequence(rule, value) {
            self.node(schema, value, progress);
        }
    }

    fn members(&mut self, members: &Members, object: Json<'v>, progress: &mut Progress) {
        for (key, value) in object.members() {
            if value.is_null()
                && let Some(property) = self.checker.plan.find(members.named, key)
                && property.role == Role::Optional
                && !self.checker.accepts(property.schema, value)
            {
                progress.edits.insert(value.address(), None);
            }
            for schema in self.checker.schemas_of(members, key, value) {
                self.node(schema, value, progress);
            }
        }
    }

    fn union(
        &mut self,
        branches: Span,
        tag: Option<Tag>,
        value: Json<'v>,
        progress: &mut Progress,
    ) {
        if let Some(named) = self.checker.plan.tagged_branch(tag, value) {
            return named
                .into_iter()
                .for_each(|branch| self.node(branch, value, progress));
        }
        let question = (branches, value.address());
        if !self.unions.contains_key(&question) {
            let edits = self.best_repair(branches, value);
            self.unions.insert(question, Rc::new(edits));
        }
        progress.edits.extend(Edits::clone(&self.unions[&question]));
    }

    /// The smallest repair that satisfies a branch, unless another is as small.
    fn best_repair(&mut self, branches: Span, value: Json<'v>) -> Edits {
        let plan = self.checker.plan;
        let mut possible = plan.list(branches).to_vec();
        possible.retain(|&branch| plan.node(branch).types & types::of(value) != 0);
        if let [only] = *possible {
            return self.edits(only, value);
        }
        let mut working = Vec::new();
        for branch in possible {
            let edits = self.edits(branch, value);
            if !edits.is_empty() && self.would_pass(branch, &Edited(value, &edits)) {
                working.push(edits);
            }
        }
        let Some(fewest) = working.iter().map(Edits::len).min() else {
            // Nothing mends it, but what can be repaired need not show among the faults.
            return match *closest_branches(&self.checker, branches, value) {
                [closest] => self.edits(closest, value),
                _ => Edits::new(),
            };
        };
        working.retain(|edits| edits.len() == fewest);
        working.dedup();
        <[Edits; 1]>::try_from(working)
            .map(|[only]| only)
            .unwrap_or_default()
    }

    fn would_pass(&self, id: Id, value: &impl Serialize) -> bool {
        let document = Document::from_json(value);
        self.checker
            .nested(document.root())
            .verdict(id, document.root())
    }

    fn string(&mut self, id: Id, value: Json<'v>, text: &str, progress: &mut Progress) {
        let types = self.checker.plan.node(id).types;
        let closed = if self.is_unpacked {
            types::ARRAY | types::OBJECT
        } else {
            0
        };
        let wanted = types & !(types::STRING | types::NULL | closed);
        // A schema that names no type chooses no repair.
        if types == types::ALL || wanted == 0 || self.checker.accepts(id, value) {
            return;
        }
        let Some(document) = held_json(text).filter(|held| types::of(held.root()) & wanted != 0)
        else {
            return;
        };
        let held = document.root();
        let checker = self.checker.nested(held);
        let edits = Repairer {
            checker,
            round: self.round,
            is_unpacked: true,
            unions: HashMap::new(),
        }
        .edits(id, held);
        let replacement = Edited(held, &edits);
        // Where a string could have passed, its own fault is the one to tell.
        if types & types::STRING == 0 || self.would_pass(id, &replacement) {
            let replacement = serde_json::to_value(replacement).expect("JSON serializes");
            progress.edits.insert(value.address(), Some(replacement));
        }
    }
}

/// The JSON that `text` holds, if nothing is lost by parsing it.
fn held_json(text: &str) -> Option<Document> {
    let document = Document::parse(text.into(), DEEPEST_TEXT).ok()?;
    let held = document.root();
    let is_exact = match held.as_number() {
        _ if held.is_object() || held.is_array() => held.repeated_members().next().is_none(),
        _ if text.trim() != text => false,
        Some(number @ Number::Float(_)) => {
            let mantissa = text.split(['e', 'E']).next()?.replace(['-', '.'], "");
            mantissa.trim_matches('0') == number.decimal().0.to_string().trim_matches('0')
        }
        _ => true,
    };
    is_exact.then_some(document)
}

struct Edited<'a>(Json<'a>, &'a Edits);

impl Serialize for Edited<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(value, edits) = *self;
        if value.is_array() {
            serializer.collect_seq(value.items().map(|item| Self(item, edits)))
        } else if value.is_object() {
            let is_kept =
                |member: &Json<'_>| !member.is_null() || !edits.contains_key(&member.address());
            let kept = value.members().filter(|(_, member)| is_kept(member));
            serializer.collect_map(kept.map(|(key, member)| (key, Self(member, edits))))
        } else if let Some(Some(replacement)) =
            value.as_str().and_then(|_| edits.get(&value.address()))
        {
            replacement.serialize(serializer)
        } else {
            value.serialize(serializer)
        }
    }
}
