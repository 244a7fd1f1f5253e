//! All the subschemas that apply to one value, seen as one.

use std::collections::HashSet;

use serde_json::Value;

use super::kinds::Kinds;
use super::node::{Allowed, Key, Node, closure};
use super::shape::Part;

/// An `anyOf` or a `oneOf`.
#[derive(Clone)]
pub struct Union<'a> {
    holder: Node<'a>,
    keyword: &'static str,
}

impl<'a> Union<'a> {
    pub fn branches(&self) -> Vec<Node<'a>> {
        self.holder.list(self.keyword)
    }

    pub fn may_overlap(&self) -> bool {
        self.keyword == "anyOf"
    }

    fn key(&self) -> (Key, &'static str) {
        (self.holder.key(), self.keyword)
    }
}

/// Views with equal keys have the same Rust type.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ViewKey(Vec<Key>, Vec<(Key, &'static str)>, Kinds);

#[derive(Clone)]
pub struct View<'a> {
    /// What the type stands for: the schemas given, less any that only point to another.
    subjects: Vec<Node<'a>>,
    /// The schemas given, and all that their `$ref` and `allOf` add.
    pub atoms: Vec<Node<'a>>,
    pub kinds: Kinds,
    pub suggested: Kinds,
    /// The `$defs` entry that this is.
    pub definition: Option<String>,
    /// Whether a reference led here.
    pub is_referred: bool,
    /// Unions that are already split, or left to the validator.
    settled: Vec<(Key, &'static str)>,
    /// Branches of the unions that are left to the validator.
    unsplit: Vec<Node<'a>>,
}

impl<'a> View<'a> {
    /// `nodes` has at least one.
    pub fn new(nodes: &[Node<'a>]) -> Self {
        let Allowed { kinds, suggested } = nodes
            .iter()
            .map(Node::allowed)
            .fold(Allowed::ALL, Allowed::and);
        let mut subjects = weightiest(nodes.to_vec());
        let mut seen = HashSet::new();
        while let [only] = subjects.as_slice()
            && !only.has_shape()
            && only.conditionals().is_empty()
            && seen.insert(only.key())
            && let [inner] = weightiest(only.conjuncts()).as_slice()
            && (only.target().is_some()
                || closure(std::slice::from_ref(inner), Node::conjuncts)
                    .iter()
                    .any(Node::has_shape))
        {
            subjects = vec![inner.clone()];
        }
        Self {
            definition: subjects[0]
                .definition_name()
                .filter(|_| subjects.len() == 1),
            is_referred: !seen.is_empty() && !subjects[0].pointer.starts_with(&*nodes[0].pointer),
            subjects,
            atoms: closure(nodes, Node::conjuncts),
            kinds,
            suggested,
            settled: Vec::new(),
            unsplit: Vec::new(),
        }
    }

    pub fn within(mut self, kinds: Kinds) -> Self {
        self.kinds = self.kinds & kinds;
        self
    }

    pub fn key(&self) -> ViewKey {
        ViewKey(
            self.subjects.iter().map(Node::key).collect(),
            self.settled.clone(),
            self.kinds,
        )
    }

    pub fn subject(&self) -> &Node<'a> {
        &self.subjects[0]
    }

    pub fn part(&self) -> Part {
        part(&self.subjects)
    }

    /// An annotation, from the nearest schema that has it.
    pub fn annotation(&self, keyword: &str) -> Option<(&Node<'a>, &'a Value)> {
        self.atoms
            .iter()
            .find_map(|atom| Some((atom, atom.value.get(keyword)?)))
    }

    pub fn text(&self, keyword: &str) -> Option<String> {
        Some(self.annotation(keyword)?.1.as_str()?.to_owned())
    }

    /// The description of the type itself, rather than of one use of it.
    pub fn own_description(&self) -> Option<String> {
        let own = self
            .subjects
            .iter()
            .rev()
            .find_map(|subject| subject.value["description"].as_str());
        own.map(str::to_owned)
    }

