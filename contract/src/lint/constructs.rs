//! How the constructs that hosts dislike are recognised.

use std::collections::HashSet;
use std::ptr;

use serde_json::Value;

use crate::model::{Definition, text};
use crate::parts::referred;
use crate::schema::types::type_names;
use crate::schema::walk::for_each_subschema;

/// A subschema, and how it was reached.
pub(super) struct Spot<'a> {
    pub(super) schema: &'a Value,
    pub(super) root: &'a Value,
    /// The keyword that holds it, which is empty for the root.
    pub(super) under: &'a str,
    pub(super) name: Option<&'a str>,
    pub(super) at: String,
}

pub(super) fn spots(root: &Value) -> Vec<Spot<'_>> {
    let mut spots = vec![Spot {
        schema: root,
        root,
        under: "",
        name: None,
        at: String::new(),
    }];
    let mut next = 0;
    while let Some(spot) = spots.get(next) {
        let (schema, at) = (spot.schema, spot.at.clone());
        for_each_subschema(schema, |step, schema| {
            spots.push(Spot {
                schema,
                root,
                under: step.keyword,
                name: step.name,
                at: format!("{at}{step}"),
            });
        });
        next += 1;
    }
    spots
}

/// A tool, as one host would list it.
pub(super) struct Listed<'a> {
    pub(super) tool: &'a Definition,
    pub(super) index: usize,
    pub(super) server: &'a str,
    pub(super) host: &'a str,
}

pub(super) fn has(spot: &Spot<'_>, keyword: &'static str) -> Option<&'static str> {
    spot.schema.get(keyword).map(|_| keyword)
}

pub(super) fn union(spot: &Spot<'_>) -> Option<&'static str> {
    ["oneOf", "anyOf", "allOf"]
        .into_iter()
        .find_map(|keyword| has(spot, keyword))
}

pub(super) fn is_of(spot: &Spot<'_>, name: &str) -> bool {
    type_names(spot.schema).any(|one| one == name)
}

pub(super) fn lacks(
    spot: &Spot<'_>,
    type_name: &str,
    keyword: &'static str,
) -> Option<&'static str> {
    (is_of(spot, type_name) && has(spot, keyword).is_none()).then_some("")
}

/// Whether it is the whole schema of a property or an item, not a switch or a part.
pub(super) fn is_for_a_value(spot: &Spot<'_>) -> bool {
    matches!(
        spot.under,
        "properties" | "items" | "prefixItems" | "$defs" | "definitions"
    )
}

pub(super) fn is_untyped(spot: &Spot<'_>) -> bool {
    is_for_a_value(spot)
        && has(spot, "type")
            .or(has(spot, "$ref"))
            .or(union(spot))
            .is_none()
}

pub(super) fn has_reference(schema: &Value) -> bool {
    let mut found = schema.get("$ref").or(schema.get("$dynamicRef")).is_some();
    for_each_subschema(schema, |_, child| found = found || has_reference(child));
    found
}

/// Whether following its reference can lead back to it.
pub(super) fn is_recursive(spot: &Spot<'_>) -> bool {
    let mut pending = Vec::from_iter(referred(spot.root, spot.schema));
    let mut seen = HashSet::new();
    while let Some(schema) = pending.pop() {
        if ptr::eq(schema, spot.schema) {
            return true;
        }
        if seen.insert(ptr::from_ref(schema)) {
            pending.extend(referred(spot.root, schema));
            for_each_subschema(schema, |step, child| {
                pending.extend((!matches!(step.keyword, "$defs" | "definitions")).then_some(child));
            });
        }
    }
    false
}

pub(super) fn look_around(spot: &Spot<'_>) -> Option<&'static str> {
    if spot.under == "patternProperties" && spot.name.is_some_and(has_look_around) {
        return Some("");
    }
    has_look_around(spot.schema["pattern"].as_str()?).then_some("pattern")
}

fn has_look_around(pattern: &str) -> bool {
    let (mut is_escaped, mut is_in_class) = (false, false);
    pattern.char_indices().any(|(at, character)| {
        match character {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            '[' | ']' => is_in_class = character == '[',
            _ => {
                return !is_in_class
                    && ["(?=", "(?!", "(?<=", "(?<!"]
                        .iter()
                        .any(|opening| pattern[at..].starts_with(opening));
            }
        }
        false
    })
}

pub(super) fn is_plain_name(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

pub(super) fn is_badly_named(listed: &Listed<'_>) -> bool {
    let name = text(listed.tool, "name");
    match listed.host {
        "bedrock" => name.chars().count() > 64,
        "cursor" => name.chars().count() + listed.server.chars().count() > 60,
        _ => name.contains('.'),
    }
}

pub(super) fn is_badly_described(listed: &Listed<'_>) -> bool {
    let length = text(listed.tool, "description").chars().count();
    if listed.host == "bedrock" {
        length == 0
    } else {
        length > 2048
    }
}

pub(super) fn is_first_over_the_limit(listed: &Listed<'_>) -> bool {
    matches!(
        (listed.host, listed.index),
        ("cursor", 40) | ("vscode", 128) | ("gemini", 512)
    )
}
