//! Small changes to a schema. Many of them, from `{}`, make a random one.

use serde_json::{Map, Value, json};

use super::Sampler;
use crate::schema::walk::for_each_subschema_mut;

// So few that schemas and values often meet.
const NAMES: [&str; 4] = ["a", "b", "ab", "kind"];
const PATTERNS: [&str; 6] = ["^a", "b$", "^[a-z]+$", "^[a-c]{1,3}$", r"\d", "^(?!a)"];
const TYPES: [&str; 7] = [
    "string", "integer", "number", "boolean", "null", "array", "object",
];

impl Sampler {
    /// A schema that is this many changes away from `{}`. Now and then it is not a valid one.
    pub fn schema(&mut self, changes: usize) -> Value {
        let mut schema = json!({});
        (0..changes).for_each(|_| self.change_subschema(&mut schema));
        schema
    }

    /// `schema` with one keyword added, changed or removed somewhere in it. Now and then the result
    /// is not a valid schema.
    pub fn mutate_schema(&mut self, schema: &Value) -> Value {
        let mut mutant = schema.clone();
        self.change_subschema(&mut mutant);
        mutant
    }

    fn change_subschema(&mut self, schema: &mut Value) {
        let mut children = Vec::new();
        if !self.one_in(3) {
            for_each_subschema_mut(schema, |_, child| children.push(child));
        }
        if let Some(child) = self.random.choice(children) {
            return self.change_subschema(child);
        }
        let Value::Object(keywords) = schema else {
            return *schema = self.small_schema();
        };
        let existing = self
            .random
            .choice(keywords.keys().cloned().collect::<Vec<_>>());
        match (self.random.u8(..8), existing) {
            (0, Some(keyword)) => drop(keywords.shift_remove(&keyword)),
            (1 | 2, Some(keyword)) => self.change_keyword(keywords, &keyword),
            (3, _) if self.one_in(2) => {
                let keyword = self.word(&["anyOf", "oneOf", "allOf"]);
                *schema = json!({keyword: [schema.take(), self.small_schema()]});
            }
            _ => {
                let (keyword, value) = self.keyword(keywords);
                keywords.insert(keyword.to_owned(), value);
            }
        }
    }

    fn change_keyword(&mut self, keywords: &mut Map<String, Value>, keyword: &str) {
        let declared = keywords.get("properties").and_then(Value::as_object);
        let declared = declared.and_then(|properties| {
            self.random
                .choice(properties.keys().cloned().collect::<Vec<_>>())
        });
        match (keyword, &mut keywords[keyword]) {
            (_, Value::Array(items)) if !items.is_empty() && self.one_in(2) => {
                drop(items.remove(self.random.usize(..items.len())))
            }
            ("required", Value::Array(names)) => names.push(
                declared
                    .unwrap_or_else(|| self.word(&NAMES).to_owned())
                    .into(),
            ),
            ("enum", Value::Array(values)) => values.push(self.constant()),
            ("anyOf" | "oneOf" | "allOf" | "prefixItems", Value::Array(schemas)) => {
                schemas.push(self.small_schema())
            }
            ("properties", Value::Object(properties)) => {
                match declared.filter(|_| self.one_in(2)) {
                    Some(name) => drop(properties.shift_remove(&name)),
                    None => {
                        drop(properties.insert(self.word(&NAMES).to_owned(), self.small_schema()))
                    }
                }
            }
            ("type", types) => *types = json!([types.get(0).unwrap_or(types), self.word(&TYPES)]),
            (_, value @ Value::Number(_)) => {
                *value = json!(
                    value
                        .as_i64()
                        .unwrap_or(1)
                        .saturating_add(self.random.i64(-2..=2))
                )
            }
            (_, Value::Bool(flag)) => *flag = !*flag,
            _ => {}
        }
    }

    fn keyword(&mut self, beside: &Map<String, Value>) -> (&'static str, Value) {
        let sizes = [
            "minLength",
            "maxLength",
            "minItems",
            "maxItems",
            "minProperties",
            "maxProperties",
            "minContains",
            "maxContains",
        ];
        let holders = [
            "items",
            "contains",
            "additionalProperties",
            "unevaluatedProperties",
            "unevaluatedItems",
            "propertyNames",
            "not",
            "if",
        ];
        match self.random.u8(..16) {
            0 => ("type", self.word(&TYPES).into()),
            1 => (
                self.word(&["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]),
                json!(f64::from(self.random.i8(-4..12)) / 2.0),
            ),
            2 => (self.word(&sizes), self.random.u8(..4).into()),
            3 => ("enum", json!([self.constant(), self.constant()])),
            4 => ("pattern", self.word(&PATTERNS).into()),
            5 if self.one_in(2) => ("multipleOf", json!(f64::from(self.random.u8(1..7)) / 2.0)),
            5 => ("format", self.word(&["date", "uri", "ipv4"]).into()),
            6 => ("required", json!([self.word(&NAMES)])),
            7 | 8 => (
                "properties",
                json!({self.word(&NAMES): self.small_schema(), self.word(&NAMES): self.small_schema()}),
            ),
            9 if self.one_in(2) => (
                "patternProperties",
                json!({self.word(&PATTERNS): self.small_schema()}),
            ),
            9 => ("uniqueItems", true.into()),
            10 if self.one_in(2) => (
                "dependentRequired",
                json!({self.word(&NAMES): [self.word(&NAMES)]}),
            ),
            10 => (
                "dependentSchemas",
                json!({self.word(&NAMES): self.small_schema()}),
            ),
            11 => (
                self.word(&["anyOf", "oneOf", "allOf", "prefixItems"]),
                json!([self.small_schema(), self.small_schema()]),
            ),
            12 => (
                self.word(&["anyOf", "oneOf"]),
                json!([self.variant(), self.variant()]),
            ),
            _ if beside.contains_key("if") => (self.word(&["then", "else"]), self.small_schema()),
            _ => (self.word(&holders), self.small_schema()),
        }
    }

    fn small_schema(&mut self) -> Value {
        match self.random.u8(..10) {
            0 => true.into(),
            1 => false.into(),
            2 => json!({"const": self.constant()}),
            3 if self.one_in(2) => json!({"$ref": "#"}),
            3 => json!({"required": [self.word(&NAMES)]}),
            _ => json!({"type": self.word(&TYPES)}),
        }
    }

    fn variant(&mut self) -> Value {
        let properties = json!({"kind": {"const": self.word(&NAMES)}, "a": self.small_schema()});
        json!({"type": "object", "properties": properties, "required": ["kind"]})
    }

    fn constant(&mut self) -> Value {
        if self.one_in(2) {
            self.word(&NAMES).into()
        } else {
            self.stranger()
        }
    }

    fn word(&mut self, words: &[&'static str]) -> &'static str {
        words[self.random.usize(..words.len())]
    }
}
