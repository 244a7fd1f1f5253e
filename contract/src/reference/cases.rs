//! The alternatives that a schema allows, each with its own types and constraints.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::escape::{code, inline};
use crate::parts::referred;
use crate::schema::types::type_names;

/// Past these, a cell points to the schema.
const MOST_CASES: usize = 32;
const MOST_STEPS: usize = 1000;
const DEEPEST: usize = 32;

/// Keywords that are shown with their value, and the words before it.
const VALUED: [(&str, &str); 13] = [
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
];

pub(super) fn phrase(words: &str, value: &Value) -> String {
    match value {
        Value::String(text) => format!("{words} {}", code(text)),
        Value::Number(_) => format!("{words} {value}"),
        _ => format!("{words} {}", code(&value.to_string())),
    }
}

/// One alternative. `None` allows any.
#[derive(Clone, Default, PartialEq)]
struct Case<'a> {
    types: Option<IndexSet<&'a str>>,
    /// Each constant as it is shown, and its type.
    choices: Option<IndexMap<String, &'a str>>,
    limits: IndexSet<String>,
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.as_f64().is_some_and(|it| it.fract() == 0.0) => "integer",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

fn allows(types: &IndexSet<&str>, name: &str) -> bool {
    types.contains(name) || (name == "integer" && types.contains("number"))
}

impl<'a> Case<'a> {
    /// What a schema's own keywords say.
    fn of(schema: &'a Value) -> Option<Self> {
        let types = schema.get("type").map(|_| type_names(schema).collect());
        let mut limits: IndexSet<_> = VALUED
            .into_iter()
            .filter_map(|(keyword, words)| Some(phrase(words, schema.get(keyword)?)))
            .collect();
        if schema["uniqueItems"] == true {
            limits.insert("unique items".to_owned());
        }
        let among = |values: Option<&'a [Value]>| Self {
            choices: values.map(|values| {
                values
                    .iter()
                    .map(|value| (code(&value.to_string()), type_of(value)))
                    .collect()
            }),
            ..Self::default()
        };
        Self {
            types,
            choices: None,
            limits,
        }
        .and(&among(schema["enum"].as_array().map(Vec::as_slice)))?
        .and(&among(schema.get("const").map(std::slice::from_ref)))
        .filter(|_| *schema != false)
    }

    /// `None` if no value is of both.
    fn and(mut self, other: &Self) -> Option<Self> {
        self.types = match (self.types, &other.types) {
            (Some(own), Some(others)) => {
                let names = own.union(others).copied();
                Some(
                    names
                        .filter(|name| allows(&own, name) && allows(others, name))
                        .collect(),
                )
            }
            (own, others) => own.or_else(|| others.clone()),
        };
        self.choices = self.choices.or_else(|| other.choices.clone());
        if let Some(choices) = &mut self.choices {
            choices.retain(|shown, name| {
                other
                    .choices
                    .as_ref()
                    .is_none_or(|others| others.contains_key(shown))
                    && self.types.as_ref().is_none_or(|types| allows(types, name))
            });
        }
        self.limits.extend(other.limits.iter().cloned());
        let is_empty = self.types.as_ref().is_some_and(IndexSet::is_empty)
            || self.choices.as_ref().is_some_and(IndexMap::is_empty);
        (!is_empty).then_some(self)
    }

    fn type_names(&self) -> Option<IndexSet<&'a str>> {
        self.types
            .clone()
            .or_else(|| Some(self.choices.as_ref()?.values().copied().collect()))
    }

    fn said(&self) -> Vec<String> {
        let choices = self.choices.iter().map(|choices| {
            format!(
                "one of {}",
                Vec::from_iter(choices.keys().map(String::as_str)).join(", ")
            )
        });
        choices.chain(self.limits.iter().cloned()).collect()
    }
}

fn either(names: IndexSet<&str>) -> String {
    Vec::from_iter(names.into_iter().map(inline)).join(" or ")
}

struct Reader<'a> {
    root: &'a Value,
    steps: usize,
}

