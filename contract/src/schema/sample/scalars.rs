//! Numbers and strings.

use regex_syntax::hir::{Class, Hir, HirKind};
use serde_json::Value;

use super::values::{Attempt, Wish};
use crate::json::Number;
use crate::schema::plan::Rule;
use crate::schema::types;

const LETTERS: [char; 12] = ['a', 'b', 'e', 'n', 'r', 't', 'Z', '7', '-', ' ', 'é', '𝄞'];

impl Attempt<'_> {
    pub(super) fn number(&mut self, rules: &[&Rule], is_integer: bool) -> Value {
        let mut step = if is_integer { 1.0 } else { 0.25 };
        let (mut least, mut most) = (f64::NEG_INFINITY, f64::INFINITY);
        for rule in rules {
            match **rule {
                Rule::Minimum(limit) | Rule::ExclusiveMinimum(limit) => {
                    least = least.max(limit.to_f64())
                }
                Rule::Maximum(limit) | Rule::ExclusiveMaximum(limit) => {
                    most = most.min(limit.to_f64())
                }
                Rule::MultipleOf(divisor) => step = divisor.to_f64(),
                _ => {}
            }
        }
        let (first, last) = ((least / step).ceil(), (most / step).floor());
        let offset = f64::from(self.sampler.random.u8(..40));
        let steps = match self.sampler.random.u8(..6) {
            0 if first.is_finite() => first,
            1 if last.is_finite() => last,
            _ if first > 0.0 => (first + offset).min(last),
            _ if last < 0.0 => (last - offset).max(first),
            _ => (offset - 8.0).max(first).min(last),
        };
        let is_narrow = last - first < 2.0 && !is_integer && self.sampler.one_in(2);
        let number = if is_narrow {
            least.midpoint(most)
        } else {
            steps * step
        };
        match Number::Float(number).exact_integer() {
            Some(integer) => (integer as i64).into(),
            None => number.into(),
        }
    }

    pub(super) fn string(&mut self, rules: &[&Rule], wish: Wish) -> String {
        let mut shaped = rules
            .iter()
            .filter(|rule| matches!(rule, Rule::Formatted(_) | Rule::Matches(_)))
            .collect::<Vec<_>>();
        self.sampler.random.shuffle(&mut shaped);
        let length = self.size(rules, types::STRING, wish);
        let mut text = String::new();
        match shaped.first().map(|rule| ***rule) {
            Some(Rule::Formatted(format)) => text.push_str(format.example()),
            Some(Rule::Matches(index))
                if let Some(parsed) = outline(self.plan.patterns[index as usize].source()) =>
            {
                self.write_match(&parsed, length, &mut text);
            }
            _ => {
                let letters = if wish.is_lean {
                    &LETTERS[..6]
                } else {
                    &LETTERS
                };
                text.extend((0..length).filter_map(|_| self.sampler.pick(letters)));
            }
        }
        self.budget = self.budget.saturating_sub(text.len() / 8);
        text
    }

    fn write_match(&mut self, parsed: &Hir, length: usize, text: &mut String) {
        match parsed.kind() {
            HirKind::Literal(literal) => text.push_str(&String::from_utf8_lossy(&literal.0)),
            HirKind::Class(Class::Unicode(class)) => {
                let is_member = |c: &char| {
                    class
                        .ranges()
                        .iter()
                        .any(|range| (range.start()..=range.end()).contains(c))
                };
                let printable: Vec<_> = (' '..='~').filter(is_member).collect();
                let first = class.ranges().first().map(|range| range.start());
                text.extend(self.sampler.pick(&printable).copied().or(first));
            }
            HirKind::Repetition(repeated) => {
                let missing = length.saturating_sub(text.len()) as u32;
                let wanted = if self.sampler.one_in(2) {
                    missing
                } else {
                    self.sampler.random.u32(..4)
                };
                for _ in 0..wanted.clamp(repeated.min, repeated.max.unwrap_or(u32::MAX)) {
                    let Some(budget) = self.budget.checked_sub(1) else {
                        return;
                    };
                    self.budget = budget;
                    self.write_match(&repeated.sub, length, text);
                }
            }
            HirKind::Capture(group) => self.write_match(&group.sub, length, text),
            HirKind::Concat(parts) => parts
                .iter()
                .for_each(|part| self.write_match(part, length, text)),
            HirKind::Alternation(parts) => {
                if let Some(part) = self.sampler.pick(parts) {
                    self.write_match(part, length, text);
                }
            }
            _ => {}
        }
    }
}

/// The pattern, less any look-ahead at its start.
fn outline(pattern: &str) -> Option<Hir> {
    let rest =
        jsonschema_regex::split_leading_lookaheads(pattern).and_then(|mut parts| parts.pop());
    let translated = jsonschema_regex::to_rust_regex(rest.as_deref().unwrap_or(pattern)).ok()?;
    regex_syntax::parse(&translated).ok()
}
