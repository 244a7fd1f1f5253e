//! What a set of rules says of sizes and items. The proofs of diff ask the same.

use crate::schema::plan::{Id, Members, NEVER, Plan, Rule};
use crate::schema::types::{self, Types};

impl Plan {
    /// The least and the most characters, items or properties that `rules` allow.
    pub(crate) fn size_bounds(&self, rules: &[&Rule], of: Types) -> (u32, u32) {
        rules
            .iter()
            .fold((0, u32::MAX), |(least, most), rule| match (**rule, of) {
                (Rule::MinLength(limit), types::STRING)
                | (Rule::MinItems(limit), types::ARRAY)
                | (
                    Rule::MinProperties(limit)
                    | Rule::Object(Members {
                        required: limit, ..
                    }),
                    types::OBJECT,
                ) => (least.max(limit), most),
                (Rule::MaxLength(limit), types::STRING)
                | (Rule::MaxItems(limit) | Rule::Items(limit, NEVER), types::ARRAY)
                | (Rule::MaxProperties(limit), types::OBJECT) => (least, most.min(limit)),
                _ => (least, most),
            })
    }

    /// The schemas that `rules` put on the item at `index`.
    pub(crate) fn item_schemas(&self, rules: &[&Rule], index: usize) -> Vec<Id> {
        let schemas = rules.iter().filter_map(|rule| match **rule {
            Rule::PrefixItems(schemas) => self.list(schemas).get(index).copied(),
            Rule::Items(skipped, schema) if index >= skipped as usize => Some(schema),
            _ => None,
        });
        schemas.collect()
    }
}
