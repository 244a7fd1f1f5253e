//! The tables of arguments and results.

use serde_json::Value;

use super::cases::{Cases, phrase};
use super::escape::{cell, code, inline};
use crate::fields::{Field, fields};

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
    let row = |field: &Field<'_>| {
        let (types, constraints) = describe(schema, field);
        // The root gets a row only if it is more than a plain object.
        if field.path.is_empty() && matches!(&*types, "object" | "any") && constraints.is_empty() {
            return None;
        }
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
        Some([
            label(&field.path),
            types,
            required,
            constraints,
            descriptions.join("<br>"),
        ])
    };
    of_rows(
        [heading, "Type", "Required", "Constraints", "Description"],
        fields(schema).iter().filter_map(row),
    )
}

fn label(path: &str) -> String {
    path.strip_prefix('/')
        .map_or_else(|| "(whole)".to_owned(), code)
}

/// The cells for the type and for the constraints.
fn describe(root: &Value, field: &Field<'_>) -> (String, String) {
    let written = |is_alternative: bool| -> Vec<_> {
        let parts = field
            .written
            .iter()
            .filter(|part| part.is_alternative == is_alternative);
        parts.map(|part| part.schema).collect()
    };
    let (certain, possible) = (written(false), written(true));
    let some_cases = Cases::any_of(root, &possible);
    let (types, mut said) = if certain.is_empty() {
        (some_cases.types(), some_cases.constraints())
    } else {
        let cases = Cases::all_of(root, &certain);
        let (mut said, sometimes) = (cases.constraints(), some_cases.constraints());
        if !sometimes.is_empty() {
            said.push(format!("in some cases ({})", sometimes.join("; ")));
        }
        (cases.types(), said)
    };
    said.extend(
        field
            .values("x-mcp-header")
            .into_iter()
            .map(|name| phrase("header", name)),
    );
    said.extend(
        field
            .values("default")
            .into_iter()
            .map(|value| format!("default {}", code(&value.to_string()))),
    );
    if field.values("deprecated").contains(&&Value::Bool(true)) {
        said.push("deprecated".to_owned());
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
    (types, said.join("; "))
}