impl<'a> Reader<'a> {
    fn too_involved() -> Vec<Case<'a>> {
        vec![Case {
            limits: ["see the schema".to_owned()].into(),
            ..Case::default()
        }]
    }

    fn read(&mut self, schema: &'a Value, depth: usize) -> Vec<Case<'a>> {
        self.steps += 1;
        if self.steps > MOST_STEPS || depth > DEEPEST {
            return Self::too_involved();
        }
        let mut cases = Vec::from_iter(Case::of(schema));
        let listed = schema["allOf"].as_array().into_iter().flatten();
        for part in referred(self.root, schema).into_iter().chain(listed) {
            cases = Self::both(&cases, self.read(part, depth + 1));
        }
        for branches in ["anyOf", "oneOf"]
            .into_iter()
            .filter_map(|keyword| schema[keyword].as_array())
        {
            cases = Self::both(&cases, self.union(branches, depth + 1));
        }
        cases
    }

    fn both(cases: &[Case<'a>], mut others: Vec<Case<'a>>) -> Vec<Case<'a>> {
        if cases.len() * others.len() > MOST_CASES {
            others = Self::too_involved();
        }
        let with_others = |case: &Case<'a>| {
            Vec::from_iter(others.iter().filter_map(|other| case.clone().and(other)))
        };
        cases.iter().flat_map(with_others).collect()
    }

    fn union(
        &mut self,
        branches: impl IntoIterator<Item = &'a Value>,
        depth: usize,
    ) -> Vec<Case<'a>> {
        let mut cases: Vec<Case<'a>> = Vec::new();
        for case in branches
            .into_iter()
            .flat_map(|branch| self.read(branch, depth))
        {
            // Cases that differ in their constants alone are one list.
            let alike = cases.iter_mut().find(|known| {
                (&known.types, &known.limits, known.choices.is_some())
                    == (&case.types, &case.limits, case.choices.is_some())
            });
            match alike.map(|known| &mut known.choices) {
                Some(Some(choices)) => choices.extend(case.choices.into_iter().flatten()),
                Some(None) => {}
                None => cases.push(case),
            }
            if cases.len() > MOST_CASES {
                return Self::too_involved();
            }
        }
        cases
    }
}

/// A value is of one of these cases.
pub(super) struct Cases<'a>(Vec<Case<'a>>);

impl<'a> Cases<'a> {
    pub(super) fn any_of(root: &'a Value, schemas: &[&'a Value]) -> Self {
        Self(Reader { root, steps: 0 }.union(schemas.iter().copied(), 0))
    }

    pub(super) fn all_of(root: &'a Value, schemas: &[&'a Value]) -> Self {
        let mut reader = Reader { root, steps: 0 };
        Self(schemas.iter().fold(vec![Case::default()], |cases, schema| {
            Reader::both(&cases, reader.read(schema, 0))
        }))
    }

    pub(super) fn types(&self) -> String {
        match self
            .0
            .iter()
            .map(Case::type_names)
            .collect::<Option<Vec<_>>>()
        {
            None => "any".to_owned(),
            Some(names) if names.is_empty() => "not allowed".to_owned(),
            Some(names) => either(names.into_iter().flatten().collect()),
        }
    }

    /// What holds in every case, and then each case on its own.
    pub(super) fn constraints(&self) -> Vec<String> {
        // The type already says "or null".
        let is_told = |case: &&Case<'_>| {
            !case
                .types
                .as_ref()
                .is_some_and(|types| types.iter().eq(&["null"]))
        };
        let cases = Vec::from_iter(
            self.0
                .iter()
                .filter(is_told)
                .map(|case| (case.type_names(), case.said())),
        );
        let Some((first_types, first)) = cases.first() else {
            return Vec::new();
        };
        let mut shared = first.clone();
        shared.retain(|phrase| cases.iter().all(|(_, said)| said.contains(phrase)));
        if cases.iter().all(|(_, said)| said.len() == shared.len()) {
            return shared;
        }
        let types_differ = cases.iter().any(|(types, _)| types != first_types);
        let alone = cases.iter().map(|(types, said)| {
            let own = said.iter().filter(|phrase| !shared.contains(phrase));
            let own = Vec::from_iter(own.map(String::as_str)).join("; ");
            match types.clone().map(either) {
                types if own.is_empty() => format!("any {}", types.as_deref().unwrap_or("value")),
                Some(types) if types_differ => format!("({types}: {own})"),
                _ => format!("({own})"),
            }
        });
        let alone = Vec::from_iter(alone.collect::<IndexSet<_>>()).join(" or ");
        shared.push(alone);
        shared
    }
}
