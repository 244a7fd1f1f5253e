//! The variants of an enum: unit variants and aliases.

use serde_json::{Value, json};

use super::Purpose;
use super::scalars::const_as_enum;
use crate::derive::object::{self, Object, get, note};

/// Adds the names that `#[serde(alias)]` lets serde read, which schemars omits.
pub(super) fn with_aliases(branches: Vec<Value>, purpose: Purpose) -> Vec<Value> {
    let mut all = Vec::with_capacity(branches.len());
    for branch in branches {
        let mut branch = object::into_keywords(branch);
        let tag = object::take(&mut branch, note::VARIANT_TAG);
        let aliases = object::take_list(&mut branch, note::VARIANT_ALIASES);
        let mut copies = Vec::new();
        for alias in aliases
            .filter(|_| purpose == Purpose::Input)
            .unwrap_or_default()
        {
            let holder = match tag.as_ref().and_then(Value::as_str) {
                Some(tag) => property(&mut branch, tag),
                None if object::is_type(&branch, "string") => Some(&mut branch),
                None => None,
            };
            match holder {
                Some(holder) => {
                    const_as_enum(holder);
                    object::push(holder, "enum", alias);
                }
                None => copies.extend(with_key(&branch, alias)),
            }
        }
        all.push(branch.into());
        all.extend(copies);
    }
    all
}

fn property<'a>(schema: &'a mut Object, name: &str) -> Option<&'a mut Object> {
    schema.get_mut("properties")?.get_mut(name)?.as_object_mut()
}

/// An externally tagged variant under another key.
fn with_key(variant: &Object, key: Value) -> Option<Value> {
    let content = get(variant, "properties")?.as_object()?.values().next()?;
    let mut copy = variant.clone();
    let properties = object::single(key.as_str()?, content.clone());
    object::set(&mut copy, "properties", properties);
    object::set(&mut copy, "required", vec![key]);
    Some(copy.into())
}

/// A variant as serde writes it among other properties: a unit variant is `"Name": null`.
pub(super) fn as_flattened(mut variant: Object) -> Vec<Object> {
    if object::is_type(&variant, "null") {
        object::take(&mut variant, "type");
    }
    const_as_enum(&mut variant);
    if !is_unit(&variant) {
        return vec![variant];
    }
    let names = object::take_list(&mut variant, "enum").unwrap_or_default();
    object::take(&mut variant, "type");
    let keyed = |name: &str| {
        let mut keyed = variant.clone();
        object::set(&mut keyed, "properties", json!({name: {"type": "null"}}));
        object::set(&mut keyed, "required", vec![name]);
        keyed
    };
    names.iter().filter_map(Value::as_str).map(keyed).collect()
}

fn is_unit(variant: &Object) -> bool {
    let is_plain = |key: &String| key == "type" || key == "enum" || object::is_annotation(key);
    object::is_type(variant, "string")
        && object::has(variant, "enum")
        && variant.keys().all(is_plain)
}

/// Joins the unit variants in one string `enum`. Their docs go into its description, which is
/// that of `whole` if there are no other variants.
pub(super) fn merge_units(
    branches: Vec<Value>,
    whole: &mut Object,
    purpose: Purpose,
) -> Vec<Value> {
    let is_unit = |branch: &Value| branch.as_object().is_some_and(is_unit);
    let first = branches.iter().position(is_unit);
    let is_several = branches.len() == 1 || branches.iter().filter(|b| is_unit(b)).count() > 1;
    let Some(first) = first.filter(|_| is_several) else {
        return branches;
    };
    let (units, mut others): (Vec<_>, Vec<_>) = branches.into_iter().partition(is_unit);
    let mut merged = object::single("type", "string");
    let lines: Vec<_> = units.iter().filter_map(documented_line).collect();
    if purpose == Purpose::Form && !lines.is_empty() {
        let options: Vec<_> = units.iter().flat_map(titled_options).collect();
        object::set(&mut merged, "oneOf", options);
    } else {
        let names: Vec<_> = units.iter().flat_map(names).collect();
        object::set(&mut merged, "enum", names);
        if !lines.is_empty() {
            let described = if others.is_empty() {
                whole
            } else {
                &mut merged
            };
            append_description(described, &lines.join("\n"));
        }
    }
    others.insert(first, merged.into());
    others
}

fn names(unit: &Value) -> impl Iterator<Item = &str> {
    let names = unit["enum"].as_array().into_iter().flatten();
    names.filter_map(Value::as_str)
}

fn documented_line(unit: &Value) -> Option<String> {
    let docs = unit["description"].as_str().or(unit["title"].as_str());
    let deprecation = (unit["deprecated"] == true).then_some("Deprecated.");
    let words: Vec<_> = (deprecation.into_iter().chain(docs))
        .flat_map(str::split_whitespace)
        .collect();
    let names = names(unit).collect::<Vec<_>>().join("`, `");
    (!words.is_empty()).then(|| format!("- `{names}`: {}", words.join(" ")))
}

fn titled_options(unit: &Value) -> impl Iterator<Item = Value> {
    let summary = || unit["description"].as_str()?.lines().next();
    let title = unit["title"].as_str().or_else(summary);
    names(unit).map(move |name| json!({"const": name, "title": title.unwrap_or(name)}))
}

pub(super) fn append_description(schema: &mut Object, paragraph: &str) {
    match object::get_mut(schema, "description") {
        Some(Value::String(description)) => description.extend(["\n\n", paragraph]),
        _ => object::set(schema, "description", paragraph),
    }
}
