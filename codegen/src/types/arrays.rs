//! Lists and tuples.

use serde_json::Value;

use super::node::Node;
use super::shape::Shape;
use super::simplify::{Hint, Simplifier};
use super::view::View;

/// The standard library implements its traits for tuples up to this length.
const LONGEST_TUPLE: usize = 12;

impl<'a> Simplifier<'a> {
    pub(super) fn array(&mut self, view: &View<'a>, hint: &Hint) -> Shape {
        let Some((positions, rest)) = view.atoms.iter().find_map(positions) else {
            let items: Vec<_> = view
                .atoms
                .iter()
                .filter_map(|atom| atom.child("items"))
                .collect();
            return Shape::List(self.shape_of(&items, &hint.item()).into());
        };
        let limits = |keyword| {
            view.atoms
                .iter()
                .filter_map(move |atom| atom.get(keyword).and_then(Value::as_u64))
        };
        let length = positions.len();
        let is_closed = rest.as_ref().is_some_and(|rest| *rest.value == false)
            || limits("maxItems").any(|max| max == length as u64);
        if is_closed
            && limits("minItems").any(|min| min == length as u64)
            && (2..=LONGEST_TUPLE).contains(&length)
        {
            let shape =
                |(index, item)| self.shape_of(&[item], &hint.inner(&format!("item {index}")));
            return Shape::Tuple(positions.into_iter().enumerate().map(shape).collect());
        }
        let is_like_first = |other: &Node<'_>| other.value == positions[0].value;
        if positions.iter().all(is_like_first)
            && (is_closed || rest.as_ref().is_some_and(is_like_first))
        {
            return Shape::List(self.shape_of(&positions[..1], &hint.item()).into());
        }
        Shape::List(
            self.fall_back(
                view.subject(),
                "its items differ and their number is not fixed",
            )
            .into(),
        )
    }
}

/// The schemas of the first items, and of the rest, in either dialect's spelling.
fn positions<'a>(atom: &Node<'a>) -> Option<(Vec<Node<'a>>, Option<Node<'a>>)> {
    let spellings = [("prefixItems", "items"), ("items", "additionalItems")];
    spellings
        .into_iter()
        .map(|(first, rest)| (atom.list(first), atom.child(rest)))
        .find(|(first, _)| !first.is_empty())
}
