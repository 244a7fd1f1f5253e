//! A schema to make types for, and which of its definitions it shares with others.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use mcpwright_contract::schema::walk::for_each_subschema;
use serde_json::Value;

use super::Root;
use super::node::{Allowed, Key, Node};
use crate::references::{DROPPED_IN_COPIES, References, declares_draft_7};
use crate::{names, pointer};

pub struct Document<'a> {
    pub(super) index: usize,
    pub(super) schema: &'a Value,
    pub(super) references: References,
    pub(super) is_draft_7: bool,
    /// The definition that the root is a copy of.
    pub(super) root_name: Option<&'a str>,
    /// For a definition, the first document that has the same one.
    homes: HashMap<String, usize>,
    /// What stands before the type's name, for a definition whose name means something else elsewhere.
    prefixes: HashMap<&'a str, &'a str>,
    pub(super) allowed: RefCell<HashMap<*const Value, Allowed>>,
}

impl<'a> Document<'a> {
    pub fn all(roots: &'a [Root]) -> Vec<Self> {
        let new = |(
            index,
            Root {
                schema,
                shared_name,
                ..
            },
        ): (usize, &'a Root)| Self {
            index,
            schema,
            root_name: shared_name
                .as_deref()
                .filter(|name| schema["$defs"].get(name).is_none()),
            references: References::new(schema),
            is_draft_7: declares_draft_7(schema),
            homes: HashMap::new(),
            prefixes: HashMap::new(),
            allowed: RefCell::default(),
        };
        let mut documents: Vec<_> = roots.iter().enumerate().map(new).collect();
        if documents.len() > 1 {
            let mut seen = SeenDefinitions::default();
            for document in &mut documents {
                document.homes = seen.homes(document);
            }
            add_prefixes(&mut documents, roots);
        }
        documents
    }

    pub fn root(&'a self) -> Node<'a> {
        Node {
            document: self,
            pointer: "".into(),
            value: self.schema,
        }
    }

    /// The name that a definition's type should have.
    pub(super) fn type_name(&self, definition: &str) -> String {
        let prefix = self.prefixes.get(definition).unwrap_or(&"");
        format!("{prefix}{}", names::type_name(definition))
    }

    /// The name, the pointer and the schema of each top-level definition.
    fn definitions(&self) -> impl Iterator<Item = (&'a str, String, &'a Value)> + use<'a> {
        let schema = self.schema;
        ["$defs", "definitions"]
            .into_iter()
            .flat_map(move |keyword| {
                let held = schema[keyword].as_object().into_iter().flatten();
                held.map(move |(name, schema)| {
                    (
                        name.as_str(),
                        pointer::child(&format!("/{keyword}"), name),
                        schema,
                    )
                })
            })
    }

    pub(super) fn key(&self, at: &Rc<str>) -> Key {
        let at = match self.root_name.filter(|_| definition_around(at).is_none()) {
            Some(name) => (pointer::child("/$defs", name) + at).into(),
            None => Rc::clone(at),
        };
        let home = definition_around(&at).and_then(|at| self.homes.get(at));
        (home.copied().unwrap_or(self.index), at)
    }
}

/// Where one name has several meanings, only a shared definition keeps it. Any other is named after
/// the first by name of the roots that have it, so that their order does not matter.
fn add_prefixes<'a>(documents: &mut [Document<'a>], roots: &'a [Root]) {
    let mut meanings: HashMap<&str, HashMap<Key, &str>> = HashMap::new();
    for (document, root) in documents.iter().zip(roots) {
        let held = document.definitions().map(|(name, at, _)| {
            let is_shared = root.shared_definitions.contains(&at);
            (name, at, if is_shared { "" } else { &*root.stem })
        });
        let itself = document.root_name.map(|name| (name, String::new(), ""));
        for (name, at, prefix) in held.chain(itself) {
            let meaning = meanings
                .entry(name)
                .or_default()
                .entry(document.key(&at.into()));
            meaning
                .and_modify(|first| *first = prefix.min(first))
                .or_insert(prefix);
        }
    }
    for document in documents {
        for (name, at, _) in document.definitions() {
            if meanings[name].len() > 1 {
                let prefix = meanings[name][&document.key(&at.into())];
                document.prefixes.insert(name, prefix);
            }
        }
    }
}

/// The pointer of the top-level definition that holds `at`.
fn definition_around(at: &str) -> Option<&str> {
    let rest = at
        .strip_prefix("/$defs/")
        .or_else(|| at.strip_prefix("/definitions/"))?;
    Some(&at[..at.len() - rest.len() + rest.find('/').unwrap_or(rest.len())])
}

/// Two definitions are the same when they, and all that they refer to, have equal names and text.
#[derive(Default)]
struct SeenDefinitions {
    texts: HashMap<(String, String), usize>,
    homes: HashMap<(usize, BTreeSet<usize>), usize>,
}

impl SeenDefinitions {
    fn homes(&mut self, document: &Document<'_>) -> HashMap<String, usize> {
        let mut definitions = HashMap::new();
        let mut add = |at: String, schema: &Value| {
            let (mut targets, mut depends_on_dialect) = (Vec::new(), false);
            collect_targets(document, schema, &at, &mut targets, &mut depends_on_dialect);
            let mut text = schema.to_string();
            text.extend((depends_on_dialect && document.is_draft_7).then_some('7'));
            let count = self.texts.len();
            let text = *self.texts.entry((at.clone(), text)).or_insert(count);
            definitions.insert(at, (text, targets));
        };
        for (_, at, schema) in document.definitions() {
            add(at, schema);
        }
        if let (Some(name), Some(root)) = (document.root_name, document.schema.as_object()) {
            let copied = root
                .iter()
                .filter(|(key, _)| !DROPPED_IN_COPIES.contains(&key.as_str()));
            add(
                pointer::child("/$defs", name),
                &copied.map(|(key, value)| (key, value.clone())).collect(),
            );
        }
        let closure = |start: &str| {
            let (mut texts, mut waiting) = (BTreeSet::new(), vec![start]);
            while let Some(at) = waiting.pop() {
                let (text, targets) = definitions.get(definition_around(at)?)?;
                if texts.insert(*text) {
                    waiting.extend(targets.iter().map(String::as_str));
                }
            }
            Some(texts)
        };
        let home = |(at, (text, _)): (&String, &(usize, _))| {
            Some((
                at.clone(),
                *self
                    .homes
                    .entry((*text, closure(at)?))
                    .or_insert(document.index),
            ))
        };
        definitions.iter().filter_map(home).collect()
    }
}

fn collect_targets(
    document: &Document<'_>,
    schema: &Value,
    at: &str,
    targets: &mut Vec<String>,
    depends_on_dialect: &mut bool,
) {
    if let Some(reference) = schema["$ref"].as_str() {
        targets.push(
            document
                .references
                .resolve(at, reference)
                .unwrap_or_default(),
        );
    }
    *depends_on_dialect |= ["$ref", "prefixItems"]
        .iter()
        .any(|keyword| schema.get(keyword).is_some());
    for_each_subschema(schema, |step, child| {
        collect_targets(
            document,
            child,
            &format!("{at}{step}"),
            targets,
            depends_on_dialect,
        );
    });
}
