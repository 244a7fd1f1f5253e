//! Why a value failed. The checker decides each rule; this finds the failing ones and words them.

mod unions;
mod wording;

use std::collections::HashSet;

pub(super) use unions::closest_branches;

use super::check::Checker;
use super::plan::{Id, Members, NEVER, Plan, ROOT, Role, Rule};
use super::{Fault, Faults, types};
use crate::json::Json;
use crate::text;

const MOST_FAULTS: usize = 20;

struct Explainer<'p, 'v> {
    checker: Checker<'p, 'v>,
    plan: &'p Plan,
    root: Json<'v>,
    gathered: Gathered,
}

#[derive(Default)]
struct Gathered {
    faults: Vec<Fault>,
    /// The references already followed, with the value that they were followed for.
    followed: HashSet<(Id, usize)>,
    /// Only the first fault is wanted, to stand inside another's message.
    is_aside: bool,
}

#[cold]
pub(super) fn faults(plan: &Plan, root: Json<'_>) -> Faults {
    let checker = Checker::new(plan, root);
    let mut explainer = Explainer {
        checker,
        plan,
        root,
        gathered: Gathered::default(),
    };
    for member in root.repeated_members().take(MOST_FAULTS + 1) {
        explainer.add(member, "this key appears more than once".to_owned());
    }
    // With a key repeated there is no one value to find other faults in.
    if explainer.gathered.faults.is_empty() {
        explainer.node(ROOT, root);
    }
    let Explainer {
        mut checker,
        gathered: Gathered {
            faults: mut listed, ..
        },
        ..
    } = explainer;
    if listed.is_empty() && checker.refusal.is_none() {
        // The check took a route that this walk did not need, and was refused on it.
        checker = Checker::new(plan, root);
        checker.verdict(ROOT, root);
    }
    if let Some((why, value)) = checker.refusal {
        listed.insert(
            0,
            Fault::new(root.pointer_to(value), wording::refusal(plan, why)),
        );
    } else if listed.is_empty() {
        listed.push(Fault::new("", "does not match the schema"));
    }
    let has_more = listed.len() > MOST_FAULTS;
    listed.truncate(MOST_FAULTS);
    Faults { listed, has_more }
}

