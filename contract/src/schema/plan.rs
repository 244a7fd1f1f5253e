//! A compiled schema: flat tables that can be built at run time, or written out as a `static`.
//!
//! Generated code names these items. They are not a stable interface.

use std::borrow::Cow;

pub use super::format::Format;
use super::types::{self, Types};
pub use crate::json::Number;
pub use crate::pattern::matcher::Pattern;

/// A subschema. One below 128 asks only for a type, and is that set of types.
pub type Id = u32;

/// The schema `false`.
pub(crate) const NEVER: Id = 0;
/// The schema `true`.
pub(crate) const ANY: Id = types::ALL as Id;
/// The first entry of [`Plan::nodes`].
pub(crate) const ROOT: Id = ANY + 1;

/// Up to this many names, a scan is cheaper than a binary search.
const FEW_NAMES: usize = 12;

/// The start and the length of a run in one of a plan's tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span(pub u32, pub u32);

impl Span {
    #[inline]
    pub(crate) fn range(self) -> std::ops::Range<usize> {
        self.0 as usize..self.0 as usize + self.1 as usize
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.1 == 0
    }
}

/// A subschema that has rules.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// The types that can pass, counting what enums, references and unions rule out.
    pub types: Types,
    /// A run of [`Plan::rules`].
    pub rules: Span,
}

/// A keyword, or a few that work together. Values of other types pass it.
///
/// The `Debug` form of a rule is the Rust that builds it.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "most are named after their keyword")]
pub enum Rule {
    Minimum(Number),
    ExclusiveMinimum(Number),
    Maximum(Number),
    ExclusiveMaximum(Number),
    MultipleOf(Number),
    MinLength(u32),
    MaxLength(u32),
    /// An index into [`Plan::patterns`].
    Matches(u32),
    Formatted(Format),
    /// `enum` or `const`: entries for the strings, and for the canonical text of the other values.
    Enum(Span, Span),
    MinItems(u32),
    MaxItems(u32),
    UniqueItems,
    /// A run of [`Plan::lists`].
    PrefixItems(Span),
    /// How many items to skip, and the schema of the rest.
    Items(u32, Id),
    /// A schema, and the least and the most items that pass it.
    Contains(Id, u32, u32),
    MinProperties(u32),
    MaxProperties(u32),
    Object(Members),
    PropertyNames(Id),
    /// A name, and the schema of an object that has it.
    Dependent(Span, Id),
    /// A reference, or one part of `allOf`.
    Also(Id),
    /// A run of [`Plan::lists`].
    AnyOf(Span, Option<Tag>),
    /// A run of [`Plan::lists`].
    OneOf(Span, Option<Tag>),
    Not(Id),
    /// `if`, `then` and `else`.
    If(Id, Id, Id),
    UnevaluatedItems(Id),
    UnevaluatedProperties(Id),
}

/// `properties`, `required`, `patternProperties` and `additionalProperties`, checked in one pass.
#[derive(Clone, Copy, Debug)]
pub struct Members {
    /// A run of [`Plan::entries`].
    pub named: Span,
    /// How many of those are required.
    pub required: u32,
    /// A run of [`Plan::lists`]: a pattern, its schema, and so on.
    pub patterned: Span,
    /// The schema of the other members.
    pub additional: Option<Id>,
}

/// The name of a property whose string value picks a union's branch, and entries for those values.
#[derive(Clone, Copy, Debug)]
pub struct Tag(pub Span, pub Span);

/// A name in a table that is kept in its written order.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// A run of [`Plan::text`].
    pub name: Span,
    /// The schema that the name stands for.
    pub schema: Id,
    /// Whether a property of this name must be there.
    pub role: Role,
    /// The index of the entry that would stand here, were the table sorted.
    pub sorted: u32,
}

/// What `properties` and `required` say of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Only in `properties`.
    Optional,
    /// In both.
    Required,
    /// Only in `required`.
    Undeclared,
}

/// A schema with its references resolved and its names indexed.
#[derive(Debug, Default)]
pub struct Plan {
    /// The subschemas, from the root on.
    pub nodes: Cow<'static, [Node]>,
    /// The rules of all nodes.
    pub rules: Cow<'static, [Rule]>,
    /// The tables of properties, enums and tags.
    pub entries: Cow<'static, [Entry]>,
    /// Lists of subschemas.
    pub lists: Cow<'static, [Id]>,
    /// All names, end to end.
    pub text: Cow<'static, str>,
    /// The regular expressions.
    pub patterns: Cow<'static, [Pattern]>,
}

