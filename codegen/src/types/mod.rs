//! From schemas to Rust types.
//!
//! `schemas → views → shapes → typify`. The schemas that are advertised and enforced never change.

mod arrays;
mod defaults;
mod document;
mod keep;
mod kinds;
mod node;
mod objects;
mod scalars;
mod shape;
mod simplify;
mod typify;
mod unions;
mod variants;
mod view;

use std::collections::BTreeMap;

use mcpwright_contract::schema::walk::for_each_subschema;
use proc_macro2::TokenStream;
use serde_json::Value;

pub use self::defaults::is_empty_value;
use self::document::Document;
pub use self::kinds::Kinds;
use self::node::Node;
pub use self::shape::{
    Body, Choice, Condition, Declaration, Field, Part, Presence, Record, Shape, Test, Variant,
};
use self::simplify::{Hint, Simplifier};
use self::view::View;
use crate::diagnostic::Diagnostic;
use crate::names::{self, Scope};

/// How many views each subschema may cause.
const BUDGET_PER_SUBSCHEMA: usize = 64;

/// The user's own types, as Rust paths.
#[derive(Clone, Debug, Default)]
pub struct Replacements {
    pub types: BTreeMap<String, String>,
    pub formats: BTreeMap<String, String>,
}

/// A schema that needs a type.
pub struct Root {
    pub schema: Value,
    /// Its pointer in what was loaded.
    pub at: String,
    /// The type's name, already claimed.
    pub name: String,
    /// What the names of the types inside it begin with.
    pub stem: String,
    pub doc: Option<String>,
    /// The name of the shared definition that it is a copy of.
    pub shared_name: Option<String>,
    /// Whether it is a file of its own, where every definition gets a type, used or not.
    pub is_library: bool,
}

pub struct Warning {
    pub document: usize,
    pub pointer: String,
    pub message: String,
    /// Whether a part is a `Value` though its schema gave it a shape.
    pub is_fallback: bool,
}

pub struct Types {
    pub declarations: Vec<Declaration>,
    /// For each declaration, the Rust types of [`Body::members`].
    pub members: Vec<Vec<TokenStream>>,
    pub warnings: Vec<Warning>,
}

pub fn derive(
    roots: &[Root],
    names: Scope,
    replacements: &Replacements,
) -> Result<Types, Box<Diagnostic>> {
    let documents = Document::all(roots);
    let mut simplifier = Simplifier::new(names, replacements);
    for (root, document) in roots.iter().zip(&documents) {
        simplifier.add_root(root, &document.root());
    }
    simplifier.warn_of_null_defaults();
    let Simplifier {
        mut declarations,
        obligations,
        warnings,
        used_replacements,
        ..
    } = simplifier;
    let mut replaced = replacements.types.keys().chain(replacements.formats.keys());
    if let Some(unused) = replaced.find(|replaced| !used_replacements.contains(*replaced)) {
        return Err(Diagnostic::error(format!(
            "the contract has no type or format `{unused}` to replace"
        ))
        .into());
    }
    keep::meet_obligations(&mut declarations, obligations);
    defaults::drop_unbuildable(&mut declarations);
    let members = typify::member_types(&declarations).map_err(|error| {
        Diagnostic::error(format!("typify could not choose the Rust types: {error}"))
    })?;
    Ok(Types {
        declarations,
        members,
        warnings,
    })
}

impl<'a> Simplifier<'a> {
    fn add_root(&mut self, root: &Root, node: &Node<'a>) {
        self.owner.clone_from(&root.stem);
        self.budget = BUDGET_PER_SUBSCHEMA * count_subschemas(&root.schema);
        let view = View::new(std::slice::from_ref(node));
        if !root.is_library || view.suggested != Kinds::ALL {
            let hint = Hint {
                name: root.name.clone(),
                stem: root.stem.clone(),
                is_root: true,
            };
            let id = self.name_shape(
                view,
                node,
                &hint,
                if root.is_library {
                    Body::Newtype
                } else {
                    Body::Alias
                },
            );
            let declared = &mut self.declarations[id];
            declared.doc = root.doc.clone().or(declared.doc.take());
            declared.part = view::part(std::slice::from_ref(node));
        }
        let definitions = ["$defs", "definitions"]
            .into_iter()
            .flat_map(|keyword| node.members(keyword));
        for (name, definition) in definitions.filter(|_| root.is_library) {
            let hint = Hint::new(names::type_name(name));
            self.name_shape(
                View::new(std::slice::from_ref(&definition)),
                &definition,
                &hint,
                Body::Alias,
            );
        }
        self.finish_jobs();
    }

    /// The declaration that `node` has under its own name, made with `wrap` if need be.
    fn name_shape(
        &mut self,
        view: View<'a>,
        node: &Node<'a>,
        hint: &Hint,
        wrap: fn(Shape) -> Body,
    ) -> usize {
        let is_own_definition = view.definition == node.definition_name();
        // A nullable root is an `Option` of some type, which needs another name.
        let inner = if hint.is_root && view.kinds.meets(Kinds::NULL) && view.kinds != Kinds::ALL {
            hint.inner("value")
        } else {
            hint.clone()
        };
        let shape = self.shape(view, &inner);
        let is_named_so = |id: &usize| {
            let declared = &self.declarations[*id];
            declared.name == hint.name
                || !hint.is_root && is_own_definition && declared.part.pointers == [&*node.pointer]
        };
        if let Some(id) = shape.named().into_iter().find(is_named_so) {
            return id;
        }
        let name = match hint.is_root {
            true => hint.name.clone(),
            false => self
                .names
                .claim(&[hint.name.clone(), format!("{}{}", self.owner, hint.name)]),
        };
        let doc = node.value["description"].as_str().map(str::to_owned);
        self.declarations.push(Declaration {
            name,
            doc,
            part: view::part(std::slice::from_ref(node)),
            body: wrap(shape),
        });
        self.declarations.len() - 1
    }
}

fn count_subschemas(schema: &Value) -> usize {
    let mut count = 1;
    for_each_subschema(schema, |_, child| count += count_subschemas(child));
    count
}
