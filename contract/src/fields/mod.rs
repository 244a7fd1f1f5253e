//! A schema as people read it: a flat list of the places in a value, with what is said of each.

mod required;

use std::collections::HashSet;
use std::ptr;

use serde_json::Value;

use self::required::{Requirements, required_by};
use crate::parts::{Part, parts, refers_elsewhere};
use crate::text::pointer_segment;

/// Shared definitions can multiply into more places than anyone would read.
const MOST_FIELDS: usize = 5000;
const DEEPEST: usize = 32;

/// A place in a value.
pub(crate) struct Field<'a> {
    /// Like a JSON Pointer, with `*` for any item or any other property.
    pub(crate) path: String,
    /// All that is said of it, through references, `allOf` and unions.
    pub(crate) parts: Vec<Part<'a>>,
    /// The schemas that are written for it.
    pub(crate) written: Vec<Part<'a>>,
    /// `Some(true)` if it is always required, `Some(false)` if in some alternatives.
    #[cfg_attr(not(feature = "reference"), expect(dead_code))]
    pub(crate) required: Option<bool>,
    /// The path of the enclosing field that has the same schema, whose insides are not repeated.
    pub(crate) repeats: Option<String>,
    /// Every place directly inside it is in the list.
    pub(crate) is_listed_whole: bool,
}

impl<'a> Field<'a> {
    /// The values of `keyword`, without repeats.
    pub(crate) fn values(&self, keyword: &str) -> Vec<&'a Value> {
        let mut values = Vec::new();
        for value in self
            .parts
            .iter()
            .filter_map(|part| part.schema.get(keyword))
        {
            if !values.contains(&value) {
                values.push(value);
            }
        }
        values
    }
}

/// The root, and then every place in it, depth first.
pub(crate) fn fields(root: &Value) -> Vec<Field<'_>> {
    let mut fields = Vec::new();
    let field = Field {
        path: String::new(),
        parts: parts(root, &[root]),
        written: vec![Part {
            schema: root,
            is_alternative: false,
        }],
        required: None,
        repeats: None,
        is_listed_whole: false,
    };
    add(root, field, &mut Vec::new(), &mut fields);
    fields
}

fn add<'a>(
    root: &'a Value,
    mut field: Field<'a>,
    enclosing: &mut Vec<usize>,
    fields: &mut Vec<Field<'a>>,
) {
    let is_same = |outer: &&Field<'a>| {
        let mut containers = field
            .parts
            .iter()
            .filter(|part| children(part.schema).next().is_some());
        containers.any(|part| {
            outer
                .parts
                .iter()
                .any(|other| ptr::eq(part.schema, other.schema))
        })
    };
    let repeated = enclosing.iter().map(|&index| &fields[index]).find(is_same);
    field.repeats = repeated.map(|outer| outer.path.clone());
    let is_opened = field.repeats.is_none() && enclosing.len() < DEEPEST;
    let inner = if is_opened {
        inner_fields(root, &field)
    } else {
        Vec::new()
    };
    let is_followed = !field
        .parts
        .iter()
        .any(|part| refers_elsewhere(root, part.schema));
    let index = fields.len();
    enclosing.push(index);
    fields.push(field);
    for field in inner {
        if fields.len() < MOST_FIELDS {
            add(root, field, enclosing, fields);
        }
    }
    enclosing.pop();
    fields[index].is_listed_whole = is_opened && is_followed && fields.len() < MOST_FIELDS;
}

fn inner_fields<'a>(root: &'a Value, outer: &Field<'a>) -> Vec<Field<'a>> {
    let mut grouped = indexmap::IndexMap::<String, Vec<Part<'a>>>::new();
    for part in &outer.parts {
        for (name, schema) in children(part.schema) {
            // One `*` stands for items, patterns and other properties alike.
            let is_alternative = part.is_alternative || name == "*";
            grouped.entry(name).or_default().push(Part {
                schema,
                is_alternative,
            });
        }
    }
    let sometimes: HashSet<_> = outer
        .parts
        .iter()
        .flat_map(|part| required_by(part.schema))
        .collect();
    let always = Requirements::of(root, &outer.written);
    let field = |(name, written): (String, Vec<Part<'a>>)| Field {
        path: format!("{}/{}", outer.path, pointer_segment(&name)),
        parts: parts(
            root,
            &Vec::from_iter(written.iter().map(|part| part.schema)),
        ),
        written,
        required: sometimes.contains(&*name).then(|| always.contains(&*name)),
        repeats: None,
        is_listed_whole: false,
    };
    grouped.into_iter().map(field).collect()
}

fn children(schema: &Value) -> impl Iterator<Item = (String, &Value)> {
    let named = schema["properties"].as_object().into_iter().flatten();
    let tuple = schema["prefixItems"]
        .as_array()
        .or(schema["items"].as_array())
        .into_iter()
        .flatten();
    let patterned = schema["patternProperties"]
        .as_object()
        .into_iter()
        .flat_map(|patterns| patterns.values());
    let rest = ["items", "additionalItems", "additionalProperties"].map(|keyword| &schema[keyword]);
    let rest = patterned.chain(rest).filter(|rest| {
        rest.as_object()
            .is_some_and(|keywords| !keywords.is_empty())
    });
    (named.map(|(name, schema)| (name.clone(), schema)))
        .chain(
            tuple
                .enumerate()
                .map(|(index, schema)| (index.to_string(), schema)),
        )
        .chain(rest.map(|schema| ("*".to_owned(), schema)))
}
