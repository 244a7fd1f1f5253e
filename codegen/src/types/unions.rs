//! Splits `anyOf`, `oneOf` and lists of types into alternatives.

use std::collections::HashSet;

use super::kinds::Kinds;
use super::node::{Node, closure};
use super::shape::Shape;
use super::simplify::{Hint, Job, Simplifier};
use super::view::{Union, View};

/// Unions that are nested deeper than this, through references, are left untyped.
const MAX_DEPTH: usize = 32;

#[derive(Clone)]
pub(super) struct Alternative<'a> {
    pub view: View<'a>,
    /// The branches that lead here. A value that satisfies them all belongs here.
    pub branches: Vec<Node<'a>>,
    /// Whether such a value may satisfy another alternative as well.
    pub may_overlap: bool,
}

impl<'a> Simplifier<'a> {
    /// The shape of a view that has alternatives. One that has none is left with no union to split.
    pub(super) fn union(&mut self, view: &mut View<'a>, hint: &Hint) -> Option<Shape> {
        match next_union(view) {
            Some(union) => {
                if let [only] = live_branches(view, &union).as_slice() {
                    return Some(self.shape(only.1.clone(), hint));
                }
            }
            None if view.kinds.is_mixed() => {}
            None => return None,
        }
        let Some(alternatives) = self.alternatives(view) else {
            return Some(self.fall_back(view.subject(), "it is too intricate"));
        };
        if alternatives.is_empty() {
            return Some(Shape::Any);
        }
        if view.kinds.is_scalar() && !view.kinds.is_mixed() {
            let cases: Vec<_> = alternatives
                .into_iter()
                .map(|alternative| alternative.view)
                .collect();
            return Some(self.scalar(view, &cases, hint));
        }
        Some(self.defer(view, hint, Job::Union(alternatives, None)))
    }

    /// With no `type`, a schema takes values of every kind, even if it describes only objects.
    pub(super) fn untyped(&mut self, view: View<'a>, hint: &Hint) -> Shape {
        // Variants are told apart by JSON type, so integers bring all numbers with them.
        let numbers = if view.suggested.meets(Kinds::INTEGER) {
            Kinds::NUMBER
        } else {
            Kinds::NONE
        };
        let typed = (view.suggested | numbers) - Kinds::NULL;
        if view.suggested == Kinds::ALL || typed == Kinds::NONE {
            if view
                .atoms
                .iter()
                .any(|atom| atom.value.get("$dynamicRef").is_some())
            {
                return self.fall_back(view.subject(), "its reference is dynamic");
            }
            return Shape::Any;
        }
        let Some(alternatives) = self.alternatives(&view.clone().within(typed)) else {
            return self.fall_back(view.subject(), "it is too intricate");
        };
        let message =
            "with no `type` this takes any kind of value, so its Rust type has a variant `Other`";
        self.warn(view.subject(), "", message.to_owned(), false);
        self.defer(&view, hint, Job::Union(alternatives, Some(typed)))
    }

    fn alternatives(&mut self, view: &View<'a>) -> Option<Vec<Alternative<'a>>> {
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        let mut waiting = vec![Alternative {
            view: view.clone(),
            branches: Vec::new(),
            may_overlap: false,
        }];
        while let Some(mut next) = waiting.pop() {
            if !self.spend() || next.branches.len() > MAX_DEPTH {
                return None;
            }
            let has_own_type = !next.branches.is_empty()
                && next.view.definition.is_some()
                && !next.view.kinds.is_scalar();
            if has_own_type {
                found.push(next);
            } else if let Some(union) = next_union(&mut next.view) {
                for (branch, view) in live_branches(&next.view, &union).into_iter().rev() {
                    let branches = [next.branches.as_slice(), &[branch]].concat();
                    if view.unions().is_empty()
                        || !view.kinds.is_scalar()
                        || seen.insert(view.key())
                    {
                        waiting.push(Alternative {
                            view,
                            branches,
                            may_overlap: next.may_overlap || union.may_overlap(),
                        });
                    }
                }
            } else {
                let is_mixed = next.view.kinds.is_mixed();
                found.extend(next.view.kinds.split().map(|(_, kinds)| {
                    let mut view = next.view.clone().within(kinds);
                    view.definition.take_if(|_| is_mixed);
                    Alternative {
                        view,
                        ..next.clone()
                    }
                }));
            }
        }
        Some(found)
    }
}

fn live_branches<'a>(view: &View<'a>, union: &Union<'a>) -> Vec<(Node<'a>, View<'a>)> {
    let branches = union
        .branches()
        .into_iter()
        .filter(|branch| branch.allowed().kinds.meets(view.kinds));
    branches
        .map(|branch| (branch.clone(), view.branch(union, &branch)))
        .collect()
}

/// The first union that has a say in the type. Those that only constrain are left to the validator.
fn next_union<'a>(view: &mut View<'a>) -> Option<Union<'a>> {
    let unions = view.unions();
    if unions.is_empty() || view.kinds.is_mixed() || view.kinds.is_scalar() {
        return unions.into_iter().next();
    }
    let known: HashSet<_> = view.property_names().into_iter().collect();
    let has = |keyword| view.atoms.iter().any(|atom| atom.get(keyword).is_some());
    let has_items = has("items") || has("prefixItems");
    let adds_shape = |atom: &Node<'_>| {
        let adds_property = atom
            .members("properties")
            .iter()
            .any(|(name, _)| !known.contains(name));
        let adds_values = ["additionalProperties", "patternProperties"]
            .iter()
            .any(|key| atom.get(key).is_some_and(|other| other.is_object()));
        let adds_items = ["items", "prefixItems"]
            .iter()
            .any(|key| atom.get(key).is_some());
        let adds_union = ["anyOf", "oneOf"].iter().any(|key| atom.get(key).is_some());
        adds_property || adds_items && !has_items || (adds_values || adds_union) && known.is_empty()
    };
    let says = |union: &Union<'a>| {
        let mut branches = union.branches();
        branches.retain(|branch| branch.allowed().kinds.meets(view.kinds));
        branches.len() == 1 || closure(&branches, Node::conjuncts).iter().any(adds_shape)
    };
    let (shaping, constraining): (Vec<_>, Vec<_>) = unions.into_iter().partition(says);
    constraining.iter().for_each(|union| view.ignore(union));
    shaping.into_iter().next()
}
