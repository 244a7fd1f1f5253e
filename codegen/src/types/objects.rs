//! Structs and maps.

use std::collections::HashSet;

use mcpwright_contract::schema::Validator;
use serde_json::Value;

use super::kinds::Kinds;
use super::node::Node;
use super::shape::{Field, Presence, Record, Shape};
use super::simplify::{Hint, Job, Simplifier};
use super::view::{self, View};
use crate::names::{self, Scope};

impl<'a> Simplifier<'a> {
    pub(super) fn object(&mut self, view: View<'a>, hint: &Hint) -> Shape {
        let takes_no_arguments = hint.is_root && view.annotation("properties").is_some();
        if view.property_names().is_empty() && !is_closed(&view) && !takes_no_arguments {
            let values = self.other_values(&view, &hint.inner("value"));
            return Shape::Map(values.unwrap_or(Shape::Any).into());
        }
        self.defer(&view, hint, Job::Struct(view.clone()))
    }

    /// `tag` is a property that the enum around the record stands for.
    pub(super) fn record(&mut self, view: &View<'a>, hint: &Hint, tag: Option<&str>) -> Record {
        let mut properties: Vec<_> = view
            .property_names()
            .into_iter()
            .map(|key| (key, view.property(key)))
            .collect();
        properties.retain(|(key, nodes)| {
            Some(*key) != tag && nodes.iter().all(|node| node.allowed().kinds != Kinds::NONE)
        });
        let keys: Vec<_> = properties.iter().map(|(key, _)| *key).collect();
        let names = Scope::default().claim_all(&keys, names::field_candidates);
        let required: HashSet<_> = view.required().collect();
        let mut fields = Vec::new();
        for ((key, nodes), name) in properties.into_iter().zip(names) {
            let hint = inherited(view, key, &nodes)
                .as_ref()
                .unwrap_or(hint)
                .inner(&name);
            let property = (!nodes.is_empty()).then(|| View::new(&nodes));
            let default = property
                .as_ref()
                .and_then(|property| self.valid_default(property, &nodes));
            fields.push(Field {
                name,
                key: key.to_owned(),
                doc: property
                    .as_ref()
                    .and_then(|property| property.text("description")),
                shape: property.map_or(Shape::Any, |property| self.shape(property, &hint)),
                presence: match default {
                    _ if required.contains(key) => Presence::Required,
                    Some(default) => Presence::Default(default.clone()),
                    None => Presence::Optional,
                },
            });
        }
        Record {
            fields,
            extra: self.other_values(view, &hint.inner("extra")),
            is_closed: is_closed(view),
        }
    }

    /// Some servers write `null` as the default of every optional property, so these get one warning.
    pub(super) fn warn_of_null_defaults(&mut self) {
        let Some(first) = self.null_defaults.first().cloned() else {
            return;
        };
        let mut message =
            "this default breaks its own schema, so it is not applied: `null` is not allowed"
                .to_owned();
        if let others @ 1.. = self.null_defaults.len() - 1 {
            message += &format!(" (and likewise for {others} more)");
        }
        self.warn(&first, "/default", message, false);
    }

    fn valid_default(&mut self, property: &View<'a>, nodes: &[Node<'a>]) -> Option<&'a Value> {
        let (holder, default) = property.annotation("default")?;
        let validator =
            Validator::for_parts(holder.document.schema, &view::part(nodes).pointers).ok()?;
        match validator.check_value(default) {
            Ok(()) => return Some(default),

            Err(_) if default.is_null() => self.null_defaults.push(holder.clone()),
            Err(faults) => {
                let reason = faults
                    .iter()
                    .next()
                    .map(ToString::to_string)
                    .unwrap_or_default();
                let message =
                    format!("this default breaks its own schema, so it is not applied: {reason}");
                self.warn(holder, "/default", message, false);
            }
        }
        None
    }

    /// The shape of the keys beyond `properties`, if the schema speaks of any.
    fn other_values(&mut self, view: &View<'a>, hint: &Hint) -> Option<Shape> {
        if is_closed(view) {
            return None;
        }
        let children = |keyword| {
            view.atoms
                .iter()
                .filter_map(move |atom| atom.child(keyword))
        };
        let patterned: Vec<_> = view
            .atoms
            .iter()
            .flat_map(|atom| atom.members("patternProperties"))
            .collect();
        let additional: Vec<_> = children("additionalProperties").collect();
        let Some((_, first)) = patterned.first() else {
            let is_declared = !additional.is_empty()
                || children("unevaluatedProperties").any(|other| *other.value != false);
            return is_declared.then(|| self.shape_of(&additional, hint));
        };
        let is_uniform = patterned
            .iter()
            .all(|(_, schema)| schema.value == first.value)
            && additional
                .iter()
                .any(|other| *other.value == false || other.value == first.value);
        Some(match is_uniform {
            true => self.shape_of(std::slice::from_ref(first), hint),
            false => self.fall_back(view.subject(), "the type of a value depends on its key"),
        })
    }
}

fn is_closed(view: &View<'_>) -> bool {
    let closes = |atom: &Node<'_>| {
        atom.get("additionalProperties")
            .is_some_and(|other| *other == false)
            && atom.get("patternProperties").is_none()
    };
    view.atoms.iter().any(closes)
}

/// A property that comes whole from a definition is named after that, whoever extends it.
fn inherited(view: &View<'_>, key: &str, nodes: &[Node<'_>]) -> Option<Hint> {
    let owner = view
        .atoms
        .iter()
        .find(|atom| atom.property(key).is_some())?
        .definition_name()?;
    (nodes.len() == 1 && view.definition.as_ref() != Some(&owner))
        .then(|| Hint::new(view.subject().document.type_name(&owner)))
}
