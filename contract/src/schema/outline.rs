//! Quick questions about a plan. They look only so far, so an answer may be incomplete, never wrong.

use super::plan::{Entry, Id, Members, Plan, Rule, Span, Tag};
use crate::json::Json;

const MOST_PARTS: usize = 32;

impl Plan {
    /// The rules that a value must pass, those behind references and `allOf` included.
    pub(crate) fn all_rules(&self, id: Id) -> impl Iterator<Item = &Rule> {
        let mut parts = vec![id];
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            for rule in self.rules_of(part) {
                if let Rule::Also(other) = rule
                    && parts.len() < MOST_PARTS
                    && !parts.contains(other)
                {
                    parts.push(*other);
                }
            }
            next += 1;
        }
        parts.into_iter().flat_map(|part| self.rules_of(part))
    }

    pub(crate) fn all_members(&self, id: Id) -> impl Iterator<Item = &Members> {
        self.all_rules(id).filter_map(Rule::members)
    }

    /// All that the schema says of the property `name`.
    pub(crate) fn property(&self, id: Id, name: &str) -> impl Iterator<Item = &Entry> {
        self.all_members(id)
            .filter_map(move |members| self.find(members.named, name))
    }

    /// The tables of the schema's `enum` or `const`.
    pub(crate) fn enumeration(&self, id: Id) -> Option<(Span, Span)> {
        self.all_rules(id).find_map(|rule| match *rule {
            Rule::Enum(strings, others) => Some((strings, others)),
            _ => None,
        })
    }

    /// `None` when `value` has no tag, and `Some(None)` when its tag names no branch.
    #[inline]
    pub(crate) fn tagged_branch(&self, tag: Option<Tag>, value: Json<'_>) -> Option<Option<Id>> {
        let Tag(name, branches) = tag?;
        let named = value.get(self.name(name))?.as_str()?;
        Some(self.find(branches, named).map(|branch| branch.schema))
    }

    pub(crate) fn names(&self, table: Span) -> impl Iterator<Item = &str> + Clone {
        self.table(table).iter().map(|entry| self.name(entry.name))
    }
}

impl Rule {
    pub(crate) fn members(&self) -> Option<&Members> {
        match self {
            Self::Object(members) => Some(members),
            _ => None,
        }
    }

    pub(crate) fn branches(&self) -> Option<Span> {
        match *self {
            Self::AnyOf(branches, _) | Self::OneOf(branches, _) => Some(branches),
            _ => None,
        }
    }
}
