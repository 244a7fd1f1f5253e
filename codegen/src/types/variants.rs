//! Makes an enum of a union's alternatives, and finds how to tell them apart.

use std::collections::{BTreeMap, HashSet};

use super::kinds::Kinds;
use super::scalars::choices;
use super::shape::{Body, Condition, Id, Shape, Test, Variant};
use super::simplify::{Hint, Simplifier};
use super::unions::Alternative;
use super::view::{self, View};
use crate::names::{self, Scope};

/// For each required property that is one of some strings, those strings.
type Tags<'a> = BTreeMap<&'a str, Vec<&'a str>>;

/// What becomes one variant: an alternative, or all the scalar ones of one JSON type.
struct Case<'a> {
    alternatives: Vec<Alternative<'a>>,
    kinds: Kinds,
    tags: Tags<'a>,
}

impl<'a> Case<'a> {
    fn first(&self) -> &Alternative<'a> {
        &self.alternatives[0]
    }

    fn is_apart_from(&self, other: &Self) -> bool {
        let differs = |(key, ours): (&&str, &Vec<&str>)| {
            other
                .tags
                .get(key)
                .is_some_and(|theirs| !ours.iter().any(|value| theirs.contains(value)))
        };
        !self.kinds.meets(other.kinds) || self.tags.iter().any(differs)
    }
}

impl<'a> Simplifier<'a> {
    /// With `typed`, values of any other kind are allowed too.
    pub(super) fn union_body(
        &mut self,
        id: Id,
        alternatives: Vec<Alternative<'a>>,
        typed: Option<Kinds>,
        hint: &Hint,
    ) -> Body {
        let mut cases = group(alternatives);
        let tag = common_tag(&cases);
        let is_plain_object = |case: &Case<'_>| {
            let one_value = tag
                .and_then(|tag| case.tags.get(tag))
                .is_some_and(|values| values.len() == 1);
            one_value && case.first().view.definition.is_none()
        };
        if let Some(tag) = tag.filter(|_| typed.is_none() && cases.iter().all(is_plain_object)) {
            return self.tagged(id, tag, &cases, hint);
        }
        let serde_can_choose = typed.is_none() && !overlap(&cases);
        if serde_can_choose && cases.iter().any(|case| case.kinds.meets(Kinds::OBJECT)) {
            // serde would read an array as a struct, and an object as an enum of strings.
            let has_strings = |case: &Case<'_>| {
                case.kinds == Kinds::STRING && case.first().view.strings().is_some()
            };
            cases.sort_by_key(|case| (has_strings(case), case.kinds.meets(Kinds::OBJECT)));
        }
        let mut scope = Scope::reserving(if typed.is_some() { &["Other"] } else { &[] });
        let mut variants: Vec<_> = cases
            .iter()
            .map(|case| self.variant(case, &cases, tag, &mut scope, hint))
            .collect();
        let is_uniform = variants
            .iter()
            .all(|variant| variant.shape == variants[0].shape && variant.shape.named().is_empty());
        if is_uniform && typed.is_none() {
            return Body::Alias(variants.swap_remove(0).shape);
        }
        let mut tests = if serde_can_choose {
            Vec::new()
        } else {
            self.tests(&cases, &variants, tag)
        };
        if let Some(typed) = typed {
            tests.push(Test {
                variant: variants.len(),
                condition: Condition::Kinds(Kinds::ALL - typed),
            });
            variants.push(Variant {
                name: "Other".into(),
                doc: None,
                shape: Shape::Any,
            });
        }
        Body::Union { variants, tests }
    }

    fn tagged(&mut self, id: Id, tag: &str, cases: &[Case<'a>], hint: &Hint) -> Body {
        let choices = choices(
            cases
                .iter()
                .map(|case| (case.tags[tag][0], branch_text(case, "description")))
                .collect(),
        );
        let mut variants = Vec::new();
        for (choice, case) in choices.into_iter().zip(cases) {
            let view = &case.first().view;
            self.obligations.extend(
                view.possible()
                    .into_iter()
                    .map(|node| (Shape::Named(id), node)),
            );
            let record = self.record(view, &hint.inner(&choice.name), Some(tag));
            variants.push((choice, record));
        }
        Body::Tagged {
            tag: tag.to_owned(),
            variants,
        }
    }

    fn variant(
        &mut self,
        case: &Case<'a>,
        all: &[Case<'a>],
        tag: Option<&str>,
        scope: &mut Scope,
        hint: &Hint,
    ) -> Variant {
        let name = scope.claim(&variant_names(case, all, tag));
        let hint = hint.inner(&name);
        let views: Vec<_> = case
            .alternatives
            .iter()
            .map(|alternative| alternative.view.clone())
            .collect();
        let shape = match views.as_slice() {
            [only] => self.shape(only.clone(), &hint),
            _ => self.scalar(&views[0], &views, &hint),
        };
        Variant {
            name,
            doc: branch_text(case, "description").filter(|_| views.len() == 1),
            shape,
        }
    }

    /// The most demanding variant is tried first. Scalars are last, as only their kind is tested.
    fn tests(&mut self, cases: &[Case<'a>], variants: &[Variant], tag: Option<&str>) -> Vec<Test> {
        let mut order: Vec<_> = (0..cases.len()).collect();
        order.sort_by_cached_key(|&index| {
            let demands = cases[index].first().view.required().count();
            (
                cases[index].kinds.is_scalar(),
                std::cmp::Reverse(if tag.is_some() { 0 } else { demands }),
            )
        });
        let mut tests = Vec::new();
        for (position, &variant) in order.iter().enumerate() {
            let case = &cases[variant];
            let later = order[position + 1..].iter().map(|&index| &cases[index]);
            let rivals: Vec<_> = later
                .filter(|other| other.kinds.meets(case.kinds))
                .collect();
            let condition = match tag.and_then(|tag| case.tags.get_key_value(tag)) {
                Some((key, values)) => Condition::Tag {
                    key: (*key).to_owned(),
                    values: values.iter().map(|&value| value.to_owned()).collect(),
                },
                None if rivals.is_empty() || case.first().branches.is_empty() => {
                    Condition::Kinds(case.kinds)
                }
                None => Condition::Schema(case.kinds, view::part(&case.first().branches)),
            };
            for rival in rivals
                .iter()
                .filter(|rival| rival.first().may_overlap && !case.is_apart_from(rival))
            {
                let declared = rival.first().branches.last().cloned();
                self.obligations
                    .extend(declared.map(|node| (variants[variant].shape.clone(), node)));
            }
            tests.push(Test { variant, condition });
        }
        tests
    }
}

fn group(alternatives: Vec<Alternative<'_>>) -> Vec<Case<'_>> {
    let mut cases: Vec<Case<'_>> = Vec::new();
    for alternative in alternatives {
        let kinds = alternative.view.kinds;
        let same_scalar =
            |case: &&mut Case<'_>| case.kinds.is_scalar() && !(case.kinds | kinds).is_mixed();
        match cases.iter_mut().find(same_scalar) {
            Some(case) => {
                case.kinds = case.kinds | kinds;
                case.alternatives.push(alternative);
            }
            None => cases.push(Case {
                kinds,
                tags: tags(&alternative.view),
                alternatives: vec![alternative],
            }),
        }
    }
    cases
}

/// Whether two cases hold values of one JSON type, or one is itself a union.
fn overlap(cases: &[Case<'_>]) -> bool {
    let mut seen = HashSet::new();
    cases
        .iter()
        .any(|case| case.kinds.is_mixed() || case.kinds.split().any(|(name, _)| !seen.insert(name)))
}

fn tags<'a>(view: &View<'a>) -> Tags<'a> {
    let tag = |key| {
        let nodes = view.property(key);
        let property = View::new(Some(nodes.as_slice()).filter(|nodes| !nodes.is_empty())?);
        Some((
            key,
            property
                .strings()
                .filter(|strings| property.kinds == Kinds::STRING && !strings.is_empty())?,
        ))
    };
    view.required()
        .filter(|_| view.kinds == Kinds::OBJECT)
        .filter_map(tag)
        .collect()
}

/// A property whose value says which of the object cases applies.
fn common_tag<'a>(cases: &[Case<'a>]) -> Option<&'a str> {
    let objects: Vec<_> = cases
        .iter()
        .filter(|case| case.kinds.meets(Kinds::OBJECT))
        .collect();
    let tells_apart = |key: &&str| {
        let mut seen = HashSet::new();
        objects.iter().all(|case| {
            case.tags
                .get(key)
                .is_some_and(|values| values.iter().all(|value| seen.insert(*value)))
        })
    };
    objects.get(1)?.tags.keys().copied().find(tells_apart)
}

