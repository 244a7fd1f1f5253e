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
mod roots;
mod scalars;
mod shape;
mod simplify;
mod typify;
mod unions;
mod variants;
mod view;

use std::collections::{BTreeMap, HashSet};

use proc_macro2::TokenStream;
use serde_json::Value;

pub use self::defaults::is_empty_value;
use self::document::Document;
pub use self::kinds::Kinds;
pub use self::shape::{
    Body, Choice, Condition, Declaration, Field, Part, Presence, Record, Shape, Test, Variant,
};
use self::simplify::Simplifier;
use crate::diagnostic::Diagnostic;
use crate::names::Scope;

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
    /// The pointers of its definitions that are copies of shared ones.
    pub shared_definitions: HashSet<String>,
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
