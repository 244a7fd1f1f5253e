//! From a view of some schemas to its shape, and the declarations that it needs.

use std::collections::{HashMap, HashSet, VecDeque};

use super::kinds::Kinds;
use super::node::Node;
use super::shape::{Body, Declaration, Id, Shape};
use super::unions::Alternative;
use super::view::{View, ViewKey};
use super::{Replacements, Warning};
use crate::names::{self, Scope};
use crate::pointer;

/// Lists and maps that are nested deeper than this, through references, are left untyped.
const MAX_DEPTH: usize = 32;

/// What to call a type, should one be needed.
#[derive(Clone)]
pub struct Hint {
    pub name: String,
    /// What the names of the types inside it begin with.
    pub stem: String,
    /// A root's name is claimed beforehand, and it is a struct even with no properties.
    pub is_root: bool,
}

impl Hint {
    pub fn new(name: String) -> Self {
        Self {
            stem: name.clone(),
            name,
            is_root: false,
        }
    }

    pub fn inner(&self, text: &str) -> Self {
        Self::new(format!("{}{}", self.stem, names::words(text)))
    }

    pub fn item(&self) -> Self {
        Self::new(names::singular(&self.name))
    }
}

/// A declaration whose body is still to be made. Deferring it is what ends recursion.
pub(super) enum Job<'a> {
    Struct(View<'a>),
    Union(Vec<Alternative<'a>>, Option<Kinds>),
}

pub(super) struct Simplifier<'a> {
    pub declarations: Vec<Declaration>,
    pub names: Scope,
    pub warnings: Vec<Warning>,
    pub null_defaults: Vec<Node<'a>>,
    pub replacements: &'a Replacements,
    pub used_replacements: HashSet<String>,
    /// Shapes that must not drop what a schema declares, though it had no say in them.
    pub obligations: Vec<(Shape, Node<'a>)>,
    /// What stands before the name of a definition when that name is taken.
    pub owner: String,
    /// How many more views may be simplified. Combinations of schemas can be exponentially many.
    pub budget: usize,
    shapes: HashMap<ViewKey, Shape>,
    /// The lists and maps that are being made, and the newtype of one that holds itself.
    open: HashMap<ViewKey, Option<Id>>,
    jobs: VecDeque<(Id, Hint, Job<'a>)>,
}

impl<'a> Simplifier<'a> {
    pub fn new(names: Scope, replacements: &'a Replacements) -> Self {
        Self {
            declarations: Vec::new(),
            names,
            warnings: Vec::new(),
            null_defaults: Vec::new(),
            replacements,
            used_replacements: HashSet::new(),
            obligations: Vec::new(),
            owner: String::new(),
            budget: 0,
            shapes: HashMap::new(),
            open: HashMap::new(),
            jobs: VecDeque::new(),
        }
    }

    pub fn shape_of(&mut self, nodes: &[Node<'a>], hint: &Hint) -> Shape {
        if nodes.is_empty() {
            Shape::Any
        } else {
            self.shape(View::new(nodes), hint)
        }
    }

    pub fn shape(&mut self, view: View<'a>, hint: &Hint) -> Shape {
        if view.kinds.meets(Kinds::NULL) && view.kinds != Kinds::NULL && view.kinds != Kinds::ALL {
            return match self.shape(view.within(Kinds::ALL - Kinds::NULL), hint) {
                Shape::Any => Shape::Any,
                shape => Shape::Nullable(shape.into()),
            };
        }
        let defined = view
            .definition
            .as_deref()
            .map(|name| Hint::new(view.subject().document.type_name(name)));
        let defined = defined.or_else(|| view.is_referred.then(|| self.hint_at(view.subject())));
        let hint = defined.as_ref().unwrap_or(hint);
        if let Some(custom) = self.replacement(&view, hint) {
            return custom;
        }
        // A bound beside a reference narrows a number, so the key of the target would not do.
        if view.kinds.is_scalar() && !view.kinds.meets(Kinds::STRING) && !view.kinds.is_mixed() {
            return self.simplify(view, hint);
        }
        let key = view.key();
        if let Some(shape) = self.shapes.get(&key) {
            return shape.clone();
        }
        if let Some(newtype) = self.open.get(&key).copied() {
            let id =
                newtype.unwrap_or_else(|| self.declare(&view, hint, Body::Newtype(Shape::Any)));
            self.open.insert(key, Some(id));
            return Shape::Named(id);
        }
        if self.open.len() > MAX_DEPTH || !self.spend() {
            return self.fall_back(view.subject(), "it is too intricate");
        }
        self.open.insert(key.clone(), None);
        let mut shape = self.simplify(view, hint);
        if let Some(Some(newtype)) = self.open.remove(&key) {
            self.declarations[newtype].body = Body::Newtype(shape);
            shape = Shape::Named(newtype);
        }
        self.shapes.insert(key, shape.clone());
        shape
    }

    /// A subschema that others refer to is named after its own place, whichever is met first.
    fn hint_at(&self, node: &Node<'a>) -> Hint {
        let (mut hint, mut segments) = (
            Hint::new(self.owner.clone()),
            pointer::segments(&node.pointer),
        );
        while let Some(keyword) = segments.next() {
            hint = match keyword.as_str() {
                "$defs" | "definitions" => Hint::new(
                    node.document
                        .type_name(&segments.next().unwrap_or_default()),
                ),
                "properties" => hint.inner(&segments.next().unwrap_or_default()),
                "additionalProperties" => hint.inner("value"),
                "items" => hint.item(),
                _ => hint,
            };
        }
        hint
    }

    pub fn spend(&mut self) -> bool {
        self.budget = self.budget.saturating_sub(1);
        self.budget > 0
    }

    fn simplify(&mut self, mut view: View<'a>, hint: &Hint) -> Shape {
        if view.kinds == Kinds::ALL {
            return self.untyped(view, hint);
        }
        if let Some(shape) = self.union(&mut view, hint) {
            return shape;
        }
        let possible = view.possible();
        let shape = match view.kinds {
            Kinds::OBJECT => self.object(view, hint),
            Kinds::ARRAY => self.array(&view, hint),
            Kinds::NONE => Shape::Any,
            _ => self.scalar(&view, std::slice::from_ref(&view), hint),
        };
        self.obligations
            .extend(possible.into_iter().map(|node| (shape.clone(), node)));
        shape
    }

    /// The user's own type for this name or format.
    fn replacement(&mut self, view: &View<'a>, hint: &Hint) -> Option<Shape> {
        let format = view
            .text("format")
            .filter(|_| view.kinds.is_scalar() && !view.kinds.is_mixed());
        let by_format = || self.replacements.formats.get_key_value(format.as_ref()?);
        let types = &self.replacements.types;
        let by_definition = || types.get_key_value(&names::type_name(view.definition.as_ref()?));
        let (replaced, path) = types
            .get_key_value(&hint.name)
            .or_else(by_definition)
            .or_else(by_format)?;
        self.used_replacements.insert(replaced.clone());
        let is_same =
            |declared: &Declaration| matches!(&declared.body, Body::Custom(other) if other == path);
        let id = self
            .declarations
            .iter()
            .position(is_same)
            .unwrap_or_else(|| {
                let body = Body::Custom(path.clone());
                self.declarations.push(Declaration {
                    name: path.clone(),
                    doc: None,
                    part: view.part(),
                    body,
                });
                self.declarations.len() - 1
            });
        Some(Shape::Named(id))
    }

    pub fn declare(&mut self, view: &View<'a>, hint: &Hint, body: Body) -> Id {
        let wanted = hint.name.clone();
        let name = match (hint.is_root && view.definition.is_none(), &view.definition) {
            (true, _) => wanted,
            (_, Some(_)) if !wanted.starts_with(&self.owner) => self
                .names
                .claim(&[wanted, format!("{}{}", self.owner, hint.name)]),
            _ => self.names.claim(&[wanted, format!("{}Value", hint.name)]),
        };
        self.declarations.push(Declaration {
            name,
            doc: view.own_description(),
            part: view.part(),
            body,
        });
        self.declarations.len() - 1
    }

    pub fn defer(&mut self, view: &View<'a>, hint: &Hint, job: Job<'a>) -> Shape {
        let id = self.declare(view, hint, Body::Alias(Shape::Any));
        let hint = if hint.is_root {
            hint.clone()
        } else {
            Hint::new(self.declarations[id].name.clone())
        };
        self.jobs.push_back((id, hint, job));
        Shape::Named(id)
    }

    pub fn finish_jobs(&mut self) {
        while let Some((id, hint, job)) = self.jobs.pop_front() {
            self.declarations[id].body = match job {
                Job::Struct(view) => Body::Struct(self.record(&view, &hint, None)),
                Job::Union(alternatives, typed) => self.union_body(id, alternatives, typed, &hint),
            };
        }
    }

    pub fn warn(&mut self, node: &Node<'a>, suffix: &str, message: String, is_fallback: bool) {
        let (document, pointer) = (node.document.index, format!("{}{suffix}", node.pointer));
        self.warnings.push(Warning {
            document,
            pointer,
            message,
            is_fallback,
        });
    }

    pub fn fall_back(&mut self, node: &Node<'a>, reason: &str) -> Shape {
        self.warn(
            node,
            "",
            format!("this part is typed as `Value`, as {reason}; it is still validated"),
            true,
        );
        Shape::Any
    }
}
