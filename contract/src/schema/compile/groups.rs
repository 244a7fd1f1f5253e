//! Keywords whose meaning depends on their neighbours.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Compiler, Scope};
use crate::schema::plan::{ANY, Id, Members, Node, Role, Rule, Span};
use crate::schema::types;

macro_rules! groups {
    ($($field:ident $keyword:literal,)*) => {
        /// These keywords, set aside until all of a schema's have been seen.
        #[derive(Default)]
        pub(super) struct Groups<'a> {
            $($field: Option<&'a Value>,)*
        }

        impl<'a> Groups<'a> {
            pub(super) fn take(&mut self, keyword: &str, value: &'a Value) -> bool {
                match keyword {
                    $($keyword => self.$field = Some(value),)*
                    _ => return false,
                }
                true
            }
        }
    };
}

groups! {
    properties "properties",
    required "required",
    pattern_properties "patternProperties",
    additional_properties "additionalProperties",
    dependencies "dependencies",
    dependent_required "dependentRequired",
    dependent_schemas "dependentSchemas",
    prefix_items "prefixItems",
    items "items",
    additional_items "additionalItems",
    contains "contains",
    min_contains "minContains",
    max_contains "maxContains",
    condition "if",
    then "then",
    otherwise "else",
    unevaluated_items "unevaluatedItems",
    unevaluated_properties "unevaluatedProperties",
}

impl<'a> Compiler<'a> {
    pub(super) fn add_groups(&mut self, groups: &Groups<'a>, scope: Scope, rules: &mut Vec<Rule>) {
        rules.extend(self.members(groups, scope));
        self.add_dependents(groups, scope, rules);
        self.add_items(groups, scope, rules);
        rules.extend(self.contains(groups, scope));
        rules.extend(self.conditional(groups, scope));
        // Last, as they ask what the others evaluated.
        rules.extend(
            self.optional(groups.unevaluated_items, scope)
                .map(Rule::UnevaluatedItems),
        );
        rules.extend(
            self.optional(groups.unevaluated_properties, scope)
                .map(Rule::UnevaluatedProperties),
        );
    }

    fn optional(&mut self, schema: Option<&'a Value>, scope: Scope) -> Option<Id> {
        Some(self.subschema(schema?, scope))
    }

    fn members(&mut self, groups: &Groups<'a>, scope: Scope) -> Option<Rule> {
        (groups
            .properties
            .or(groups.required)
            .or(groups.pattern_properties))
        .or(groups.additional_properties)?;
        let names = groups.required.map_or(&[][..], |names| self.array(names));
        let mut undeclared: BTreeSet<_> =
            names.iter().filter_map(|name| self.string(name)).collect();
        let required = undeclared.len() as u32;
        let mut entries = Vec::new();
        for (name, schema) in self.object(groups.properties) {
            let role = if undeclared.remove(name.as_str()) {
                Role::Required
            } else {
                Role::Optional
            };
            let schema = self.subschema(schema, scope);
            entries.push(self.plan.add_entry(name, schema, role));
        }
        entries.extend(
            undeclared
                .iter()
                .map(|name| self.plan.add_entry(name, ANY, Role::Undeclared)),
        );
        Some(Rule::Object(Members {
            named: self.plan.add_table(entries),
            required,
            patterned: self.patterned(groups, scope),
            additional: self.optional(groups.additional_properties, scope),
        }))
    }

    fn patterned(&mut self, groups: &Groups<'a>, scope: Scope) -> Span {
        let mut pairs = Vec::new();
        for (source, schema) in self.object(groups.pattern_properties) {
            if let Some(pattern) = self.pattern(source, schema) {
                pairs.extend([pattern, self.subschema(schema, scope)]);
            }
        }
        self.plan.add_list(&pairs)
    }

    fn add_dependents(&mut self, groups: &Groups<'a>, scope: Scope, rules: &mut Vec<Rule>) {
        // Whether each keyword holds lists of names; `dependencies` holds either kind.
        let kinds = [
            (groups.dependent_required, Some(true)),
            (groups.dependent_schemas, Some(false)),
            (groups.dependencies, None),
        ];
        for (dependents, holds_names) in kinds {
            for (name, dependent) in self.object(dependents) {
                let schema = if holds_names.unwrap_or(dependent.is_array()) {
                    self.requiring(dependent, scope)
                } else {
                    self.subschema(dependent, scope)
                };
                rules.push(Rule::Dependent(self.plan.add_name(name), schema));
            }
        }
    }

    fn requiring(&mut self, names: &'a Value, scope: Scope) -> Id {
        let rule = self.members(
            &Groups {
                required: Some(names),
                ..Groups::default()
            },
            scope,
        );
        let rules = self.plan.add_rules(rule.as_slice());
        self.plan.add_subschema(Node {
            types: types::ALL,
            rules,
        })
    }

    fn add_items(&mut self, groups: &Groups<'a>, scope: Scope, rules: &mut Vec<Rule>) {
        let (prefix, rest) = match groups.items {
            Some(Value::Array(_)) if scope.place.dialect.is_draft_07 => {
                (groups.items, groups.additional_items)
            }
            Some(tuple @ Value::Array(_)) => {
                let advice = "in 2020-12 a tuple is written with `prefixItems`; or name draft-07 in `$schema`";
                return self.error(tuple, advice.to_owned());
            }
            items => {
                self.idle
                    .extend(groups.additional_items.map(|schema| (schema, scope)));
                (groups.prefix_items, items)
            }
        };
        let prefix = prefix
            .map(|schemas| self.subschemas(schemas, scope))
            .unwrap_or_default();
        if !prefix.is_empty() {
            rules.push(Rule::PrefixItems(self.plan.add_list(&prefix)));
        }
        rules.extend(
            self.optional(rest, scope)
                .map(|rest| Rule::Items(prefix.len() as u32, rest)),
        );
    }

    fn contains(&mut self, groups: &Groups<'a>, scope: Scope) -> Option<Rule> {
        let least = groups
            .min_contains
            .and_then(|count| self.count(count))
            .unwrap_or(1);
        let most = groups
            .max_contains
            .and_then(|count| self.count(count))
            .unwrap_or(u32::MAX);
        Some(Rule::Contains(
            self.optional(groups.contains, scope)?,
            least,
            most,
        ))
    }

    fn conditional(&mut self, groups: &Groups<'a>, scope: Scope) -> Option<Rule> {
        let outcomes = [groups.then, groups.otherwise];
        let Some(condition) = self.optional(groups.condition, scope) else {
            self.idle
                .extend(outcomes.into_iter().flatten().map(|schema| (schema, scope)));
            return None;
        };
        let [then, otherwise] = outcomes.map(|schema| self.optional(schema, scope).unwrap_or(ANY));
        Some(Rule::If(condition, then, otherwise))
    }
}