impl<'v> Explainer<'_, 'v> {
    fn is_done(&self) -> bool {
        let enough = if self.gathered.is_aside {
            1
        } else {
            MOST_FAULTS + 1
        };
        self.gathered.faults.len() >= enough || self.checker.refusal.is_some()
    }

    fn add(&mut self, value: Json<'v>, message: String) {
        self.add_fault(Fault::new(self.root.pointer_to(value), message));
    }

    fn add_missing(&mut self, object: Json<'v>, name: &str, expected: Option<String>) {
        let pointer = format!(
            "{}/{}",
            self.root.pointer_to(object),
            text::pointer_segment(name)
        );
        let expected = expected
            .map(|expected| format!("; expected {expected}"))
            .unwrap_or_default();
        self.add_fault(Fault::new(
            pointer,
            format!("required, but missing{expected}"),
        ));
    }

    fn add_fault(&mut self, fault: Fault) {
        if !self.is_done() && !self.gathered.faults.contains(&fault) {
            self.gathered.faults.push(fault);
        }
    }

    /// The first fault of `value` under `schema`, which is not added to the others.
    fn aside(&mut self, schema: Id, value: Json<'v>) -> Option<Fault> {
        let outer = std::mem::replace(
            &mut self.gathered,
            Gathered {
                is_aside: true,
                ..Gathered::default()
            },
        );
        self.node(schema, value);
        std::mem::replace(&mut self.gathered, outer).faults.pop()
    }

    fn node(&mut self, id: Id, value: Json<'v>) {
        if self.is_done() {
            return;
        }
        if self.plan.node(id).types & types::of(value) == 0 {
            return self.add(value, wording::mismatch(self.plan, id, value));
        }
        if !self.checker.enter(value) {
            return;
        }
        let before = self.gathered.faults.len();
        for rule in self.plan.rules_of(id) {
            let is_faulty = self.gathered.faults.len() > before;
            match *rule {
                _ if self.is_done() => break,
                // After another fault, what counts as evaluated is not to be trusted.
                Rule::UnevaluatedItems(_) | Rule::UnevaluatedProperties(_) if is_faulty => {}
                _ => self.rule(id, rule, value),
            }
        }
        self.checker.leave();
    }

    fn rule(&mut self, id: Id, rule: &Rule, value: Json<'v>) {
        match *rule {
            Rule::Also(other) => {
                if self.gathered.followed.insert((other, value.address())) {
                    self.node(other, value);
                }
            }
            Rule::PrefixItems(schemas) => {
                for (&schema, item) in self.plan.list(schemas).iter().zip(value.items()) {
                    self.node(schema, item);
                }
            }
            Rule::Items(skipped, schema) if schema != NEVER => {
                for item in value.items().skip(skipped as usize) {
                    self.node(schema, item);
                }
            }
            Rule::Object(ref members) if value.is_object() => self.members(members, value),
            Rule::Dependent(..) | Rule::If(..) => self.conditional(rule, value),
            _ if self.checker.holds(id, rule, value) => {}
            Rule::AnyOf(branches, tag) | Rule::OneOf(branches, tag) => {
                self.union(id, branches, tag, value)
            }
            Rule::PropertyNames(schema) => self.names(schema, value),
            Rule::UnevaluatedItems(schema) | Rule::UnevaluatedProperties(schema) => {
                self.rest(id, schema, value)
            }
            _ => {
                let message = wording::broken(&mut self.checker, rule, value);
                self.add(value, message);
            }
        }
    }

    fn members(&mut self, members: &Members, object: Json<'v>) {
        for (key, value) in object.members() {
            for schema in self.checker.schemas_of(members, key, value) {
                if self.is_done() {
                    return;
                } else if schema == NEVER && self.plan.find(members.named, key).is_none() {
                    self.add(value, wording::unknown(self.plan, &[*members], key, object));
                } else {
                    self.node(schema, value);
                }
            }
        }
        self.missing(members, object);
    }

    fn missing(&mut self, members: &Members, object: Json<'v>) {
        let table = self.plan.table(members.named);
        let positions = object
            .members()
            .filter_map(|(key, _)| self.plan.position(table, key.as_bytes()));
        let required = positions.filter(|&position| table[position].role != Role::Optional);
        if required.clone().count() >= members.required as usize {
            return;
        }
        let present: HashSet<_> = required.collect();
        for (position, entry) in table.iter().enumerate() {
            if entry.role != Role::Optional && !present.contains(&position) && !self.is_done() {
                let expected = wording::expectation(self.plan, entry.schema);
                self.add_missing(object, self.plan.name(entry.name), expected);
            }
        }
    }

    fn conditional(&mut self, rule: &Rule, value: Json<'v>) {
        let before = self.gathered.faults.len();
        if let Some(schema) = self.checker.consequence(rule, value) {
            self.node(schema, value);
        }
        if let Rule::Dependent(name, _) = *rule {
            let name = text::brief(self.plan.name(name));
            for fault in &mut self.gathered.faults[before..] {
                *fault = Fault::new(
                    fault.pointer(),
                    format!("{} (as {name} is given)", fault.message()),
                );
            }
        }
    }

    fn names(&mut self, schema: Id, object: Json<'v>) {
        for key in object.keys() {
            if !self.is_done()
                && let Some(fault) = self.aside(schema, key)
            {
                self.add(
                    key,
                    format!("this name is not allowed: {}", fault.message()),
                );
            }
        }
    }

    fn rest(&mut self, owner: Id, schema: Id, value: Json<'v>) {
        let declared: Vec<_> = self.plan.all_members(owner).copied().collect();
        let mut members = value.members();
        for child in self.checker.unevaluated(owner, value) {
            match members.find(|(_, member)| member.address() == child.address()) {
                _ if self.is_done() => return,
                Some((key, _)) if schema == NEVER => {
                    self.add(child, wording::unknown(self.plan, &declared, key, value));
                }
                _ => self.node(schema, child),
            }
        }
    }
}
