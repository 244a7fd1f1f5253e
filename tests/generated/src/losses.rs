//! Compares a value with what came back, by the schema alone: the generator has no part in this.

use std::collections::HashMap;

use mcpwright::{Validator, Value};
use mcpwright_contract::text::pointer_segment;

pub struct Judge<'a> {
    schema: &'a Value,
    validators: HashMap<String, Validator>,
}

impl<'a> Judge<'a> {
    pub fn new(schema: &'a Value) -> Self {
        Self {
            schema,
            validators: HashMap::new(),
        }
    }

    /// `places` are pointers to the subschemas of `sent`. An undeclared key may be dropped, and a
    /// default may be added; where the default is `null`, that and absence are the same.
    pub fn compare(
        &mut self,
        places: Vec<String>,
        sent: &Value,
        back: &Value,
    ) -> Result<(), String> {
        let places = self.applying(places, sent);
        match (sent, back) {
            (Value::Object(sent), Value::Object(back)) => {
                for key in sent
                    .keys()
                    .chain(back.keys().filter(|key| !sent.contains_key(*key)))
                {
                    let declaring = self.children(
                        &places,
                        &[
                            format!("properties/{}", pointer_segment(key)),
                            "additionalProperties".into(),
                        ],
                    );
                    let is_declared = !declaring.is_empty()
                        || !self
                            .children(&places, &["patternProperties".into()])
                            .is_empty();
                    match (sent.get(key), back.get(key)) {
                        (Some(sent), Some(back)) => self
                            .compare(declaring, sent, back)
                            .map_err(|loss| format!("/{key}{loss}"))?,
                        (Some(_), None) if !is_declared => {}
                        (Some(Value::Null), None)
                            if self.default(declaring.clone(), &Value::Null)
                                == Some(&Value::Null) => {}
                        (None, Some(added)) if self.default(declaring, added).is_some() => {}
                        (sent, back) => return Err(format!("/{key}: {sent:?} became {back:?}")),
                    }
                }
                Ok(())
            }
            (Value::Array(sent), Value::Array(back)) if sent.len() == back.len() => sent
                .iter()
                .zip(back)
                .enumerate()
                .try_for_each(|(index, (sent, back))| {
                    let items = self.children(
                        &places,
                        &[
                            format!("prefixItems/{index}"),
                            format!("items/{index}"),
                            "items".into(),
                        ],
                    );
                    self.compare(items, sent, back)
                        .map_err(|loss| format!("/{index}{loss}"))
                }),
            (Value::Number(sent), Value::Number(back))
                if (sent.is_f64() || back.is_f64()) && sent.as_f64() == back.as_f64() =>
            {
                Ok(())
            }
            _ if sent == back => Ok(()),
            _ => Err(format!(": {sent} became {back}")),
        }
    }

    /// For each place, the first of these children that it has.
    fn children(&self, places: &[String], suffixes: &[String]) -> Vec<String> {
        let child = |place| {
            suffixes
                .iter()
                .map(|suffix| format!("{place}/{suffix}"))
                .find(|at| self.schema.pointer(at).is_some())
        };
        places.iter().filter_map(child).collect()
    }

    fn default(&mut self, places: Vec<String>, value: &Value) -> Option<&'a Value> {
        self.applying(places, value)
            .iter()
            .find_map(|place| self.schema.pointer(place)?.get("default"))
    }

    /// `places`, and all that they apply to `value` in place.
    fn applying(&mut self, mut places: Vec<String>, value: &Value) -> Vec<String> {
        let mut next = 0;
        while let Some(place) = places.get(next).cloned() {
            next += 1;
            let Some(schema) = self.schema.pointer(&place) else {
                continue;
            };
            let mut found = Vec::from_iter(
                schema["$ref"]
                    .as_str()
                    .and_then(|target| target.strip_prefix('#'))
                    .map(str::to_owned),
            );
            for keyword in ["allOf", "anyOf", "oneOf"] {
                let branches = (0..schema[keyword].as_array().map_or(0, Vec::len))
                    .map(|index| format!("{place}/{keyword}/{index}"));
                found.extend(branches.filter(|branch| self.accepts(branch, value)));
            }
            if schema.get("if").is_some() {
                found.push(format!(
                    "{place}/{}",
                    if self.accepts(&format!("{place}/if"), value) {
                        "then"
                    } else {
                        "else"
                    }
                ));
            }
            let present = value.as_object().into_iter().flatten();
            found.extend(present.map(|(key, _)| format!("{place}/dependentSchemas/{key}")));
            found.retain(|place| !places.contains(place));
            places.extend(found);
        }
        places
    }

    fn accepts(&mut self, place: &str, value: &Value) -> bool {
        let validator = self.validators.entry(place.to_owned());
        validator
            .or_insert_with(|| Validator::for_parts(self.schema, &[place]).unwrap())
            .check_value(value)
            .is_ok()
    }
}

#[test]
fn a_lost_or_changed_value_is_noticed() {
    use mcpwright::json;

    let schema = json!({ "anyOf": [{ "properties": { "a": {}, "b": { "default": 1 } } }] });
    let passes = |sent, back| {
        Judge::new(&schema)
            .compare(vec![String::new()], &sent, &back)
            .is_ok()
    };
    assert!(passes(
        json!({ "a": 1, "z": 2 }),
        json!({ "a": 1.0, "b": 1 })
    ));
    assert!(!passes(json!({ "a": null }), json!({})));
    assert!(!passes(json!({ "a": [] }), json!({ "a": {} })));
    assert!(!passes(json!({}), json!({ "a": 1 })));
}