    /// The strings that the value is one of, if they are listed.
    pub fn strings(&self) -> Option<Vec<&'a str>> {
        let mut lists = self.atoms.iter().filter_map(Node::values);
        let mut strings: Vec<_> = lists.next()?.iter().filter_map(Value::as_str).collect();
        for list in lists {
            let listed: HashSet<_> = list.iter().filter_map(Value::as_str).collect();
            strings.retain(|string| listed.contains(string));
        }
        Some(strings)
    }

    /// The declared properties, then any that are only required. What a schema extends comes first.
    pub fn property_names(&self) -> Vec<&'a str> {
        let (extending, plain): (Vec<_>, Vec<_>) = self
            .atoms
            .iter()
            .partition(|atom| !atom.conjuncts().is_empty());
        let declared = plain.into_iter().chain(extending.into_iter().rev());
        let declared = declared
            .filter_map(|atom| atom.get("properties")?.as_object())
            .flatten();
        let mut seen = HashSet::new();
        declared
            .map(|(name, _)| name.as_str())
            .chain(self.required())
            .filter(|name| seen.insert(*name))
            .collect()
    }

    pub fn required(&self) -> impl Iterator<Item = &'a str> {
        let lists = self
            .atoms
            .iter()
            .filter_map(|atom| atom.get("required")?.as_array());
        lists.flatten().filter_map(Value::as_str)
    }

    /// The schemas that are sure to apply to a property.
    pub fn property(&self, name: &str) -> Vec<Node<'a>> {
        let other = |atom: &Node<'a>| {
            let applies = atom.get("patternProperties").is_none();
            atom.child("additionalProperties")
                .filter(|schema| applies && *schema.value != true)
        };
        self.atoms
            .iter()
            .filter_map(|atom| atom.property(name).or_else(|| other(atom)))
            .collect()
    }

    /// The unions that are not yet split.
    pub fn unions(&self) -> Vec<Union<'a>> {
        let all = self.atoms.iter().flat_map(|atom| {
            let held = ["oneOf", "anyOf"]
                .into_iter()
                .filter(|keyword| atom.get(keyword).is_some());
            held.map(|keyword| Union {
                holder: atom.clone(),
                keyword,
            })
        });
        all.filter(|union| !self.settled.contains(&union.key()))
            .collect()
    }

    /// Leaves a union to the validator.
    pub fn ignore(&mut self, union: &Union<'a>) {
        self.settled.push(union.key());
        self.unsplit.extend(union.branches());
    }

    /// The schemas that apply to some of the values only, and have no say in the type.
    pub fn possible(&self) -> Vec<Node<'a>> {
        self.atoms
            .iter()
            .flat_map(Node::conditionals)
            .chain(self.unsplit.iter().cloned())
            .collect()
    }

    /// This view, for the values that take one branch. Its other unions are left to the
    /// validator, since splitting them too would multiply the variants.
    pub fn branch(&self, union: &Union<'a>, branch: &Node<'a>) -> Self {
        let mut view = Self::new(std::slice::from_ref(branch)).within(self.kinds);
        let mut outer = self.clone();
        outer.settled.push(union.key());
        for other in outer.unions() {
            outer.ignore(&other);
        }
        let says_more = |atom: &Node<'_>| {
            let shaping = [
                "properties",
                "required",
                "patternProperties",
                "items",
                "prefixItems",
                "enum",
                "const",
            ];
            shaping.iter().any(|keyword| atom.get(keyword).is_some())
                || atom
                    .get("additionalProperties")
                    .is_some_and(|other| *other != true)
        };
        if outer.atoms.iter().any(says_more) || !outer.possible().is_empty() {
            (view.definition, view.is_referred) = (None, false);
            outer.subjects.push(branch.clone());
            view.subjects = outer.subjects;
            view.atoms = closure(&[outer.atoms, view.atoms].concat(), |_| Vec::new());
            view.settled = outer.settled;
            view.unsplit = outer.unsplit;
        }
        view
    }
}

/// Those of `nodes` that give a shape, or if none does, the first.
fn weightiest(mut nodes: Vec<Node<'_>>) -> Vec<Node<'_>> {
    let gives_shape = |node: &Node<'_>| {
        let atoms = closure(std::slice::from_ref(node), Node::conjuncts);
        atoms
            .iter()
            .any(|atom| atom.has_shape() || !atom.conditionals().is_empty())
    };
    if nodes.len() > 1 && nodes.iter().any(gives_shape) {
        nodes.retain(gives_shape);
    } else {
        nodes.truncate(1);
    }
    nodes
}

/// `nodes` has at least one.
pub fn part(nodes: &[Node<'_>]) -> Part {
    Part {
        document: nodes[0].document.index,
        pointers: nodes.iter().map(|node| node.pointer.to_string()).collect(),
    }
}
