//! What shows only once all references are followed: cycles, the types that can pass, and tags.

use std::collections::HashSet;

use super::Compiler;
use crate::schema::plan::{Entry, Id, Plan, ROOT, Rule, Span, Tag};
use crate::schema::types;

/// How many subschemas, one behind the other, may apply to the same value.
const LONGEST_CHAIN: u32 = 256;
const MOST_TAGS_TRIED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Unseen,
    Open,
    /// With the length of the longest chain from here.
    Closed(u32),
}

impl Compiler<'_> {
    pub(super) fn link(&mut self) {
        if let Err((id, message)) = narrow_all(&mut self.plan) {
            let target = self
                .queue
                .iter()
                .find(|target| target.0 == id)
                .unwrap_or(&self.queue[0]);
            return self.error(target.1, message);
        }
        for index in 0..self.plan.rules.len() {
            let mut rule = self.plan.rules[index];
            if let Rule::AnyOf(branches, tag) | Rule::OneOf(branches, tag) = &mut rule
                && let Some((name, entries)) = find_tag(&self.plan, *branches)
            {
                *tag = Some(Tag(name, self.plan.add_table(entries)));
                self.plan.rules.to_mut()[index] = rule;
            }
        }
    }
}

/// The subschemas that apply to the very value that `id` does.
fn in_place(plan: &Plan, id: Id) -> Vec<Id> {
    let mut applied = Vec::new();
    for rule in plan.rules_of(id) {
        match *rule {
            Rule::Also(other) | Rule::Not(other) | Rule::Dependent(_, other) => applied.push(other),
            Rule::AnyOf(branches, _) | Rule::OneOf(branches, _) => {
                applied.extend(plan.list(branches))
            }
            Rule::If(condition, then, otherwise) => applied.extend([condition, then, otherwise]),
            _ => {}
        }
    }
    applied.retain(|&other| other >= ROOT);
    applied
}

/// Narrows each node after those that it applies in place. A cycle among them would never end.
fn narrow_all(plan: &mut Plan) -> Result<(), (Id, String)> {
    let index = |id: Id| (id - ROOT) as usize;
    let mut visits = vec![Visit::Unseen; plan.nodes.len()];
    let mut stack: Vec<_> = (ROOT..ROOT + plan.nodes.len() as Id)
        .rev()
        .map(|id| (id, false))
        .collect();
    while let Some((id, is_leaving)) = stack.pop() {
        match visits[index(id)] {
            Visit::Unseen => {
                visits[index(id)] = Visit::Open;
                stack.push((id, true));
                stack.extend(in_place(plan, id).into_iter().map(|other| (other, false)));
            }
            Visit::Open if is_leaving => {
                let chains =
                    in_place(plan, id)
                        .into_iter()
                        .map(|other| match visits[index(other)] {
                            Visit::Closed(chain) => chain,
                            _ => 0,
                        });
                let chain = chains.max().unwrap_or(0) + 1;
                if chain > LONGEST_CHAIN {
                    return Err((
                        id,
                        format!("references are chained more than {LONGEST_CHAIN} deep"),
                    ));
                }
                visits[index(id)] = Visit::Closed(chain);
                plan.nodes.to_mut()[index(id)].types = passable_types(plan, id);
            }
            Visit::Open => {
                let message = "this schema refers to itself without going into a property or an item, \
                               so checking it would never end";
                return Err((id, message.to_owned()));
            }
            Visit::Closed(_) => {}
        }
    }
    Ok(())
}

fn passable_types(plan: &Plan, id: Id) -> types::Types {
    let types_of = |id| plan.node(id).types;
    plan.rules_of(id)
        .iter()
        .fold(types_of(id), |types, rule| match *rule {
            Rule::Also(other) => types & types_of(other),
            Rule::AnyOf(branches, _) | Rule::OneOf(branches, _) => {
                types
                    & plan
                        .list(branches)
                        .iter()
                        .fold(0, |any, &branch| any | types_of(branch))
            }
            Rule::If(_, then, otherwise) => types & (types_of(then) | types_of(otherwise)),
            _ => types,
        })
}

/// A property to which each branch that takes objects gives strings of its own.
fn find_tag(plan: &Plan, branches: Span) -> Option<(Span, Vec<Entry>)> {
    let mut branches = plan.list(branches).to_vec();
    branches.retain(|&branch| plan.node(branch).types & types::OBJECT != 0);
    let [first, _, ..] = *branches else {
        return None;
    };
    let properties = plan
        .all_members(first)
        .flat_map(|members| plan.table(members.named));
    let candidates = properties.filter(|property| plan.enumeration(property.schema).is_some());
    candidates.take(MOST_TAGS_TRIED).find_map(|candidate| {
        let (mut entries, mut seen) = (Vec::new(), HashSet::new());
        for &branch in &branches {
            let mut declared = plan.property(branch, plan.name(candidate.name));
            let (strings, _) = declared.find_map(|property| plan.enumeration(property.schema))?;
            if strings.is_empty() || !plan.names(strings).all(|value| seen.insert(value)) {
                return None;
            }
            entries.extend(plan.table(strings).iter().map(|value| Entry {
                schema: branch,
                ..*value
            }));
        }
        Some((candidate.name, entries))
    })
}
