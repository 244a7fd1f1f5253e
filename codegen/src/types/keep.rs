//! Keeps values that only a conditional schema, or an overlapping branch, declares.
//!
//! Such a schema has no say in the type. Where it names a property that a struct lacks, the struct
//! gets a map of its other keys.

use std::collections::HashSet;

use super::node::{Node, closure};
use super::shape::{Body, Declaration, Record, Shape};

pub(super) fn meet_obligations<'a>(
    declarations: &mut [Declaration],
    mut waiting: Vec<(Shape, Node<'a>)>,
) {
    let mut seen = HashSet::new();
    while let Some((shape, node)) = waiting.pop() {
        if shape.named().is_empty()
            || matches!(shape, Shape::Named(id) if !seen.insert((id, node.key())))
        {
            continue;
        }
        let atoms = closure(std::slice::from_ref(&node), |node| {
            [
                node.conjuncts(),
                node.conditionals(),
                node.list("anyOf"),
                node.list("oneOf"),
            ]
            .concat()
        });
        let mut require = |shape: &Shape, nodes: Vec<Node<'a>>| {
            waiting.extend(nodes.into_iter().map(|node| (shape.clone(), node)))
        };
        match shape {
            Shape::Nullable(inner) => require(&inner, vec![node]),
            Shape::List(item) => require(&item, items(&atoms)),
            Shape::Tuple(shapes) => shapes.iter().for_each(|item| require(item, items(&atoms))),
            Shape::Map(value) => require(
                &value,
                properties(&atoms)
                    .map(|(_, schema)| schema)
                    .chain(others(&atoms))
                    .collect(),
            ),
            Shape::Named(id) => match &mut declarations[id].body {
                Body::Struct(record) => keep(record, None, &atoms, &mut require),
                Body::Tagged { tag, variants } => {
                    variants
                        .iter_mut()
                        .for_each(|(_, record)| keep(record, Some(tag), &atoms, &mut require));
                }
                body => body
                    .members()
                    .iter()
                    .for_each(|member| require(member, vec![node.clone()])),
            },
            _ => {}
        }
    }
}

fn keep<'a>(
    record: &mut Record,
    tag: Option<&str>,
    atoms: &[Node<'a>],
    require: &mut impl FnMut(&Shape, Vec<Node<'a>>),
) {
    let mut unknown: Vec<_> = others(atoms)
        .filter(|schema| *schema.value != false)
        .collect();
    for (key, schema) in properties(atoms).filter(|(key, _)| Some(*key) != tag) {
        match record.fields.iter().find(|field| field.key == key) {
            Some(field) => require(&field.shape, vec![schema]),
            None => unknown.push(schema),
        }
    }
    if !record.is_closed && !unknown.is_empty() {
        require(record.extra.get_or_insert(Shape::Any), unknown);
    }
}

fn properties<'a>(atoms: &[Node<'a>]) -> impl Iterator<Item = (&'a str, Node<'a>)> {
    atoms.iter().flat_map(|atom| atom.members("properties"))
}

fn others<'a>(atoms: &[Node<'a>]) -> impl Iterator<Item = Node<'a>> {
    let patterned = atoms
        .iter()
        .flat_map(|atom| atom.members("patternProperties"));
    atoms
        .iter()
        .filter_map(|atom| atom.child("additionalProperties"))
        .chain(patterned.map(|(_, schema)| schema))
}

fn items<'a>(atoms: &[Node<'a>]) -> Vec<Node<'a>> {
    let of = |atom: &Node<'a>| {
        let single = ["items", "contains"]
            .into_iter()
            .filter_map(|keyword| atom.child(keyword));
        single
            .chain(atom.list("items"))
            .chain(atom.list("prefixItems"))
            .collect::<Vec<_>>()
    };
    atoms.iter().flat_map(of).collect()
}
