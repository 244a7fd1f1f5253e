//! The rule for each keyword that stands alone, and the check of its value.

use serde_json::{Map, Value};

use super::groups::Groups;
use super::{Compiler, Scope};
use crate::json::{Document, Number};
use crate::schema::check::canonical_text;
use crate::schema::plan::{ANY, Format, Id, Node, Pattern, Role, Rule};
use crate::schema::types::{self, Types};

impl<'a> Compiler<'a> {
    pub(super) fn keywords(&mut self, keywords: &'a Map<String, Value>, scope: Scope) -> Node {
        let dialect = scope.place.dialect;
        let is_only_reference =
            dialect.is_draft_07 && keywords.keys().any(|keyword| keyword == "$ref");
        let mut types = types::ALL;
        let mut rules = Vec::new();
        let mut groups = Groups::default();
        for (keyword, value) in keywords {
            match keyword.as_str() {
                other if !dialect.knows(other) || (is_only_reference && other != "$ref") => {}
                "type" => types &= self.types(value),
                "const" => rules.push(self.constants(std::slice::from_ref(value), &mut types)),
                "enum" => {
                    let values = self.array(value);
                    rules.push(self.constants(values, &mut types));
                }
                "allOf" => rules.extend(self.subschemas(value, scope).into_iter().map(Rule::Also)),
                other if groups.take(other, value) => {}
                other => {
                    rules.extend(self.applicator(other, value, scope));
                    rules.extend(self.assertion(other, value, scope));
                }
            }
        }
        self.add_groups(&groups, scope, &mut rules);
        Node {
            types,
            rules: self.plan.add_rules(&rules),
        }
    }

    fn applicator(&mut self, keyword: &str, value: &'a Value, scope: Scope) -> Option<Rule> {
        Some(match keyword {
            "$ref" => Rule::Also(self.reference(value, scope, false)?),
            "$dynamicRef" => Rule::Also(self.reference(value, scope, true)?),
            "anyOf" | "oneOf" => {
                let branches = self.subschemas(value, scope);
                let union = if keyword == "anyOf" {
                    Rule::AnyOf
                } else {
                    Rule::OneOf
                };
                union(self.plan.add_list(&branches), None)
            }
            "not" => Rule::Not(self.subschema(value, scope)),
            "propertyNames" => Rule::PropertyNames(self.subschema(value, scope)),
            "$defs" | "definitions" => {
                let definitions = self.object(Some(value));
                self.idle
                    .extend(definitions.rev().map(|(_, schema)| (schema, scope)));
                return None;
            }
            "contentSchema" => {
                self.idle.push((value, scope));
                return None;
            }
            _ => return None,
        })
    }

    fn assertion(&mut self, keyword: &str, value: &'a Value, scope: Scope) -> Option<Rule> {
        Some(match keyword {
            "minimum" => Rule::Minimum(self.number(value)?),
            "maximum" => Rule::Maximum(self.number(value)?),
            "exclusiveMinimum" => Rule::ExclusiveMinimum(self.number(value)?),
            "exclusiveMaximum" => Rule::ExclusiveMaximum(self.number(value)?),
            "multipleOf" => {
                let divisor = value
                    .as_number()
                    .map(Number::from)
                    .filter(|divisor| divisor.to_f64() > 0.0);
                Rule::MultipleOf(self.require(divisor, value, "a number above 0")?)
            }
            "minLength" => Rule::MinLength(self.count(value)?),
            "maxLength" => Rule::MaxLength(self.count(value)?),
            "minItems" => Rule::MinItems(self.count(value)?),
            "maxItems" => Rule::MaxItems(self.count(value)?),
            "minProperties" => Rule::MinProperties(self.count(value)?),
            "maxProperties" => Rule::MaxProperties(self.count(value)?),
            "uniqueItems" => self.flag(value)?.then_some(Rule::UniqueItems)?,
            "pattern" => {
                let source = self.string(value)?;
                Rule::Matches(self.pattern(source, value)?)
            }
            "format" => {
                let format = Format::named(self.string(value)?)?;
                let is_asserted =
                    self.options.asserts_formats || scope.place.dialect.asserts_formats;
                is_asserted.then_some(Rule::Formatted(format))?
            }
            _ => {
                self.annotation(keyword, value);
                return None;
            }
        })
    }

