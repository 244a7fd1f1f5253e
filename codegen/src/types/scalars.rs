//! Numbers, strings and enums of strings.

use std::collections::HashSet;

use serde_json::Value;

use super::kinds::Kinds;
use super::shape::{Body, Bounds, Choice, Shape};
use super::simplify::{Hint, Simplifier};
use super::view::View;
use crate::names::{self, Scope};

impl<'a> Simplifier<'a> {
    /// One shape for the values of all `cases`, which are of one JSON type.
    pub(super) fn scalar(&mut self, whole: &View<'a>, cases: &[View<'a>], hint: &Hint) -> Shape {
        match cases.iter().map(|case| case.kinds).collect() {
            Kinds::NULL => Shape::Null,
            Kinds::BOOLEAN => Shape::Boolean,
            Kinds::INTEGER => Shape::Integer(Bounds {
                min: cases
                    .iter()
                    .map(|case| bounds(case).min)
                    .fold(f64::INFINITY, f64::min),
                max: cases
                    .iter()
                    .map(|case| bounds(case).max)
                    .fold(f64::NEG_INFINITY, f64::max),
            }),
            Kinds::STRING => match listed_strings(cases) {
                Some(strings) => {
                    Shape::Named(self.declare(whole, hint, Body::Choice(choices(strings))))
                }
                None => Shape::String,
            },
            _ => Shape::Number,
        }
    }
}

fn bounds(view: &View<'_>) -> Bounds {
    let (mut min, mut max) = (f64::NEG_INFINITY, f64::INFINITY);
    for atom in &view.atoms {
        let bound = |keyword| atom.get(keyword).and_then(Value::as_f64);
        let listed = || {
            atom.values()
                .into_iter()
                .flatten()
                .filter_map(Value::as_f64)
        };
        let lower = [
            bound("minimum"),
            bound("exclusiveMinimum").map(|at| at.floor() + 1.0),
            listed().reduce(f64::min),
        ];
        let upper = [
            bound("maximum"),
            bound("exclusiveMaximum").map(|at| at.ceil() - 1.0),
            listed().reduce(f64::max),
        ];
        min = lower.into_iter().flatten().fold(min, f64::max);
        max = upper.into_iter().flatten().fold(max, f64::min);
    }
    Bounds {
        min: min.ceil(),
        max: max.floor(),
    }
}

/// Each string with its description, unless some case takes any string.
fn listed_strings<'a>(cases: &[View<'a>]) -> Option<Vec<(&'a str, Option<String>)>> {
    let mut strings = Vec::new();
    for case in cases {
        let listed = case.strings()?;
        let describes_one = cases.len() > 1 && listed.len() == 1;
        let own = |keyword| {
            case.atoms.last()?.value[keyword]
                .as_str()
                .map(str::to_owned)
        };
        let doc = own("description")
            .or_else(|| own("title"))
            .filter(|_| describes_one);
        strings.extend(listed.into_iter().map(|string| (string, doc.clone())));
    }
    let mut seen = HashSet::new();
    strings.retain(|(string, _)| seen.insert(*string));
    Some(strings).filter(|strings| !strings.is_empty())
}

pub(super) fn choices(strings: Vec<(&str, Option<String>)>) -> Vec<Choice> {
    let values: Vec<_> = strings.iter().map(|(value, _)| *value).collect();
    let names = Scope::default().claim_all(&values, names::variant_candidates);
    strings
        .into_iter()
        .zip(names)
        .map(|((value, doc), name)| Choice {
            name,
            value: value.to_owned(),
            doc,
        })
        .collect()
}
