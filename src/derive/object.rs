//! Reading and joining the keywords of one schema.

use mcpwright_contract::constraint::BOUNDS;
pub(crate) use mcpwright_contract::constraint::note;
use serde_json::{Map, Value};

pub(crate) type Object = Map<String, Value>;

// A schema has a handful of keywords, so a scan is several times faster than hashing the name.
pub(crate) fn get<'a>(schema: &'a Object, keyword: &str) -> Option<&'a Value> {
    let mut members = schema.iter();
    members.find_map(|(name, value)| (name == keyword).then_some(value))
}

pub(crate) fn get_mut<'a>(schema: &'a mut Object, keyword: &str) -> Option<&'a mut Value> {
    let mut members = schema.iter_mut();
    members.find_map(|(name, value)| (name == keyword).then_some(value))
}

pub(crate) fn has(schema: &Object, keyword: &str) -> bool {
    get(schema, keyword).is_some()
}

pub(crate) fn take(schema: &mut Object, keyword: &str) -> Option<Value> {
    get(schema, keyword)?;
    schema.shift_remove(keyword)
}

pub(crate) fn take_list(schema: &mut Object, keyword: &str) -> Option<Vec<Value>> {
    get(schema, keyword)?.as_array()?;
    match schema.shift_remove(keyword) {
        Some(Value::Array(list)) => Some(list),
        _ => None,
    }
}

pub(crate) fn set(schema: &mut Object, keyword: &str, value: impl Into<Value>) {
    schema.insert(keyword.to_owned(), value.into());
}

/// Appends to the list under `keyword`.
pub(crate) fn push(schema: &mut Object, keyword: &str, value: impl Into<Value>) {
    match get_mut(schema, keyword) {
        Some(Value::Array(list)) => list.push(value.into()),
        _ => set(schema, keyword, vec![value.into()]),
    }
}

pub(crate) fn single(keyword: &str, value: impl Into<Value>) -> Object {
    Object::from_iter([(keyword.to_owned(), value.into())])
}

/// The schema's keywords. `true` and `false` are first spelled as objects.
pub(crate) fn keywords_of(schema: &mut Value) -> &mut Object {
    match schema {
        Value::Object(keywords) => keywords,
        Value::Bool(false) => {
            *schema = single("not", Object::new()).into();
            keywords_of(schema)
        }
        _ => {
            *schema = Object::new().into();
            keywords_of(schema)
        }
    }
}

pub(crate) fn into_keywords(mut schema: Value) -> Object {
    std::mem::take(keywords_of(&mut schema))
}

/// Whether the keyword only describes, and never refuses a value.
pub(crate) fn is_annotation(keyword: &str) -> bool {
    matches!(
        keyword,
        "title" | "description" | "default" | "examples" | "deprecated" | "readOnly" | "writeOnly"
    ) || keyword.starts_with("x-")
}

/// Removes and returns all but the annotations.
pub(crate) fn take_assertions(schema: &mut Object) -> Object {
    let (annotations, assertions) = std::mem::take(schema)
        .into_iter()
        .partition(|(keyword, _)| is_annotation(keyword));
    *schema = annotations;
    assertions
}

pub(crate) fn is_type(schema: &Object, name: &str) -> bool {
    get(schema, "type").is_some_and(|found| found == name)
}

/// Whether some value of a JSON type may pass. Integers count as `number`.
pub(crate) fn admits(schema: &Object, json_type: &str) -> bool {
    let matches = |name: &Value| name == json_type || (name == "integer" && json_type == "number");
    let branches = || get(schema, "anyOf").or(get(schema, "oneOf"))?.as_array();
    match get(schema, "type") {
        Some(Value::Array(names)) => names.iter().any(matches),
        Some(name) => matches(name),
        None => branches().is_none_or(|branches| {
            let mut branches = branches.iter().map(Value::as_object);
            branches.any(|branch| branch.is_none_or(|branch| admits(branch, json_type)))
        }),
    }
}

pub(crate) fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

/// Adds a keyword, so that both it and what `schema` already says hold.
///
/// Of two annotations the first stays. Properties are pooled, as `#[serde(flatten)]` pools them.
pub(crate) fn conjoin(schema: &mut Object, keyword: String, value: Value) {
    let Some(present) = get_mut(schema, &keyword) else {
        schema.insert(keyword, value);
        return;
    };
    match (keyword.as_str(), present, value) {
        (_, present, value) if *present == value => {}
        ("properties" | "patternProperties", Value::Object(present), Value::Object(more)) => {
            present.extend(more)
        }
        ("dependentRequired", Value::Object(present), Value::Object(more)) => {
            for (name, needed) in more {
                match (get_mut(present, &name), needed) {
                    (Some(Value::Array(present)), Value::Array(more)) => unite(present, more),
                    (_, needed) => set(present, &name, needed),
                }
            }
        }
        ("required" | "allOf" | note::MISTAKES, Value::Array(present), Value::Array(more)) => {
            unite(present, more);
        }
        ("enum", Value::Array(present), Value::Array(others)) => {
            present.retain(|item| others.contains(item));
        }
        ("additionalProperties" | "unevaluatedProperties", present, value) => {
            if *present == false {
                *present = value;
            }
        }
        (name, present, value) if BOUNDS.iter().any(|bounds| bounds.lower == name) => {
            if value.as_f64() > present.as_f64() {
                *present = value;
            }
        }
        (name, present, value) if BOUNDS.iter().any(|bounds| bounds.upper == name) => {
            if value.as_f64() < present.as_f64() {
                *present = value;
            }
        }
        (name, _, _) if is_annotation(name) => {}
        (name, _, value) => push(schema, "allOf", single(name, value)),
    }
}

fn unite(present: &mut Vec<Value>, mut more: Vec<Value>) {
    more.retain(|item| !present.contains(item));
    present.extend(more);
}

pub(crate) fn conjoin_all(schema: &mut Object, other: Object) {
    if schema.is_empty() {
        *schema = other;
        return;
    }
    for (keyword, value) in other {
        conjoin(schema, keyword, value);
    }
}
