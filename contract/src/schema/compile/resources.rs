//! What references point at. A schema that uses only JSON Pointers into itself builds no index.

use std::collections::HashMap;
use std::ptr;

use fluent_uri::{Iri, IriRef};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use super::dialect::{self, Dialect};
use crate::schema::{ValidatorBuilder, walk};
use crate::text;

const DEFAULT_BASE: &str = "schema:///";
/// How deep a document may nest, so that walking it cannot overflow the stack.
const DEEPEST: usize = 256;
/// What file names hold and URIs cannot.
const ILLEGAL: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Place {
    pub(super) resource: usize,
    pub(super) dialect: Dialect,
}

#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub(super) schema: &'a Value,
    pub(super) place: Place,
}

impl PartialEq for Target<'_> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.schema, other.schema)
    }
}

/// A document, or a subschema with an `$id`.
struct Resource<'a> {
    uri: String,
    root: Target<'a>,
    anchors: HashMap<&'a str, Target<'a>>,
    dynamic_anchors: Vec<(&'a str, Target<'a>)>,
}

pub(super) struct Resources<'a> {
    options: &'a ValidatorBuilder<'a>,
    /// The first is the schema itself.
    all: Vec<Resource<'a>>,
    by_uri: HashMap<String, usize>,
    by_address: HashMap<*const Value, usize>,
    /// The given documents that nothing has asked for yet, by their absolute URI.
    unread: Vec<(String, &'a Value)>,
    read: Vec<(String, &'a Value)>,
}

impl<'a> Resources<'a> {
    pub(super) fn new(
        schema: &'a Value,
        options: &'a ValidatorBuilder<'a>,
    ) -> Result<Self, String> {
        let mut resources = Self {
            options,
            all: Vec::new(),
            by_uri: HashMap::new(),
            by_address: HashMap::new(),
            unread: Vec::new(),
            read: Vec::new(),
        };
        resources.add_document(String::new(), schema)?;
        Ok(resources)
    }

    pub(super) fn root(&self) -> Target<'a> {
        self.all[0].root
    }

    pub(super) fn dynamic_anchors(&self, resource: usize) -> &[(&'a str, Target<'a>)] {
        &self.all[resource].dynamic_anchors
    }

    /// The place inside `schema`, given the one around it. An error comes with its culprit.
    pub(super) fn enter(
        &mut self,
        mut place: Place,
        schema: &'a Value,
    ) -> Result<Place, (&'a Value, String)> {
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            match (keyword.as_str(), value) {
                ("$schema", Value::String(uri)) => {
                    place.dialect = self.dialect(uri).map_err(|message| (value, message))?;
                }
                ("$id", Value::String(id)) => {
                    self.index().map_err(|message| (value, message))?;
                    absolute(DEFAULT_BASE, id).map_err(|message| (value, message))?;
                    place.resource = *self
                        .by_address
                        .get(&ptr::from_ref(schema))
                        .unwrap_or(&place.resource);
                }
                _ => {}
            }
        }
        Ok(place)
    }

    fn dialect(&self, uri: &str) -> Result<Dialect, String> {
        let custom = || {
            let mut documents = self.options.documents.iter();
            let (_, metaschema) = (documents.find(|(known, _)| known == uri.trim_end_matches('#')))
                .ok_or("use 2020-12 or draft-07")?;
            Dialect::custom(metaschema)
        };
        (Dialect::standard(uri).map_or_else(custom, Ok))
            .map_err(|cause| format!("the dialect {} is not supported: {cause}", text::brief(uri)))
    }

    pub(super) fn resolve(&mut self, from: Place, reference: &str) -> Result<Target<'a>, String> {
        let (uri, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let resource = if uri.is_empty() {
            from.resource
        } else {
            self.resource(from, uri)?
        };
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        if !fragment.is_empty() && !fragment.starts_with('/') {
            self.index()?;
            let anchor = self.all[resource].anchors.get(&*fragment);
            return anchor
                .copied()
                .ok_or_else(|| "there is no such anchor".to_owned());
        }
        let Target {
            mut schema,
            mut place,
        } = self.all[resource].root;
        for segment in fragment.split('/').skip(1) {
            place = self.enter(place, schema).map_err(|(_, message)| message)?;
            schema = (schema.pointer(&format!("/{segment}")))
                .ok_or_else(|| format!("{} is not there", text::brief(segment)))?;
        }
        // The target's own mistakes are reported when it is compiled.
        Ok(Target {
            schema,
            place: self.enter(place, schema).unwrap_or(place),
        })
    }

    fn resource(&mut self, from: Place, relative: &str) -> Result<usize, String> {
        self.index()?;
        let uri = absolute(&self.all[from.resource].uri, relative)?;
        if let Some(&known) = self.by_uri.get(&uri) {
            return Ok(known);
        }
        if let Some(position) = self.unread.iter().position(|(given, _)| *given == uri) {
            let (uri, document) = self.unread.remove(position);
            return self.read(uri, document);
        }
        if let Some(document) = dialect::metaschema(&uri)? {
            return self.read(uri, document);
        }
        // It may be the `$id` of something in a document that goes by another name.
        for (given, document) in std::mem::take(&mut self.unread) {
            if self.read(given.clone(), document).is_err() {
                self.unread.push((given, document));
            }
        }
        let unknown = "no such document was given, and nothing is fetched";
        self.by_uri
            .get(&uri)
            .copied()
            .ok_or_else(|| unknown.to_owned())
    }

    fn read(&mut self, uri: String, document: &'a Value) -> Result<usize, String> {
        let resource = self.add_document(uri.clone(), document)?;
        self.by_uri.entry(uri.clone()).or_insert(resource);
        self.read.push((uri, document));
        self.index_subschema(self.all[resource].root);
        Ok(resource)
    }

    fn add_document(&mut self, uri: String, document: &'a Value) -> Result<usize, String> {
        if nests_deeper(document, DEEPEST) {
            return Err(format!("the schema is nested more than {DEEPEST} deep"));
        }
        Ok(self.add_resource(uri, document, Dialect::of(self.options.default_draft)))
    }

    fn add_resource(&mut self, uri: String, schema: &'a Value, dialect: Dialect) -> usize {
        let resource = self.all.len();
        let root = Target {
            schema,
            place: Place { resource, dialect },
        };
        self.all.push(Resource {
            uri,
            root,
            anchors: HashMap::new(),
            dynamic_anchors: Vec::new(),
        });
        resource
    }

    /// Indexes the schema itself, the first time that is needed.
    fn index(&mut self) -> Result<(), String> {
        if !self.by_uri.is_empty() {
            return Ok(());
        }
        let base = absolute(
            DEFAULT_BASE,
            self.options.base_uri.as_deref().unwrap_or_default(),
        )?;
        for (uri, document) in &self.options.documents {
            self.unread.push((absolute(&base, uri)?, document));
        }
        self.by_uri.insert(base.clone(), 0);
        self.all[0].uri = base;
        self.index_subschema(self.root());
        Ok(())
    }

    fn index_subschema(&mut self, Target { schema, mut place }: Target<'a>) {
        let keyword = |name| schema.get(name).and_then(Value::as_str);
        if let Some(Ok(dialect)) = keyword("$schema").map(|uri| self.dialect(uri)) {
            place.dialect = dialect;
        }
        let is_draft_07 = place.dialect.is_draft_07;
        // In draft-07, all beside `$ref` is ignored.
        let id = keyword("$id")
            .filter(|_| !is_draft_07 || keyword("$ref").is_none())
            .unwrap_or_default();
        let (relative, fragment) = id.split_once('#').unwrap_or((id, ""));
        if !relative.is_empty()
            && let Ok(uri) = absolute(&self.all[place.resource].uri, relative)
        {
            if ptr::eq(self.all[place.resource].root.schema, schema) {
                self.all[place.resource].uri.clone_from(&uri);
            } else {
                place.resource = self.add_resource(uri.clone(), schema, place.dialect);
            }
            self.by_uri.entry(uri).or_insert(place.resource);
            self.by_address.insert(schema, place.resource);
        }
        let (target, resource) = (Target { schema, place }, &mut self.all[place.resource]);
        if is_draft_07 {
            resource.anchors.insert(fragment, target);
        } else {
            let dynamic = keyword("$dynamicAnchor").map(|name| (name, target));
            resource.anchors.extend(
                keyword("$anchor")
                    .map(|name| (name, target))
                    .into_iter()
                    .chain(dynamic),
            );
            resource.dynamic_anchors.extend(dynamic);
        }
        walk::for_each_subschema(schema, |_, schema| {
            self.index_subschema(Target { schema, place })
        });
    }

    /// Searches for `value`, which costs nothing until there is an error to place.
    pub(super) fn pointer_to(&self, value: &Value) -> String {
        let elsewhere = |(uri, document): &(String, &Value)| {
            Some(format!(
                "{}#{}",
                uri.trim_start_matches(DEFAULT_BASE),
                pointer_within(document, value)?
            ))
        };
        (pointer_within(self.root().schema, value))
            .or_else(|| self.read.iter().find_map(elsewhere))
            .unwrap_or_default()
    }
}

