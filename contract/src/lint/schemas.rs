//! The mistakes in a tool's schemas.

use serde_json::{Map, Value, json};

use super::ignored;
use super::rules::{self, Findings};
use crate::constraint::BOUNDS;
use crate::parts::{parts, refers_elsewhere};
use crate::schema::Validator;
use crate::schema::subset::reference;
use crate::schema::walk::{Step, for_each_descendant, for_each_subschema};
use crate::text::{brief, nearest, pointer_segment};

struct Inspection<'a, 'f, 'r> {
    root: &'r Value,
    /// `inputSchema` or `outputSchema`.
    key: &'a str,
    findings: &'a mut Findings<'f>,
}

pub(super) fn check(root: &Value, key: &str, findings: &mut Findings<'_>) {
    let mut inspection = Inspection {
        root,
        key,
        findings,
    };
    match Validator::new(root) {
        Ok(_) => {
            inspection.objects(root, "", &[]);
            inspection.defaults();
            for_each_descendant(root, |at, schema| inspection.ranges(at, schema));
            for (at, message) in ignored::keywords(root) {
                inspection.add(&rules::IGNORED_KEYWORD, &at, &message);
            }
        }
        Err(errors) => errors.iter().for_each(|error| {
            inspection.add(&rules::INVALID_SCHEMA, &error.pointer, &error.message)
        }),
    }
}

impl<'r> Inspection<'_, '_, 'r> {
    fn add(&mut self, rule: &rules::Rule, at: &str, message: &str) {
        self.findings
            .add(rule, &format!("/{}{at}", self.key), message);
    }

    /// `around` holds the other schemas that speak of the same value as this one.
    fn objects(&mut self, schema: &'r Value, at: &str, around: &[&'r Value]) {
        let own = parts(self.root, &[schema]);
        let with_own = |has_alternatives: bool| -> Vec<_> {
            let own = own
                .iter()
                .filter(|part| has_alternatives || !part.is_alternative);
            around
                .iter()
                .copied()
                .chain(own.map(|part| part.schema))
                .collect()
        };
        let (related, certain) = (with_own(true), with_own(false));
        self.required(schema, at, &related);
        let is_whole = around
            .iter()
            .all(|outer| outer.get("properties").is_none() && outer.get("allOf").is_none());
        if self.key == "inputSchema"
            && is_whole
            && (at.is_empty() || schema.get("properties").is_some())
        {
            self.openness(schema, at, &related);
        }
        for_each_subschema(schema, |step, child| {
            let around: &[_] = match step.keyword {
                // Requiring a name there forbids it, which needs no property.
                "not" => return,
                // One branch says nothing of another.
                "anyOf" | "oneOf" => &certain,
                "allOf" | "if" | "then" | "else" | "dependentSchemas" | "dependencies" => &related,
                "properties" | "items" => &self.counterparts(&certain, step, child),
                _ => &[],
            };
            self.objects(child, &format!("{at}{step}"), around);
        });
    }

    /// What `outer` schemas say of the same property or items as `child`, which is at `step`.
    fn counterparts(&self, outer: &[&'r Value], step: Step<'_>, child: &Value) -> Vec<&'r Value> {
        let step = step.to_string();
        let others = outer.iter().filter_map(|schema| schema.pointer(&step));
        let others = Vec::from_iter(others.filter(|other| !std::ptr::eq(*other, child)));
        Vec::from_iter(parts(self.root, &others).iter().map(|part| part.schema))
    }

    fn required(&mut self, schema: &Value, at: &str, related: &[&Value]) {
        let is_map = |part: &&Value| {
            part["additionalProperties"].is_object() || part.get("patternProperties").is_some()
        };
        let declared: Vec<_> = related
            .iter()
            .filter_map(|part| part["properties"].as_object())
            .collect();
        // A definition that only requires is a mix-in, whose properties are declared where it is used.
        let is_mix_in =
            declared.is_empty() && (at.starts_with("/$defs/") || at.starts_with("/definitions/"));
        let is_unread = |part: &&Value| refers_elsewhere(self.root, part);
        if is_mix_in || related.iter().any(is_map) || related.iter().any(is_unread) {
            return;
        }
        for (index, name) in schema["required"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .enumerate()
        {
            if !declared
                .iter()
                .any(|properties| properties.contains_key(name))
            {
                let meant = nearest(
                    name,
                    declared
                        .iter()
                        .flat_map(|properties| properties.keys())
                        .map(String::as_str),
                );
                let advice = meant
                    .map(|meant| format!("; did you mean {}?", brief(meant)))
                    .unwrap_or_default();
                let message = format!("{} is required, but is not a property{advice}", brief(name));
                self.add(
                    &rules::UNDECLARED_REQUIRED,
                    &format!("{at}/required/{index}"),
                    &message,
                );
            }
        }
    }

    fn openness(&mut self, schema: &Value, at: &str, related: &[&Value]) {
        let any_has = |keyword: &str| related.iter().any(|part| part.get(keyword).is_some());
        if [
            "additionalProperties",
            "unevaluatedProperties",
            "propertyNames",
        ]
        .into_iter()
        .any(any_has)
        {
            return;
        }
        if schema.get("properties").is_some() {
            self.add(
                &rules::OPEN_OBJECT,
                at,
                "nothing is said of unknown properties, so a misspelt one is silently ignored",
            );
        } else if !any_has("properties") && !any_has("patternProperties") {
            self.add(
                &rules::SHAPELESS_INPUT,
                at,
                "its input is any object at all",
            );
        }
    }

    /// One schema refers to every subschema that has a default, so that all are compiled at once.
    fn defaults(&mut self) {
        let mut defaults = Vec::new();
        for_each_descendant(self.root, |at, schema| {
            defaults.extend(
                schema
                    .get("default")
                    .map(|default| (at.to_owned(), default)),
            )
        });
        let properties: Map<_, _> = defaults
            .iter()
            .map(|(at, _)| (at.clone(), reference("root", at)))
            .collect();
        let Ok(validator) = Validator::builder()
            .document("root", self.root)
            .build(&json!({"properties": properties}))
        else {
            return;
        };
        for (at, default) in &defaults {
            if let Some(fault) = validator
                .check_value(&json!({at: default}))
                .err()
                .and_then(|faults| faults.iter().next().cloned())
            {
                let inside = &fault.pointer()[1 + pointer_segment(at).len()..];
                self.add(
                    &rules::BAD_DEFAULT,
                    &format!("{at}/default{inside}"),
                    &format!("the default breaks its schema: {}", fault.message()),
                );
            }
        }
    }

    fn ranges(&mut self, at: &str, schema: &Value) {
        for bounds in BOUNDS {
            if let (Some(lower), Some(upper)) =
                (schema[bounds.lower].as_f64(), schema[bounds.upper].as_f64())
                && bounds.is_empty(lower, upper)
            {
                let message = format!(
                    "nothing lies between `{}` {lower} and `{}` {upper}",
                    bounds.lower, bounds.upper
                );
                self.add(
                    &rules::EMPTY_RANGE,
                    &format!("{at}/{}", bounds.lower),
                    &message,
                );
            }
        }
    }
}
