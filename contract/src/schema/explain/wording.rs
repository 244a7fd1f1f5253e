//! The words of faults: what was expected, what came, and what was probably meant.

use std::fmt;

use crate::json::{Json, Shape};
use crate::schema::check::{Checker, Refusal, canonical_text, equal_items};
use crate::schema::plan::{Id, Members, NEVER, Plan, Role, Rule, Span};
use crate::schema::types;
use crate::text::{brief, cut, nearest};

const MOST_CHOICES_SHOWN: usize = 30;
const MOST_BRANCHES_READ: usize = 1000;
const LONGEST_PATTERN: usize = 200;

/// A closed set of values.
#[derive(Default)]
pub(super) struct Choices<'p> {
    strings: Vec<&'p str>,
    /// As canonical text.
    others: Vec<&'p str>,
}

impl<'p> Choices<'p> {
    pub(super) fn of(plan: &'p Plan, strings: Span, others: Span) -> Self {
        Self {
            strings: plan.names(strings).collect(),
            others: plan.names(others).collect(),
        }
    }

    /// The values of an enum, or of a union of enums.
    pub(super) fn allowed_by(plan: &'p Plan, id: Id) -> Option<Self> {
        let mut choices = Self::default();
        let mut pending = vec![id];
        for _ in 0..MOST_BRANCHES_READ {
            let Some(id) = pending.pop() else {
                return Some(choices);
            };
            if let Some((strings, others)) = plan.enumeration(id) {
                choices.strings.extend(plan.names(strings));
                choices.others.extend(plan.names(others));
            } else if plan.node(id).types == types::NULL {
                choices.others.push("null");
            } else {
                let branches = plan.all_rules(id).find_map(Rule::branches)?;
                pending.extend(plan.list(branches).iter().rev());
            }
        }
        None
    }

    pub(super) fn has(&self, value: Json<'_>) -> bool {
        match value.as_str() {
            Some(text) => self.strings.contains(&text),
            None => self.others.contains(&&*canonical_text(value)),
        }
    }

    pub(super) fn refusing(&self, value: Json<'_>) -> String {
        let meant = value
            .as_str()
            .and_then(|text| suggestion(text, self.strings.iter().copied()));
        format!(
            "expected {self}, got {}{}",
            brief(&value),
            meant.unwrap_or_default()
        )
    }

    fn listed(&self) -> String {
        let others = self.others.iter().map(|text| cut(text, 80).into_owned());
        let shown: Vec<_> = self
            .strings
            .iter()
            .map(brief)
            .chain(others)
            .take(MOST_CHOICES_SHOWN)
            .collect();
        match self.strings.len() + self.others.len() - shown.len() {
            0 => shown.join(", "),
            more => format!("{} and {more} more", shown.join(", ")),
        }
    }
}

impl fmt::Display for Choices<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.strings.len() + self.others.len() {
            0 => f.write_str("nothing"),
            1 => f.write_str(&self.listed()),
            _ => write!(f, "one of {}", self.listed()),
        }
    }
}

fn suggestion<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    Some(format!("; did you mean {}?", brief(nearest(given, known)?)))
}

/// What to send for the schema `id`, if there is anything to say.
pub(super) fn expectation(plan: &Plan, id: Id) -> Option<String> {
    let types = plan.node(id).types;
    let choices = Choices::allowed_by(plan, id).map(|choices| choices.to_string());
    choices.or_else(|| (types != types::ALL).then(|| types::in_words(types)))
}

/// For a value whose type cannot pass.
pub(super) fn mismatch(plan: &Plan, id: Id, value: Json<'_>) -> String {
    match expectation(plan, id) {
        Some(expected) if plan.node(id).types != 0 => {
            format!("expected {expected}, got {}", brief(&value))
        }
        _ => "no value is allowed here".to_owned(),
    }
}

pub(super) fn unknown(plan: &Plan, declared: &[Members], key: &str, object: Json<'_>) -> String {
    let entries = declared
        .iter()
        .flat_map(|members| plan.table(members.named));
    let allowed = entries.filter(|entry| entry.role != Role::Undeclared && entry.schema != NEVER);
    let names = Choices {
        strings: allowed.map(|entry| plan.name(entry.name)).collect(),
        others: Vec::new(),
    };
    let given: std::collections::HashSet<_> = object.members().map(|(key, _)| key).collect();
    let unused = names
        .strings
        .iter()
        .copied()
        .filter(|name| !given.contains(name));
    let advice = suggestion(key, unused).unwrap_or_else(|| {
        let patterned = declared
            .iter()
            .flat_map(|members| plan.list(members.patterned).chunks(2));
        let patterns = patterned
            .filter(|pair| pair[1] != NEVER)
            .take(MOST_CHOICES_SHOWN);
        let mut allowed: Vec<_> = patterns
            .map(|pair| format!("names that match {}", pattern(plan, pair[0])))
            .collect();
        if !names.strings.is_empty() {
            allowed.insert(0, names.listed());
        }
        if allowed.is_empty() {
            String::new()
        } else {
            format!("; allowed: {}", allowed.join(", "))
        }
    });
    format!("unknown property{advice}")
}

