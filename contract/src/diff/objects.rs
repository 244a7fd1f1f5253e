//! The properties of an object.

use indexmap::{IndexMap, IndexSet};

use super::gap::{Gap, Probe, Step, Unproved, Wording};
use super::proof::{Case, Prover, closure};
use crate::schema::plan::{ANY, Id, Members, Pattern, Plan, Role, Rule};
use crate::schema::types;

/// What one rule says of an object's properties.
pub(super) struct Layout<'p> {
    declared: IndexMap<&'p str, Id>,
    pub(super) required: IndexSet<&'p str>,
    patterned: Vec<(&'p Pattern, Id)>,
    other: Id,
}

impl<'p> Layout<'p> {
    fn of_members(plan: &'p Plan, members: &Members) -> Self {
        let entries = |skipped| {
            plan.table(members.named)
                .iter()
                .filter(move |entry| entry.role != skipped)
        };
        Self {
            declared: entries(Role::Undeclared)
                .map(|entry| (plan.name(entry.name), entry.schema))
                .collect(),
            required: entries(Role::Optional)
                .map(|entry| plan.name(entry.name))
                .collect(),
            patterned: plan
                .list(members.patterned)
                .chunks(2)
                .map(|pair| (&plan.patterns[pair[0] as usize], pair[1]))
                .collect(),
            other: members.additional.unwrap_or(ANY),
        }
    }

    /// `unevaluatedProperties` is `additionalProperties`, when what is evaluated never varies.
    fn of_unevaluated(plan: &'p Plan, owner: Id, other: Id) -> Option<Self> {
        let mut layout = Self {
            declared: IndexMap::new(),
            required: IndexSet::new(),
            patterned: Vec::new(),
            other,
        };
        for id in closure(plan, vec![owner]) {
            for rule in plan.rules_of(id) {
                match rule {
                    Rule::Object(members) => {
                        let part = Self::of_members(plan, members);
                        layout
                            .declared
                            .extend(part.declared.keys().map(|name| (*name, ANY)));
                        layout
                            .patterned
                            .extend(part.patterned.iter().map(|(pattern, _)| (*pattern, ANY)));
                        layout.other = members.additional.map_or(layout.other, |_| ANY);
                    }
                    Rule::UnevaluatedProperties(_) if id != owner => layout.other = ANY,
                    Rule::AnyOf(..) | Rule::OneOf(..) | Rule::If(..) | Rule::Dependent(..) => {
                        return None;
                    }
                    _ => {}
                }
            }
        }
        Some(layout)
    }

    fn of_rule(plan: &'p Plan, owner: Id, rule: &Rule) -> Option<Self> {
        match rule {
            Rule::Object(members) => Some(Self::of_members(plan, members)),
            Rule::UnevaluatedProperties(other) => Self::of_unevaluated(plan, owner, *other),
            _ => None,
        }
    }

    pub(super) fn all(plan: &'p Plan, schemas: &[Id]) -> Vec<Self> {
        let rules = schemas
            .iter()
            .flat_map(|&id| plan.rules_of(id).iter().map(move |rule| (id, rule)));
        rules
            .filter_map(|(id, rule)| Self::of_rule(plan, id, rule))
            .collect()
    }

    /// A name that a pattern gives up on is refused by the validator, whatever is said here.
    fn schemas_of(&self, name: &str) -> Vec<Id> {
        let matching = self
            .patterned
            .iter()
            .filter(|(pattern, _)| pattern.is_match(name) != Some(false));
        let mut schemas: Vec<_> = matching
            .map(|(_, schema)| *schema)
            .chain(self.declared.get(name).copied())
            .collect();
        if schemas.is_empty() {
            schemas.push(self.other);
        }
        schemas
    }
}

