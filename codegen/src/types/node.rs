//! One subschema, in its document.

use std::collections::HashSet;
use std::rc::Rc;

use serde_json::Value;

use super::document::Document;
use super::kinds::Kinds;
use crate::pointer;

/// How many references deep the kinds of a value are looked for.
const MAX_DEPTH: usize = 128;

/// The keywords, `type` aside, that can make a Rust type differ.
const SHAPING: [&str; 10] = [
    "properties",
    "required",
    "additionalProperties",
    "patternProperties",
    "items",
    "prefixItems",
    "enum",
    "const",
    "anyOf",
    "oneOf",
];

/// Equal for the same subschema, also in another document's copy of a definition.
pub type Key = (usize, Rc<str>);

#[derive(Clone)]
pub struct Node<'a> {
    pub(super) document: &'a Document<'a>,
    pub(super) pointer: Rc<str>,
    pub(super) value: &'a Value,
}

#[derive(Clone, Copy)]
pub struct Allowed {
    pub kinds: Kinds,
    /// The kinds that the author had in mind: `properties` with no `type` suggests an object.
    pub suggested: Kinds,
}

impl Allowed {
    pub const ALL: Self = Self {
        kinds: Kinds::ALL,
        suggested: Kinds::ALL,
    };

    pub fn and(self, other: Self) -> Self {
        Self {
            kinds: self.kinds & other.kinds,
            suggested: self.suggested & other.suggested,
        }
    }
}

impl<'a> Node<'a> {
    pub fn key(&self) -> Key {
        self.document.key(&self.pointer)
    }