    fn annotation(&mut self, keyword: &str, value: &'a Value) {
        let (is_well_formed, expected) = match keyword {
            "$anchor" | "$comment" | "$dynamicAnchor" | "$id" | "$schema" | "contentEncoding"
            | "contentMediaType" | "description" | "title" => (value.is_string(), "a string"),
            "deprecated" | "readOnly" | "writeOnly" => (value.is_boolean(), "a boolean"),
            "examples" => (value.is_array(), "an array"),
            _ => return,
        };
        if !is_well_formed {
            self.expected(value, expected);
        }
    }

    fn types(&mut self, value: &'a Value) -> Types {
        let names = match value {
            Value::Array(names) if !names.is_empty() => names,
            name => std::slice::from_ref(name),
        };
        let expected = "one of string, number, integer, boolean, array, object and null";
        let named =
            |name: &'a Value| self.require(name.as_str().and_then(types::named), name, expected);
        names
            .iter()
            .filter_map(named)
            .fold(0, |all, types| all | types)
    }

    /// Narrows `types` to those of the values.
    fn constants(&mut self, values: &[Value], types: &mut Types) -> Rule {
        let (mut strings, mut others, mut listed) = (Vec::new(), Vec::new(), 0);
        for value in values {
            if let Value::String(text) = value {
                listed |= types::STRING;
                strings.push(self.plan.add_entry(text, ANY, Role::Optional));
            } else {
                let value = Document::from_value(value);
                listed |= types::of(value.root());
                others.push(self.plan.add_entry(
                    &canonical_text(value.root()),
                    ANY,
                    Role::Optional,
                ));
            }
        }
        *types &= listed;
        Rule::Enum(self.plan.add_table(strings), self.plan.add_table(others))
    }

    pub(super) fn pattern(&mut self, source: &str, culprit: &'a Value) -> Option<u32> {
        let pattern = Pattern::compile(source)
            .map_err(|message| self.error(culprit, message))
            .ok()?;
        self.plan.patterns.to_mut().push(pattern);
        Some(self.plan.patterns.len() as u32 - 1)
    }

    pub(super) fn subschemas(&mut self, value: &'a Value, scope: Scope) -> Vec<Id> {
        let schemas = value.as_array().filter(|schemas| !schemas.is_empty());
        let mut ids = Vec::new();
        for schema in self
            .require(schemas, value, "an array of one schema or more")
            .into_iter()
            .flatten()
        {
            ids.push(self.subschema(schema, scope));
        }
        ids
    }

    fn require<T>(&mut self, read: Option<T>, value: &'a Value, expected: &str) -> Option<T> {
        if read.is_none() {
            self.expected(value, expected);
        }
        read
    }

    fn number(&mut self, value: &'a Value) -> Option<Number> {
        self.require(value.as_number().map(Number::from), value, "a number")
    }

    /// No document is long enough for the saturation to show.
    pub(super) fn count(&mut self, value: &'a Value) -> Option<u32> {
        let count = value
            .as_f64()
            .filter(|count| *count >= 0.0 && count.fract() == 0.0);
        self.require(
            count.map(|count| count as u32),
            value,
            "an integer, 0 or more",
        )
    }

    fn flag(&mut self, value: &'a Value) -> Option<bool> {
        self.require(value.as_bool(), value, "a boolean")
    }

    pub(super) fn string(&mut self, value: &'a Value) -> Option<&'a str> {
        self.require(value.as_str(), value, "a string")
    }

    pub(super) fn array(&mut self, value: &'a Value) -> &'a [Value] {
        self.require(value.as_array(), value, "an array")
            .map_or(&[], Vec::as_slice)
    }

    pub(super) fn object(
        &mut self,
        value: Option<&'a Value>,
    ) -> impl DoubleEndedIterator<Item = (&'a String, &'a Value)> + use<'a> {
        let members = value.and_then(|value| self.require(value.as_object(), value, "an object"));
        members.into_iter().flatten()
    }
}
