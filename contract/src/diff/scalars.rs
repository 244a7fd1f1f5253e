//! Bounds, sizes, patterns and formats.

use std::cmp::Ordering;

use jsonschema_regex::StringSearch;
use serde_json::Value;

use super::gap::{Probe, Unproved, Wording};
use super::proof::{Case, Prover};
use crate::json::Number;
use crate::schema::plan::Rule;
use crate::schema::types;
use crate::text::brief;

/// One end of a range of numbers.
#[derive(Clone, Copy)]
struct Bound {
    limit: Number,
    /// The side of the limit on which the allowed numbers lie.
    side: Ordering,
    is_exclusive: bool,
}

impl Bound {
    fn of(rule: &Rule) -> Option<Self> {
        let (limit, side, is_exclusive) = match *rule {
            Rule::Minimum(limit) => (limit, Ordering::Greater, false),
            Rule::ExclusiveMinimum(limit) => (limit, Ordering::Greater, true),
            Rule::Maximum(limit) => (limit, Ordering::Less, false),
            Rule::ExclusiveMaximum(limit) => (limit, Ordering::Less, true),
            _ => return None,
        };
        Some(Self {
            limit,
            side,
            is_exclusive,
        })
    }

    /// Among integers, "more than 0" is "at least 1".
    fn for_integers(self) -> Self {
        let (limit, inward) = (self.limit.to_f64(), f64::from(self.side as i8));
        let nearest = (limit * inward).ceil() * inward;
        let nearest = Number::Float(if self.is_exclusive && nearest == limit {
            nearest + inward
        } else {
            nearest
        });
        let is_exact = nearest.exact_integer().is_some() && limit.abs() < 1e15;
        if is_exact {
            Self {
                limit: nearest,
                is_exclusive: false,
                ..self
            }
        } else {
            self
        }
    }

    fn is_within(self, outer: Self) -> bool {
        match self.limit.compare(outer.limit) {
            Ordering::Equal => self.is_exclusive || !outer.is_exclusive,
            order => order == self.side,
        }
    }

    fn shown(self) -> String {
        format!(
            "{}{}",
            self.limit,
            if self.is_exclusive {
                " (exclusive)"
            } else {
                ""
            }
        )
    }
}

impl<'p> Prover<'p> {
    /// A rule that is about another type holds.
    pub(super) fn scalar(&mut self, case: &Case<'_, 'p>, rule: &Rule) -> Unproved {
        let is_number = case.types & types::NUMBER != 0;
        match (*rule, case.types) {
            (Rule::Enum(..), _) => Some((
                Probe::Anywhere,
                Wording::Demands("limited to listed values".to_owned()),
            )),
            (Rule::MultipleOf(divisor), _) if is_number => multiple(case, divisor),
            _ if is_number => bound(case, Bound::of(rule)?),
            (Rule::Matches(index), types::STRING) => {
                self.pattern(case, self.taker.patterns[index as usize].source())
            }
            (Rule::Formatted(format), types::STRING) => {
                let own: Vec<_> = case
                    .rules
                    .iter()
                    .filter_map(|rule| {
                        if let Rule::Formatted(own) = rule {
                            Some(own.name())
                        } else {
                            None
                        }
                    })
                    .collect();
                let wording = differs(
                    "the format",
                    own.first().map(ToString::to_string),
                    format.name().to_owned(),
                );
                (!own.contains(&format.name())).then_some((Probe::Anywhere, wording))
            }
            _ => self.size(case, rule),
        }
    }

    fn size(&self, case: &Case<'_, 'p>, rule: &Rule) -> Unproved {
        let (least, most) = self.sender.size_bounds(case.rules, case.types);
        let (lowest, highest) = self.taker.size_bounds(&[rule], case.types);
        let [shortest, longest] = match case.types {
            types::STRING => ["`minLength`", "`maxLength`"],
            types::ARRAY => ["`minItems`", "`maxItems`"],
            _ => ["`minProperties`", "`maxProperties`"],
        };
        if least < lowest {
            let own = (least > 0).then(|| least.to_string());
            Some((
                Probe::OfSize(least as usize),
                differs(shortest, own, lowest.to_string()),
            ))
        } else {
            let own = (most < u32::MAX).then(|| most.to_string());
            (most > highest).then(|| {
                (
                    Probe::OfSize(least.max(highest + 1) as usize),
                    differs(longest, own, highest.to_string()),
                )
            })
        }
    }

    fn pattern(&self, case: &Case<'_, 'p>, source: &str) -> Unproved {
        let own = case.rules.iter().filter_map(|rule| match **rule {
            Rule::Matches(index) => Some(self.sender.patterns[index as usize].source()),
            _ => None,
        });
        let own: Vec<_> = own.collect();
        if own.contains(&source) {
            return None;
        }
        let translate = |source| jsonschema_regex::to_standard_regex(source).ok();
        let matching: Vec<_> = own.iter().copied().filter_map(translate).collect();
        let matching: Vec<_> = matching.iter().map(AsRef::as_ref).collect();
        let probe = match translate(source)
            .map(|failing| jsonschema_regex::string_matching(&matching, &[&failing]))
        {
            Some(StringSearch::NoString) => return None,
            Some(StringSearch::Found(text)) => Probe::Among(vec![text.into()]),
            _ => Probe::Anywhere,
        };
        Some((
            probe,
            differs("the pattern", own.first().map(brief), brief(source)),
        ))
    }
}

fn differs(what: &'static str, sender: Option<String>, taker: String) -> Wording {
    Wording::Differs(what, sender.unwrap_or_else(|| "none".to_owned()), taker)
}

fn bound(case: &Case<'_, '_>, outer: Bound) -> Unproved {
    let own: Vec<_> = case
        .rules
        .iter()
        .filter_map(|rule| Bound::of(rule))
        .filter(|own| own.side == outer.side)
        .collect();
    let tightened = |own: Bound| {
        if case.types == types::INTEGER {
            own.for_integers()
        } else {
            own
        }
    };
    if own.iter().any(|&own| tightened(own).is_within(outer)) {
        return None;
    }
    let (limit, outward) = (outer.limit.to_f64(), -f64::from(outer.side as i8));
    let beyond =
        [0.0, 1.0, 0.5, 2.0, 10.0].map(|distance| Number::Float(limit + distance * outward));
    let between = own
        .iter()
        .map(|own| Number::Float(own.limit.to_f64().midpoint(limit)));
    let numbers = beyond
        .into_iter()
        .chain([outer.limit])
        .chain(own.iter().map(|own| own.limit))
        .chain(between);
    let values = numbers.filter_map(|number| number.to_string().parse::<Value>().ok());
    let what = if outer.side == Ordering::Greater {
        "the minimum"
    } else {
        "the maximum"
    };
    Some((
        Probe::Among(values.collect()),
        differs(what, own.first().map(|own| own.shown()), outer.shown()),
    ))
}

fn multiple(case: &Case<'_, '_>, divisor: Number) -> Unproved {
    let own: Vec<_> = case
        .rules
        .iter()
        .filter_map(|rule| {
            if let Rule::MultipleOf(own) = rule {
                Some(*own)
            } else {
                None
            }
        })
        .collect();
    let unit = (case.types == types::INTEGER).then_some(Number::Signed(1));
    let holds = own
        .iter()
        .chain(&unit)
        .any(|own| own.is_multiple_of(divisor));
    (!holds).then(|| {
        (
            Probe::Anywhere,
            differs(
                "`multipleOf`",
                own.first().map(Number::to_string),
                divisor.to_string(),
            ),
        )
    })
}