fn branch_text(case: &Case<'_>, keyword: &str) -> Option<String> {
    Some(
        case.first().branches.last()?.value[keyword]
            .as_str()?
            .to_owned(),
    )
}

/// Names for a variant, the most telling first.
fn variant_names(case: &Case<'_>, all: &[Case<'_>], tag: Option<&str>) -> Vec<String> {
    let view = &case.first().view;
    let by_kind = match case.kinds {
        Kinds::BOOLEAN => "Bool",
        Kinds::INTEGER => "Integer",
        Kinds::STRING => "String",
        Kinds::ARRAY => "List",
        kinds if kinds.is_scalar() => "Number",
        _ => "Object",
    };
    if case.kinds.is_scalar() {
        return vec![by_kind.to_owned()];
    }
    let rivals = all
        .iter()
        .filter(|other| !std::ptr::eq(*other, case) && other.kinds.meets(case.kinds));
    let has_rivals = rivals.clone().next().is_some();
    let by_tag = tag
        .and_then(|tag| case.tags.get(tag))
        .map(|values| values[0].to_owned());
    let by_content = || {
        let item = view.atoms.iter().find_map(|atom| atom.child("items"));
        let item = item.and_then(|item| {
            item.target()
                .and_then(|target| target.definition_name())
                .or(item.get("type")?.as_str().map(str::to_owned))
        });
        let constant = view
            .property_names()
            .into_iter()
            .find_map(|key| view.property(key).first()?.get("const")?.as_str());
        let is_own = |key: &&str| {
            rivals.clone().all(|rival| {
                !rival
                    .first()
                    .view
                    .atoms
                    .iter()
                    .any(|atom| atom.property(key).is_some())
            })
        };
        let own = view.required().chain(view.property_names()).find(is_own);
        item.map(|item| format!("{item} list"))
            .or(constant.or(own).map(str::to_owned))
    };
    let by_content = if has_rivals && by_tag.is_none() {
        by_content()
    } else {
        None
    };
    let telling = [
        by_tag,
        view.definition.clone(),
        branch_text(case, "title"),
        by_content,
    ];
    let telling = telling
        .into_iter()
        .flatten()
        .map(|text| names::variant_candidates(&text).swap_remove(0));
    telling.chain([by_kind.to_owned()]).collect()
}
