//! Which branch of a union the sender meant.

use super::{Explainer, wording};
use crate::json::Json;
use crate::schema::check::Checker;
use crate::schema::plan::{Id, Role, Span, Tag};
use crate::schema::types;

const MOST_ALTERNATIVES_SHOWN: usize = 6;

/// The branches that `value` comes nearest to: one, when it is plain which was meant.
pub(in crate::schema) fn closest_branches(
    checker: &Checker<'_, '_>,
    branches: Span,
    value: Json<'_>,
) -> Vec<Id> {
    let plan = checker.plan;
    let possible = plan
        .list(branches)
        .iter()
        .filter(|&&branch| plan.node(branch).types & types::of(value) != 0);
    let scored: Vec<_> = possible
        .map(|&branch| (likeness(checker, branch, value), branch))
        .collect();
    let best = scored.iter().map(|(score, _)| *score).max();
    scored
        .iter()
        .filter(|(score, _)| Some(*score) == best)
        .map(|(_, branch)| *branch)
        .collect()
}

/// First, whether the value keeps to the branch's constants; then, how many of its keys it knows.
fn likeness(checker: &Checker<'_, '_>, branch: Id, value: Json<'_>) -> (bool, usize) {
    let plan = checker.plan;
    let (mut keeps_constants, mut known) = (true, 0);
    for members in plan.all_members(branch) {
        for (key, member) in value.members() {
            let Some(property) = plan.find(members.named, key) else {
                continue;
            };
            known += 1;
            if let Some((strings, others)) = plan.enumeration(property.schema)
                && strings.1 + others.1 == 1
            {
                keeps_constants &= checker.is_listed(strings, others, member);
            }
        }
    }
    (keeps_constants, known)
}

impl<'v> Explainer<'_, 'v> {
    pub(super) fn union(&mut self, owner: Id, branches: Span, tag: Option<Tag>, value: Json<'v>) {
        if let Some(Some(branch)) = self.plan.tagged_branch(tag, value) {
            return self.node(branch, value);
        }
        if self.several_pass(branches, value) || tag.is_some_and(|tag| self.bad_tag(tag, value)) {
            return;
        }
        match *closest_branches(&self.checker, branches, value) {
            [branch] => self.node(branch, value),
            ref closest => self.alternatives(owner, closest, value),
        }
    }

    fn several_pass(&mut self, branches: Span, value: Json<'v>) -> bool {
        let numbered = (1..).zip(self.plan.list(branches));
        let mut passing = numbered.filter(|(_, branch)| self.checker.accepts(**branch, value));
        let (Some((first, _)), Some((second, _))) = (passing.next(), passing.next()) else {
            return false;
        };
        self.add(
            value,
            format!("matches alternatives {first} and {second}, but must match only one"),
        );
        true
    }

    fn bad_tag(&mut self, Tag(name, values): Tag, object: Json<'v>) -> bool {
        let (plan, name) = (self.plan, self.plan.name(name));
        let choices = wording::Choices::of(plan, values, Span(0, 0));
        let requires_tag = |branch| {
            plan.property(branch, name)
                .any(|tag| tag.role != Role::Optional)
        };
        match object.get(name) {
            Some(tag) if !tag.is_null() => self.add(tag, choices.refusing(tag)),
            _ if object.is_object()
                && plan
                    .table(values)
                    .iter()
                    .all(|value| requires_tag(value.schema)) =>
            {
                self.add_missing(object, name, Some(choices.to_string()));
            }
            _ => return false,
        }
        true
    }

    fn alternatives(&mut self, owner: Id, branches: &[Id], value: Json<'v>) {
        if let Some(choices) =
            wording::Choices::allowed_by(self.plan, owner).filter(|choices| !choices.has(value))
        {
            return self.add(value, choices.refusing(value));
        }
        let mut message = "matches none of the alternatives".to_owned();
        // Inside another union's message this much must do, or the work would multiply.
        let shown = if self.gathered.is_aside {
            0
        } else {
            MOST_ALTERNATIVES_SHOWN
        };
        let here = self.root.pointer_to(value);
        for (number, &branch) in (1..).zip(branches).take(shown) {
            let reason = match self.aside(branch, value) {
                Some(fault) if fault.pointer() == here => fault.message().to_owned(),
                Some(fault) => fault.to_string(),
                None => continue,
            };
            message += &format!(
                "{} ({number}) {reason}",
                if number == 1 { ":" } else { ";" }
            );
        }
        self.add(value, message);
    }
}