impl Plan {
    /// A plan on static tables.
    pub const fn new(
        nodes: &'static [Node],
        rules: &'static [Rule],
        entries: &'static [Entry],
        lists: &'static [Id],
        text: &'static str,
        patterns: &'static [Pattern],
    ) -> Self {
        Self {
            nodes: Cow::Borrowed(nodes),
            rules: Cow::Borrowed(rules),
            entries: Cow::Borrowed(entries),
            lists: Cow::Borrowed(lists),
            text: Cow::Borrowed(text),
            patterns: Cow::Borrowed(patterns),
        }
    }

    #[inline]
    pub(crate) fn node(&self, id: Id) -> Node {
        match id.checked_sub(ROOT) {
            Some(index) => self.nodes[index as usize],
            None => Node {
                types: id as Types,
                rules: Span(0, 0),
            },
        }
    }

    #[inline]
    pub(crate) fn rules_of(&self, id: Id) -> &[Rule] {
        &self.rules[self.node(id).rules.range()]
    }

    #[inline]
    pub(crate) fn list(&self, list: Span) -> &[Id] {
        &self.lists[list.range()]
    }

    #[inline]
    pub(crate) fn table(&self, table: Span) -> &[Entry] {
        &self.entries[table.range()]
    }

    pub(crate) fn name(&self, name: Span) -> &str {
        &self.text[name.range()]
    }

    #[inline(always)]
    pub(crate) fn is_named(&self, entry: &Entry, name: &[u8]) -> bool {
        entry.name.1 as usize == name.len()
            && is_same(&self.text.as_bytes()[entry.name.range()], name)
    }

    pub(crate) fn position(&self, table: &[Entry], name: &[u8]) -> Option<usize> {
        if table.len() <= FEW_NAMES {
            return table.iter().position(|entry| self.is_named(entry, name));
        }
        let found = table.binary_search_by_key(&sort_key(name), |entry| {
            sort_key(&self.text.as_bytes()[table[entry.sorted as usize].name.range()])
        });
        Some(table[found.ok()?].sorted as usize)
    }

    #[inline]
    pub(crate) fn find(&self, table: Span, name: impl AsRef<[u8]>) -> Option<&Entry> {
        let table = self.table(table);
        table.get(self.position(table, name.as_ref())?)
    }
}

/// For two names of one length. Most are short enough that their ends cover them, which saves a call.
#[inline(always)]
fn is_same(left: &[u8], right: &[u8]) -> bool {
    fn ends<const N: usize>(name: &[u8]) -> (Option<&[u8; N]>, Option<&[u8; N]>) {
        (name.first_chunk(), name.last_chunk())
    }
    match left.len() {
        2..4 => ends::<2>(left) == ends::<2>(right),
        4..=8 => ends::<4>(left) == ends::<4>(right),
        9..=16 => ends::<8>(left) == ends::<8>(right),
        _ => left == right,
    }
}

/// Length comes first, as it settles most comparisons without reading the text.
#[inline]
pub(crate) fn sort_key(name: &[u8]) -> (usize, &[u8]) {
    (name.len(), name)
}

/// All that a plan is written with in generated code.
pub mod written {
    pub use Option::{None, Some};

    use super::{Entry, Id, Members, Node, Role, Rule, Types};
    pub use super::{Format::*, Number::*, Pattern, Plan, Role::*, Rule::*, Span, Tag};

    /// A [`Node`], written short.
    pub const fn node(types: Types, start: u32, length: u32) -> Node {
        Node {
            types,
            rules: Span(start, length),
        }
    }

    /// An [`Entry`], written short.
    pub const fn entry(start: u32, length: u32, schema: Id, role: Role, sorted: u32) -> Entry {
        Entry {
            name: Span(start, length),
            schema,
            role,
            sorted,
        }
    }

    /// A [`Rule::Object`], written short.
    pub const fn object(
        named: Span,
        required: u32,
        patterned: Span,
        additional: Option<Id>,
    ) -> Rule {
        Rule::Object(Members {
            named,
            required,
            patterned,
            additional,
        })
    }
}