fn pattern(plan: &Plan, index: u32) -> String {
    cut(plan.patterns[index as usize].source(), LONGEST_PATTERN).into_owned()
}

fn counted(count: u32, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// For a rule that has no faults inside it to point at.
pub(super) fn broken<'v>(checker: &mut Checker<'_, 'v>, rule: &Rule, value: Json<'v>) -> String {
    let plan = checker.plan;
    let got = brief(&value);
    let sized = |bound, limit, one, many| {
        let size = match value.shape() {
            Shape::String(text) => format!("{}: {got}", text.chars().count()),
            Shape::Array(length) | Shape::Object(length) => length.to_string(),
            _ => got.clone(),
        };
        format!("expected {bound} {}, got {size}", counted(limit, one, many))
    };
    match *rule {
        Rule::Minimum(limit) => format!("expected at least {limit}, got {got}"),
        Rule::ExclusiveMinimum(limit) => format!("expected more than {limit}, got {got}"),
        Rule::Maximum(limit) => format!("expected at most {limit}, got {got}"),
        Rule::ExclusiveMaximum(limit) => format!("expected less than {limit}, got {got}"),
        Rule::MultipleOf(divisor) => format!("expected a multiple of {divisor}, got {got}"),
        Rule::MinLength(limit) => sized("at least", limit, "character", "characters"),
        Rule::MaxLength(limit) => sized("at most", limit, "character", "characters"),
        Rule::MinItems(limit) => sized("at least", limit, "item", "items"),
        Rule::MaxItems(limit) | Rule::Items(limit, _) => sized("at most", limit, "item", "items"),
        Rule::MinProperties(limit) => sized("at least", limit, "property", "properties"),
        Rule::MaxProperties(limit) => sized("at most", limit, "property", "properties"),
        Rule::Matches(index) => format!(
            "expected a string that matches {}, got {got}",
            pattern(plan, index)
        ),
        Rule::Formatted(format) => {
            format!(
                "expected the format {}, such as {}, got {got}",
                format.name(),
                brief(format.example())
            )
        }
        Rule::Enum(strings, others) => Choices::of(plan, strings, others).refusing(value),
        Rule::UniqueItems => {
            let (first, second) = equal_items(value).unwrap_or_default();
            format!("expected unique items, but items {first} and {second} are equal")
        }
        Rule::Contains(schema, least, most) => {
            let found = checker.count_passing(schema, value);
            let (bound, limit) = if found < least {
                ("at least", least)
            } else {
                ("at most", most)
            };
            let what = expectation(plan, schema)
                .map(|what| format!(" ({what})"))
                .unwrap_or_default();
            format!(
                "expected {bound} {} to match `contains`{what}, got {found}",
                counted(limit, "item", "items")
            )
        }
        Rule::Not(schema) => forbidden(plan, schema, &got),
        _ => format!("does not match the schema: {got}"),
    }
}

fn forbidden(plan: &Plan, schema: Id, got: &str) -> String {
    match *plan.rules_of(schema) {
        [] | [Rule::Enum(..)] => match expectation(plan, schema) {
            Some(forbidden) => format!("expected anything but {forbidden}, got {got}"),
            None => "no value is allowed here".to_owned(),
        },
        [Rule::Object(members)]
            if plan
                .table(members.named)
                .iter()
                .all(|entry| entry.role == Role::Undeclared)
                && members.required > 0 =>
        {
            let names = Choices::of(plan, members.named, Span(0, 0)).listed();
            format!(
                "must not have {names}{}",
                if members.required > 1 {
                    " together"
                } else {
                    ""
                }
            )
        }
        _ => format!("must not match the schema under `not`, but does: {got}"),
    }
}

pub(super) fn refusal(plan: &Plan, why: Refusal) -> String {
    match why {
        Refusal::TooDeep => "nested too deeply to be checked".to_owned(),
        Refusal::TooCostly(index) => {
            format!("takes too long to match against {}", pattern(plan, index))
        }
    }
}