/// The normal form of `reference`, less its fragment.
pub fn absolute(base: &str, reference: &str) -> Result<String, String> {
    let reference = reference.split('#').next().unwrap_or_default();
    let encoded = utf8_percent_encode(reference, ILLEGAL).to_string();
    let resolved = || {
        IriRef::parse(&*encoded)
            .ok()?
            .resolve_against(&Iri::parse(base).ok()?)
            .ok()
    };
    let uri =
        resolved().ok_or_else(|| format!("{} is not a usable URI", text::brief(reference)))?;
    Ok(uri.normalize().into_string())
}

fn nests_deeper(value: &Value, levels: usize) -> bool {
    let is_deeper = |child| nests_deeper(child, levels - 1);
    match value {
        Value::Array(items) => levels == 0 || items.iter().any(is_deeper),
        Value::Object(members) => levels == 0 || members.values().any(is_deeper),
        _ => false,
    }
}

fn pointer_within(outer: &Value, inner: &Value) -> Option<String> {
    match outer {
        _ if ptr::eq(outer, inner) => Some(String::new()),
        Value::Array(items) => (items.iter().enumerate())
            .find_map(|(index, item)| Some(format!("/{index}{}", pointer_within(item, inner)?))),
        Value::Object(members) => members.iter().find_map(|(key, member)| {
            let rest = pointer_within(member, inner)?;
            Some(format!("/{}{rest}", text::pointer_segment(key)))
        }),
        _ => None,
    }
}