    /// A keyword's value, if it applies. In draft-07 none applies beside `$ref`.
    pub fn get(&self, keyword: &str) -> Option<&'a Value> {
        let is_hidden = self.document.is_draft_7
            && (keyword == "prefixItems" || self.value.get("$ref").is_some());
        self.value.get(keyword).filter(|_| !is_hidden)
    }

    fn below(&self, segment: impl ToString, value: &'a Value) -> Self {
        Self {
            document: self.document,
            pointer: pointer::child(&self.pointer, segment).into(),
            value,
        }
    }

    pub fn child(&self, keyword: &str) -> Option<Self> {
        Some(self.below(keyword, self.get(keyword)?))
    }

    /// The schemas in the array under a keyword.
    pub fn list(&self, keyword: &str) -> Vec<Self> {
        let Some(holder) = self.child(keyword) else {
            return Vec::new();
        };
        let items = holder.value.as_array().into_iter().flatten().enumerate();
        items
            .map(|(index, item)| holder.below(index, item))
            .collect()
    }

    /// The schemas in the object under a keyword.
    pub fn members(&self, keyword: &str) -> Vec<(&'a str, Self)> {
        let Some(held) = self
            .value
            .get(keyword)
            .filter(|_| keyword.starts_with(['$', 'd']) || self.get(keyword).is_some())
        else {
            return Vec::new();
        };
        let holder = self.below(keyword, held);
        let members = held.as_object().into_iter().flatten();
        members
            .map(|(name, schema)| (name.as_str(), holder.below(name, schema)))
            .collect()
    }

    pub fn property(&self, name: &str) -> Option<Self> {
        let properties = self.child("properties")?;
        Some(properties.below(name, properties.value.get(name)?))
    }

    /// The values that `const` or `enum` lists.
    pub fn values(&self) -> Option<&'a [Value]> {
        let listed = || self.get("enum")?.as_array().map(Vec::as_slice);
        self.get("const").map(std::slice::from_ref).or_else(listed)
    }

    pub fn target(&self) -> Option<Self> {
        let pointer = self
            .document
            .references
            .resolve(&self.pointer, self.value["$ref"].as_str()?)?;
        let value = self.document.schema.pointer(&pointer)?;
        Some(Self {
            document: self.document,
            pointer: pointer.into(),
            value,
        })
    }

    /// The schemas that apply to the same value as this one.
    pub fn conjuncts(&self) -> Vec<Self> {
        self.target()
            .into_iter()
            .chain(self.list("allOf"))
            .collect()
    }

    /// The schemas that apply to the same value in some cases, but for the branches of unions.
    pub fn conditionals(&self) -> Vec<Self> {
        let branches = ["if", "then", "else"]
            .into_iter()
            .filter_map(|keyword| self.child(keyword));
        let dependent = ["dependentSchemas", "dependencies"]
            .into_iter()
            .flat_map(|keyword| self.members(keyword));
        branches
            .chain(dependent.map(|(_, schema)| schema))
            .collect()
    }

    /// The name of the `$defs` entry that this is.
    pub fn definition_name(&self) -> Option<String> {
        let Some((holder, _)) = self.pointer.rsplit_once('/') else {
            return self.document.root_name.map(str::to_owned);
        };
        let holder = holder
            .strip_suffix("/$defs")
            .or_else(|| holder.strip_suffix("/definitions"))?;
        pointer::segments(&self.pointer)
            .last()
            .filter(|_| !holder.ends_with("/properties"))
    }

    pub fn has_shape(&self) -> bool {
        SHAPING.iter().any(|keyword| self.get(keyword).is_some())
    }

    pub fn allowed(&self) -> Allowed {
        self.allowed_within(MAX_DEPTH)
    }

    fn allowed_within(&self, depth: usize) -> Allowed {
        let known = self
            .document
            .allowed
            .borrow()
            .get(&std::ptr::from_ref(self.value))
            .copied();
        if known.is_some() || depth == 0 {
            return known.unwrap_or(Allowed::ALL);
        }
        let mut allowed = self.own_allowed();
        for conjunct in self.conjuncts() {
            allowed = allowed.and(conjunct.allowed_within(depth - 1));
        }
        for keyword in ["anyOf", "oneOf"]
            .into_iter()
            .filter(|keyword| self.get(keyword).is_some())
        {
            let branches: Vec<_> = self
                .list(keyword)
                .iter()
                .map(|branch| branch.allowed_within(depth - 1))
                .collect();
            allowed = allowed.and(Allowed {
                kinds: branches.iter().map(|branch| branch.kinds).collect(),
                suggested: branches.iter().map(|branch| branch.suggested).collect(),
            });
        }
        self.document
            .allowed
            .borrow_mut()
            .insert(self.value, allowed);
        allowed
    }

    fn own_allowed(&self) -> Allowed {
        let accepts_all = |schema: &Value| {
            *schema == true || schema.as_object().is_some_and(|schema| schema.is_empty())
        };
        let mut kinds = self.get("type").map_or(Kinds::ALL, Kinds::of_type);
        if *self.value == false || self.get("not").is_some_and(accepts_all) {
            kinds = Kinds::NONE;
        }
        if let Some(values) = self.values() {
            kinds = kinds & values.iter().map(Kinds::of_value).collect();
        }
        let hints = [
            ("properties", Kinds::OBJECT),
            ("items", Kinds::ARRAY),
            ("prefixItems", Kinds::ARRAY),
        ];
        let hinted: Kinds = hints
            .into_iter()
            .filter(|hint| self.get(hint.0).is_some())
            .map(|hint| hint.1)
            .collect();
        Allowed {
            kinds,
            suggested: if kinds == Kinds::ALL && hinted != Kinds::NONE {
                hinted
            } else {
                kinds
            },
        }
    }
}

/// `nodes` and all that `next` leads to from them, each once. What a schema extends comes after it.
pub fn closure<'a>(nodes: &[Node<'a>], next: impl Fn(&Node<'a>) -> Vec<Node<'a>>) -> Vec<Node<'a>> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut waiting: Vec<_> = nodes.iter().rev().cloned().collect();
    while let Some(node) = waiting.pop() {
        if seen.insert(std::ptr::from_ref(node.value)) {
            waiting.extend(next(&node).into_iter().rev());
            found.push(node);
        }
    }
    found
}
