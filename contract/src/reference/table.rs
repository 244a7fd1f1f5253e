//! The tables of arguments and results.

use indexmap::IndexSet;
use serde_json::Value;

use super::escape::{cell, code, inline};
use crate::fields::{Field, fields};

/// Keywords that are shown with their value, and the words before it.
const VALUED: [(&str, &str); 15] = [
    ("minimum", "at least"),
    ("exclusiveMinimum", "more than"),
    ("maximum", "at most"),
    ("exclusiveMaximum", "less than"),
    ("multipleOf", "multiple of"),
    ("minLength", "min length"),
    ("maxLength", "max length"),
    ("minItems", "min items"),
    ("maxItems", "max items"),
    ("minProperties", "min properties"),
    ("maxProperties", "max properties"),
    ("pattern", "matches"),
    ("format", "format"),
    ("x-mcp-header", "header"),
    ("default", "default"),
];

/// Keywords too involved for a cell, which are only named.
const NAMED: [&str; 7] = [
    "contains",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "if",
    "not",
    "propertyNames",
];

pub(super) fn yes_or_no(flag: bool) -> String {
    if flag { "yes" } else { "no" }.to_owned()
}

/// `None` when there are no rows.
pub(super) fn of_rows<const N: usize>(
    headings: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Option<String> {
    let line = |cells: [String; N]| format!("| {} |", cells.map(|text| cell(&text)).join(" | "));
    let head = [headings.map(str::to_owned), ["---"; N].map(str::to_owned)];
    let lines: Vec<_> = head.into_iter().chain(rows).map(line).collect();
    (lines.len() > 2).then(|| lines.join("\n"))
}

pub(super) fn of_schema(heading: &str, schema: &Value) -> Option<String> {
    // The root gets a row only if it is more than a plain object.
    let is_told = |field: &&Field<'_>| {
        !field.path.is_empty()
            || !matches!(&*types(field), "object" | "any")
            || !constraints(field).is_empty()
    };
    let row = |field: &Field<'_>| {
        let required = match field.required {
            Some(false) => "sometimes".to_owned(),
            None if field.path.is_empty() || field.path.ends_with("/*") => String::new(),
            required => yes_or_no(required.is_some()),
        };
        let descriptions: Vec<_> = field
            .values("description")
            .into_iter()
            .filter_map(Value::as_str)
            .map(inline)
            .collect();
        [
            label(&field.path),
            types(field),
            required,
            constraints(field),
            descriptions.join("<br>"),
        ]
    };
    of_rows(
        [heading, "Type", "Required", "Constraints", "Description"],
        fields(schema).iter().filter(is_told).map(row),
    )
}

fn label(path: &str) -> String {
    path.strip_prefix('/')
        .map_or_else(|| "(whole)".to_owned(), code)
}

fn types(field: &Field<'_>) -> String {
    let listed = field.values("type").into_iter().flat_map(|types| {
        types
            .as_array()
            .map_or(std::slice::from_ref(types), Vec::as_slice)
    });
    let names: IndexSet<_> = listed.filter_map(Value::as_str).map(inline).collect();
    match field.parts.first() {
        Some(part) if *part.schema == false => "not allowed".to_owned(),
        _ if names.is_empty() && constants(field).next().is_none() => "any".to_owned(),
        _ => Vec::from_iter(names).join(" or "),
    }
}

fn constants<'a>(field: &Field<'a>) -> impl Iterator<Item = &'a Value> {
    field
        .values("enum")
        .into_iter()
        .filter_map(Value::as_array)
        .flatten()
        .chain(field.values("const"))
}

fn constraints(field: &Field<'_>) -> String {
    let mut said = Vec::new();
    let choices: IndexSet<_> = constants(field)
        .map(|value| code(&value.to_string()))
        .collect();
    if !choices.is_empty() {
        said.push(format!("one of {}", Vec::from_iter(choices).join(", ")));
    }
    for (keyword, words) in VALUED {
        said.extend(field.values(keyword).into_iter().map(|value| match value {
            Value::String(text) if keyword != "default" => format!("{words} {}", code(text)),
            Value::Number(_) if keyword != "default" => format!("{words} {value}"),
            _ => format!("{words} {}", code(&value.to_string())),
        }));
    }
    for (keyword, words) in [
        ("uniqueItems", "unique items"),
        ("deprecated", "deprecated"),
    ] {
        said.extend(
            field
                .values(keyword)
                .contains(&&Value::Bool(true))
                .then(|| words.to_owned()),
        );
    }
    said.extend(
        NAMED
            .into_iter()
            .filter(|keyword| !field.values(keyword).is_empty())
            .map(|keyword| format!("see `{keyword}` in the schema")),
    );
    said.extend(
        field
            .repeats
            .as_deref()
            .map(|outer| format!("same as {}", label(outer))),
    );
    said.join("; ")
}
