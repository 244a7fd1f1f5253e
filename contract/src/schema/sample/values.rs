//! An attempt at a value. It heeds the common keywords, and leaves the rest to the check.

use serde_json::{Map, Value};

use super::Sampler;
use crate::json::Json;
use crate::schema::check::Checker;
use crate::schema::plan::{Id, Members, NEVER, Plan, Role, Rule};
use crate::schema::types::{self, Types};

/// Below this, values have only what they must.
const RICH_DEPTH: usize = 4;
const DEEPEST: usize = 24;
/// The most values, and characters, in one attempt.
const BUDGET: usize = 20_000;

/// What kind of value to attempt.
#[derive(Clone, Copy)]
pub(crate) struct Wish {
    pub(crate) types: Types,
    /// Leave out what is optional.
    pub(crate) is_lean: bool,
    /// The number of characters, items or properties.
    pub(crate) size: Option<usize>,
}

impl Wish {
    pub(crate) const ANYTHING: Self = Self {
        types: types::ALL,
        is_lean: false,
        size: None,
    };
}

pub(super) struct Attempt<'a> {
    pub(super) sampler: &'a mut Sampler,
    pub(super) plan: &'a Plan,
    pub(super) budget: usize,
    depth: usize,
}

impl Sampler {
    /// A value that probably passes all of `schemas`.
    pub(crate) fn attempt(&mut self, plan: &Plan, schemas: &[Id], wish: Wish) -> Value {
        Attempt {
            sampler: self,
            plan,
            budget: BUDGET,
            depth: 0,
        }
        .value(schemas.to_vec(), wish)
    }
}

impl<'a> Attempt<'a> {
    fn value(&mut self, schemas: Vec<Id>, mut wish: Wish) -> Value {
        if self.budget == 0 || self.depth == DEEPEST {
            return Value::Null;
        }
        self.budget -= 1;
        wish.is_lean |= self.depth >= RICH_DEPTH;
        let rules = self.choose_rules(schemas, &mut wish.types);
        if let Some(constant) = self.constant(&rules, wish.types) {
            return constant;
        }
        let plainest_first = [
            types::STRING,
            types::INTEGER,
            types::BOOLEAN,
            types::NULL,
            types::FRACTION,
            types::OBJECT,
            types::ARRAY,
        ];
        let possible: Vec<_> = plainest_first
            .into_iter()
            .filter(|one| one & wish.types != 0)
            .collect();
        let is_plainest = wish.is_lean && rules.is_empty();
        let chosen = if is_plainest {
            possible.first()
        } else {
            self.sampler.pick(&possible)
        };
        self.depth += 1;
        let value = match chosen.copied() {
            Some(types::BOOLEAN) => self.sampler.random.bool().into(),
            Some(number @ (types::INTEGER | types::FRACTION)) => {
                self.number(&rules, number == types::INTEGER)
            }
            Some(types::STRING) => self.string(&rules, wish).into(),
            Some(types::ARRAY) => self.array(&rules, wish).into(),
            Some(types::OBJECT) => self.object(&rules, wish).into(),
            _ => Value::Null,
        };
        self.depth -= 1;
        value
    }