pub(super) fn schemas_of(layouts: &[Layout<'_>], name: &str) -> Vec<Id> {
    layouts
        .iter()
        .flat_map(|layout| layout.schemas_of(name))
        .filter(|&schema| schema != ANY)
        .collect()
}

impl<'p> Prover<'p> {
    pub(super) fn object(&mut self, case: &Case<'_, 'p>, owner: Id, rule: &Rule) -> Vec<Gap> {
        let gap = |probe, wording| case.gap(Some((owner, *rule)), probe, wording);
        let Some(taker) = Layout::of_rule(self.taker, owner, rule) else {
            return vec![gap(
                Probe::Anywhere,
                Wording::Undecided("unevaluatedProperties"),
            )];
        };
        let own = Layout::all(self.sender, case.schemas);
        let is_optional = |name: &&&str| !own.iter().any(|layout| layout.required.contains(**name));
        let missing = taker.required.iter().filter(is_optional);
        let mut gaps: Vec<_> = missing
            .map(|name| {
                gap(
                    Probe::Without((*name).to_owned()),
                    Wording::Demands("required".to_owned()),
                )
            })
            .collect();
        let names: IndexSet<_> = own
            .iter()
            .chain([&taker])
            .flat_map(|layout| layout.declared.keys().copied())
            .collect();
        for &name in &names {
            let schemas = schemas_of(&own, name);
            let is_tolerated =
                schemas.is_empty() && !own.iter().any(|layout| layout.declared.contains_key(name));
            for schema in taker.schemas_of(name) {
                let mut found =
                    self.descend(case, Step::Name(name.to_owned()), schemas.clone(), schema);
                if is_tolerated {
                    found.truncate(1);
                    found
                        .iter_mut()
                        .for_each(|gap| gap.is_under_undeclared_name = true);
                }
                gaps.extend(found);
            }
        }
        gaps.extend(self.other_names(case, &own, &taker, &names));
        gaps
    }

    /// The properties that neither side names.
    fn other_names(
        &mut self,
        case: &Case<'_, 'p>,
        own: &[Layout<'p>],
        taker: &Layout<'p>,
        names: &IndexSet<&str>,
    ) -> Vec<Gap> {
        let (plain, patterned): (Vec<_>, Vec<_>) =
            own.iter().partition(|layout| layout.patterned.is_empty());
        let certain: Vec<_> = plain.iter().map(|layout| layout.other).collect();
        let (own_patterns, own_other) = patterned
            .first()
            .map_or((&[][..], ANY), |layout| (&layout.patterned, layout.other));
        let has = |patterns: &[(&Pattern, Id)], sought: &Pattern| {
            patterns
                .iter()
                .any(|(pattern, _)| pattern.source() == sought.source())
        };
        let demands = taker
            .patterned
            .iter()
            .map(|(pattern, schema)| (Some(*pattern), *schema));
        let mut gaps = Vec::new();
        for (demanding, schema) in demands.chain([(None, taker.other)]) {
            // Such a name falls under one of the sender's patterns, or under none.
            let mut ways: Vec<_> = own_patterns
                .iter()
                .map(|(pattern, own)| (Some(*pattern), *own))
                .chain([(None, own_other)])
                .collect();
            match demanding {
                Some(pattern) if has(own_patterns, pattern) => {
                    ways.retain(|(own, _)| own.map(Pattern::source) == Some(pattern.source()))
                }
                Some(_) => {}
                None => ways.retain(|(own, _)| own.is_none_or(|own| !has(&taker.patterned, own))),
            }
            for (pattern, own) in ways {
                let example = demanding
                    .or(pattern)
                    .and_then(|pattern| jsonschema_regex::pattern_example(pattern.source()));
                let mut name = example.unwrap_or_else(|| "other".to_owned());
                while names.contains(name.as_str()) {
                    name.push('_');
                }
                gaps.extend(self.descend(
                    case,
                    Step::OtherName(name),
                    [&certain[..], &[own]].concat(),
                    schema,
                ));
            }
        }
        gaps
    }

    pub(super) fn names(&mut self, case: &Case<'_, 'p>, schema: Id) -> Unproved {
        let own = case.rules.iter().filter_map(|rule| {
            if let Rule::PropertyNames(own) = rule {
                Some(*own)
            } else {
                None
            }
        });
        let holds = self.prove(own.collect(), types::STRING, schema).is_empty();
        (!holds).then_some((Probe::Anywhere, Wording::Undecided("propertyNames")))
    }
}
