//! Gives each root, and each definition of a library, a type of its own name.

use mcpwright_contract::schema::walk::for_each_subschema;
use serde_json::Value;

use super::Root;
use super::kinds::Kinds;
use super::node::Node;
use super::shape::{Body, Declaration, Shape};
use super::simplify::{Hint, Simplifier};
use super::view::{self, View};
use crate::names;

/// How many views each subschema may cause.
const BUDGET_PER_SUBSCHEMA: usize = 64;

impl<'a> Simplifier<'a> {
    pub(super) fn add_root(&mut self, root: &Root, node: &Node<'a>) {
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
