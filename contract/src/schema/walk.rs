//! The places in a schema that hold other schemas.
//!
//! Going by position keeps a property named `title`, or a `default` that holds `$ref`, from being
//! taken for a keyword.
//!
//! ```
//! use mcpwright_contract::schema::walk::for_each_subschema;
//!
//! let schema = serde_json::json!({"properties": {"a/b": {}}, "default": {"not": {}}});
//! let mut suffixes = Vec::new();
//! for_each_subschema(&schema, |step, _| suffixes.push(step.to_string()));
//! assert_eq!(suffixes, ["/properties/a~1b"]);
//! ```

use std::fmt;

use serde_json::Value;

use crate::text::pointer_segment;

/// The way from a schema to one of its children. It displays as a JSON Pointer suffix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step<'a> {
    /// The keyword that holds the child.
    pub keyword: &'a str,
    /// The child's name, under a keyword such as `properties`.
    pub name: Option<&'a str>,
    /// The child's index, under a keyword such as `anyOf`.
    pub index: Option<usize>,
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "/{}", self.keyword)?;
        match (self.name, self.index) {
            (Some(name), _) => write!(f, "/{}", pointer_segment(name)),
            (_, Some(index)) => write!(f, "/{index}"),
            _ => Ok(()),
        }
    }
}

enum Holds {
    /// One schema, or a list of them.
    Unnamed,
    Named,
}

fn holds(keyword: &str) -> Option<Holds> {
    match keyword {
        "additionalItems"
        | "additionalProperties"
        | "allOf"
        | "anyOf"
        | "contains"
        | "contentSchema"
        | "else"
        | "if"
        | "items"
        | "not"
        | "oneOf"
        | "prefixItems"
        | "propertyNames"
        | "then"
        | "unevaluatedItems"
        | "unevaluatedProperties" => Some(Holds::Unnamed),
        "$defs" | "definitions" | "dependencies" | "dependentSchemas" | "patternProperties"
        | "properties" => Some(Holds::Named),
        _ => None,
    }
}

// One body for shared and for mutable references.
macro_rules! visit_children {
    ($members:expr, $visit:ident) => {
        for (keyword, held) in $members.into_iter().flatten() {
            let mut offer = |name, index, child| {
                if is_schema(&child) {
                    $visit(
                        Step {
                            keyword,
                            name,
                            index,
                        },
                        child,
                    );
                }
            };
            match (holds(keyword), held) {
                (Some(Holds::Named), Value::Object(children)) => {
                    for (name, child) in children {
                        offer(Some(name.as_str()), None, child);
                    }
                }
                (Some(Holds::Unnamed), Value::Array(children)) => {
                    for (index, child) in (0..).zip(children) {
                        offer(None, Some(index), child);
                    }
                }
                (Some(Holds::Unnamed), child) => offer(None, None, child),
                _ => {}
            }
        }
    };
}

fn is_schema(value: &impl std::ops::Deref<Target = Value>) -> bool {
    value.is_object() || value.is_boolean()
}

/// Visits the direct children of `schema`, in either dialect, in their written order.
pub fn for_each_subschema<'a>(schema: &'a Value, mut visit: impl FnMut(Step<'a>, &'a Value)) {
    visit_children!(schema.as_object(), visit);
}

/// As [`for_each_subschema`], to change the children.
pub fn for_each_subschema_mut<'a>(
    schema: &'a mut Value,
    mut visit: impl FnMut(Step<'a>, &'a mut Value),
) {
    visit_children!(schema.as_object_mut(), visit);
}

/// Visits `schema` and every subschema under it, each with its JSON Pointer, parents first.
pub(crate) fn for_each_descendant<'a>(schema: &'a Value, mut visit: impl FnMut(&str, &'a Value)) {
    let mut pending = vec![(String::new(), schema)];
    while let Some((pointer, schema)) = pending.pop() {
        visit(&pointer, schema);
        let siblings = pending.len();
        for_each_subschema(schema, |step, child| {
            pending.push((format!("{pointer}{step}"), child))
        });
        pending[siblings..].reverse();
    }
}
