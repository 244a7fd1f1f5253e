//! `unevaluatedItems` and `unevaluatedProperties`. What was evaluated is worked out on demand, so
//! that schemas without them pay nothing.

use std::collections::HashSet;

use super::Checker;
use crate::json::Json;
use crate::schema::plan::{Id, Rule};

impl<'v> Checker<'_, 'v> {
    #[inline(never)]
    pub(super) fn rest_passes(&mut self, owner: Id, schema: Id, value: Json<'v>) -> bool {
        let rest = self.unevaluated(owner, value);
        rest.into_iter().all(|child| self.passes(schema, child))
    }

    /// The items or member values to which nothing else in `owner` applies.
    pub(crate) fn unevaluated(&mut self, owner: Id, value: Json<'v>) -> Vec<Json<'v>> {
        let items = value.items().map(|item| ("", item));
        let mut rest: Vec<_> = items.chain(value.members()).enumerate().collect();
        let mut pending = vec![owner];
        let mut seen = HashSet::new();
        let is_array = value.is_array();
        while let Some(id) = pending.pop()
            && !rest.is_empty()
        {
            if !seen.insert(id) {
                continue;
            }
            for rule in self.plan.rules_of(id) {
                match *rule {
                    Rule::PrefixItems(schemas) if is_array => {
                        rest.retain(|(index, _)| *index >= schemas.range().len());
                    }
                    Rule::Items(..) if is_array => rest.clear(),
                    Rule::Contains(schema, ..) if is_array => {
                        rest.retain(|(_, (_, item))| !self.accepts(schema, *item));
                    }
                    Rule::Object(ref members) if !is_array => rest.retain(|(_, (key, member))| {
                        self.schemas_of(members, key, *member).next().is_none()
                    }),
                    Rule::UnevaluatedItems(_) if is_array && id != owner => rest.clear(),
                    Rule::UnevaluatedProperties(_) if !is_array && id != owner => rest.clear(),
                    _ => self.add_applied(rule, value, &mut pending),
                }
            }
        }
        rest.into_iter().map(|(_, (_, child))| child).collect()
    }

    /// Adds the subschemas that `rule` applies to `value` itself, and whose evaluations count.
    fn add_applied(&mut self, rule: &Rule, value: Json<'v>, applied: &mut Vec<Id>) {
        match *rule {
            Rule::Also(schema) => applied.push(schema),
            Rule::AnyOf(branches, _) | Rule::OneOf(branches, _) => {
                let branches = self.plan.list(branches).iter();
                applied.extend(branches.filter(|&&branch| self.accepts(branch, value)));
            }
            Rule::If(condition, then, _) if self.accepts(condition, value) => {
                applied.extend([condition, then]);
            }
            _ => applied.extend(self.consequence(rule, value)),
        }
    }
}