    /// The rules to meet, with one way taken through each union and condition.
    fn choose_rules(&mut self, mut schemas: Vec<Id>, types: &mut Types) -> Vec<&'a Rule> {
        let plan = self.plan;
        let mut rules = Vec::new();
        let mut next = 0;
        while let Some(&id) = schemas.get(next) {
            next += 1;
            *types &= plan.node(id).types;
            for rule in plan.rules_of(id) {
                let chosen = match *rule {
                    Rule::Also(other) => vec![other],
                    Rule::AnyOf(branches, _) | Rule::OneOf(branches, _) => {
                        let mut branches = plan.list(branches).to_vec();
                        branches.retain(|&branch| plan.node(branch).types & *types != 0);
                        let given = branches.iter().find(|branch| schemas.contains(branch));
                        given
                            .or(self.sampler.pick(&branches))
                            .copied()
                            .into_iter()
                            .collect()
                    }
                    Rule::If(condition, then, _) if self.sampler.one_in(2) => vec![condition, then],
                    Rule::If(_, _, otherwise) => vec![otherwise],
                    Rule::Dependent(_, schema) if self.sampler.one_in(2) => vec![schema],
                    _ => Vec::new(),
                };
                for id in chosen {
                    if !schemas.contains(&id) && self.budget > 0 {
                        self.budget -= 1;
                        schemas.push(id);
                    }
                }
                rules.push(rule);
            }
        }
        rules
    }

    fn constant(&mut self, rules: &[&Rule], types: Types) -> Option<Value> {
        let (strings, others) = rules.iter().find_map(|rule| match **rule {
            Rule::Enum(strings, others) => {
                Some((self.plan.table(strings), self.plan.table(others)))
            }
            _ => None,
        })?;
        let strings = if types & types::STRING == 0 {
            &[]
        } else {
            strings
        };
        let index = self
            .sampler
            .random
            .choice(0..strings.len() + others.len())?;
        match strings.get(index) {
            Some(entry) => Some(self.plan.name(entry.name).into()),
            None => serde_json::from_str(self.plan.name(others[index - strings.len()].name)).ok(),
        }
    }

    /// A size within the bounds that the rules set on this type, and often at one of them.
    pub(super) fn size(&mut self, rules: &[&Rule], of: Types, wish: Wish) -> usize {
        let (least, most) = self.plan.size_bounds(rules, of);
        let (least, most) = (least as usize, most.max(least) as usize);
        let size = match wish.size {
            Some(size) => size,
            None if wish.is_lean && of == types::STRING => 1.clamp(least, most),
            None if wish.is_lean => least,
            None if most <= 64 && self.sampler.one_in(6) => most,
            None => self
                .sampler
                .random
                .usize(least..=most.min(least + if of == types::STRING { 12 } else { 3 })),
        };
        size.min(self.budget)
    }

    fn array(&mut self, rules: &[&Rule], wish: Wish) -> Vec<Value> {
        let contained = rules.iter().find_map(|rule| match **rule {
            Rule::Contains(schema, least, _) => Some((schema, least as usize)),
            _ => None,
        });
        let (contained, count) = contained.unzip();
        let length = self
            .size(rules, types::ARRAY, wish)
            .max(count.unwrap_or(0))
            .min(self.budget);
        let is_unique = rules.iter().any(|rule| matches!(rule, Rule::UniqueItems));
        let item = |index| {
            let mut schemas = self.plan.item_schemas(rules, index);
            schemas.extend(contained.filter(|_| Some(index) < count));
            self.value(
                schemas,
                Wish {
                    is_lean: wish.is_lean && !is_unique,
                    ..Wish::ANYTHING
                },
            )
        };
        (0..length).map(item).collect()
    }

    fn object(&mut self, rules: &[&Rule], wish: Wish) -> Map<String, Value> {
        let plan = self.plan;
        let all: Vec<_> = rules.iter().filter_map(|rule| rule.members()).collect();
        let named = all.iter().flat_map(|members| plan.table(members.named));
        let mut object = Map::new();
        for entry in named.clone() {
            if entry.role != Role::Optional || (!wish.is_lean && !self.sampler.one_in(3)) {
                self.add_member(&mut object, &all, plan.name(entry.name), wish);
            }
        }
        let is_map = named.clone().next().is_none();
        let size = self.size(
            rules,
            types::OBJECT,
            Wish {
                is_lean: wish.is_lean || !is_map,
                ..wish
            },
        );
        let mut declared = named.map(|entry| plan.name(entry.name).to_owned());
        for _ in 0..(size * 2).min(self.budget) + named_count(&all) {
            if object.len() >= size {
                break;
            }
            let name = declared
                .next()
                .unwrap_or_else(|| self.other_name(rules, &all));
            self.add_member(&mut object, &all, &name, wish);
        }
        object
    }

    fn other_name(&mut self, rules: &[&Rule], all: &[&Members]) -> String {
        let patterns: Vec<_> = all
            .iter()
            .flat_map(|members| self.plan.list(members.patterned).iter().step_by(2))
            .collect();
        if let Some(&&pattern) = self.sampler.pick(&patterns) {
            return self.string(&[&Rule::Matches(pattern)], Wish::ANYTHING);
        }
        let schemas = rules.iter().filter_map(|rule| match **rule {
            Rule::PropertyNames(schema) => Some(schema),
            _ => None,
        });
        let name = self.value(
            schemas.collect(),
            Wish {
                types: types::STRING,
                ..Wish::ANYTHING
            },
        );
        name.as_str().unwrap_or_default().to_owned()
    }

    fn add_member(
        &mut self,
        object: &mut Map<String, Value>,
        all: &[&Members],
        name: &str,
        wish: Wish,
    ) {
        let mut checker = Checker::new(self.plan, Json::EMPTY_OBJECT);
        let schemas: Vec<_> = all
            .iter()
            .flat_map(|members| checker.schemas_of(members, name, Json::EMPTY_OBJECT))
            .collect();
        if !schemas.contains(&NEVER) && !object.contains_key(name) {
            object.insert(
                name.to_owned(),
                self.value(
                    schemas,
                    Wish {
                        is_lean: wish.is_lean,
                        ..Wish::ANYTHING
                    },
                ),
            );
        }
    }
}

fn named_count(all: &[&Members]) -> usize {
    all.iter().map(|members| members.named.range().len()).sum()
}
