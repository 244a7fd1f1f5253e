//! Harmless habits of real servers that the dialects we enforce, or clients, would refuse.

use std::collections::HashSet;

use mcpwright_contract::mend::{Flaw, Mend};
use mcpwright_contract::schema::walk::for_each_subschema_mut;
use mcpwright_contract::text::pointer_segment;
use serde_json::{Map, Value, json};

use crate::references::declares_draft_7;

const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";
const DRAFT_2020: &str = "https://json-schema.org/draft/2020-12/schema";

/// The pointers of the mends start at the schema.
pub(super) fn schema(schema: &mut Value) -> Vec<Mend> {
    let mut mends = Vec::new();
    if let Some(declared) = schema["$schema"].as_str()
        && let Some(successor) = successor(declared)
    {
        mends.push(Mend {
            flaw: Flaw::Dialect,
            pointer: "/$schema".into(),
            message: format!("this dialect is read and served as {successor}"),
        });
        schema["$schema"] = successor.into();
    }
    let is_draft_7 = declares_draft_7(schema);
    visit(schema, String::new(), is_draft_7, &mut mends);
    mends
}

fn successor(dialect: &str) -> Option<&'static str> {
    let (_, path) = dialect
        .trim_end_matches('#')
        .split_once("://json-schema.org/")?;
    match path {
        "draft-04/schema" | "draft-06/schema" | "schema" => Some(DRAFT_7),
        "draft/2019-09/schema" => Some(DRAFT_2020),
        _ => None,
    }
}

fn visit(schema: &mut Value, at: String, is_draft_7: bool, mends: &mut Vec<Mend>) {
    let Some(members) = schema.as_object_mut() else {
        return;
    };
    members.retain(|key, value| !value.is_null() || null_has_meaning(key));
    let mut note = |key: &str, message: &str| {
        mends.push(Mend {
            flaw: Flaw::Keyword,
            pointer: format!("{at}/{key}"),
            message: message.to_owned(),
        })
    };
    for (exclusive, inclusive) in [
        ("exclusiveMinimum", "minimum"),
        ("exclusiveMaximum", "maximum"),
    ] {
        if let Some(&Value::Bool(applies)) = members.get(exclusive) {
            match applies.then(|| members.shift_remove(inclusive)).flatten() {
                Some(bound) => members.insert(exclusive.into(), bound),
                None => members.shift_remove(exclusive),
            };
            note(
                exclusive,
                "a boolean bound is draft-04's form; it is served as a number",
            );
        }
    }
    if members
        .get("properties")
        .is_some_and(|properties| *properties == json!([]))
    {
        members.insert("properties".into(), json!({}));
        note(
            "properties",
            "`properties` must be an object; `[]` is served as `{}`",
        );
    }
    for name in lift_required_flags(members) {
        let key = format!("properties/{}/required", pointer_segment(&name));
        note(
            &key,
            "a boolean `required` is draft-03's form; it is served in the object's `required` list",
        );
    }
    if let Some(Value::Array(names)) = members.get_mut("required") {
        let (count, mut seen) = (names.len(), HashSet::new());
        names.retain(|name| seen.insert(name.clone()));
        if names.len() < count {
            note("required", "`required` repeats a name; it is served once");
        }
    }
    if !is_draft_7
        && members.get("items").is_some_and(Value::is_array)
        && !members.contains_key("prefixItems")
    {
        rename(members, "items", "prefixItems");
        rename(members, "additionalItems", "items");
        note(
            "items",
            "a list under `items` is draft-07's form; it is served as `prefixItems`",
        );
    }
    if members
        .get("$recursiveRef")
        .is_some_and(|target| target == "#")
        && !members.contains_key("$ref")
    {
        rename(members, "$recursiveRef", "$ref");
        note(
            "$recursiveRef",
            "`$recursiveRef` is 2019-09's form; it is served as `$ref`",
        );
    }
    for_each_subschema_mut(schema, |step, child| {
        visit(child, format!("{at}{step}"), is_draft_7, mends)
    });
}

/// Moves each property's own `required` to its object. Returns the names of those properties.
fn lift_required_flags(object: &mut Map<String, Value>) -> Vec<String> {
    let properties = object.get_mut("properties").and_then(Value::as_object_mut);
    let take_flag = |(name, property): (&String, &mut Value)| {
        let flag = property["required"].as_bool()?;
        property.as_object_mut()?.shift_remove("required");
        Some((name.clone(), flag))
    };
    let flags: Vec<_> = properties
        .into_iter()
        .flatten()
        .filter_map(take_flag)
        .collect();
    for (name, _) in flags.iter().filter(|(_, is_required)| *is_required) {
        if let Value::Array(names) = object.entry("required").or_insert(json!([]))
            && !names.iter().any(|listed| listed == name)
        {
            names.push(name.as_str().into());
        }
    }
    flags.into_iter().map(|(name, _)| name).collect()
}

fn null_has_meaning(keyword: &str) -> bool {
    matches!(keyword, "const" | "default" | "example")
        || keyword.starts_with(['_', '~'])
        || keyword.starts_with("x-")
}

/// Gives a member another name, in the same position.
pub(super) fn rename(members: &mut Map<String, Value>, from: &str, to: &str) {
    if let Some(index) = members.keys().position(|key| key == from)
        && let Some(value) = members.shift_remove(from)
    {
        members.shift_remove(to);
        members.shift_insert(index.min(members.len()), to.to_owned(), value);
    }
}
