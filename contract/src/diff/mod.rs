//! What changed between two contracts, and whom it breaks.
//!
//! Schemas are compared by meaning, through references. Narrowing an input or widening an output
//! breaks callers; the reverse does not. A change is called safe only when that is proved.

mod arrays;
mod change;
mod definitions;
mod example;
mod gap;
mod notes;
mod objects;
mod proof;
mod scalars;
mod schemas;
mod unions;

use std::collections::HashSet;
use std::fmt;

pub use change::{Change, Impact, Place};

use crate::mend::Mend;
use crate::model::Contract;
use crate::text;

/// Compares two contracts.
///
/// ```
/// use mcpwright_contract::{diff, model::Contract};
/// use serde_json::json;
///
/// let with_limit = |maximum: u32| {
///     let limit = json!({"type": "integer", "maximum": maximum});
///     let input = json!({"type": "object", "properties": {"limit": limit}});
///     Contract::from_value(json!({"tools": [{"name": "search", "inputSchema": input}]}))
/// };
/// let changes = diff(&with_limit(100)?, &with_limit(50)?);
/// assert!(changes.is_breaking());
/// assert_eq!(changes.changes()[0].example, Some(json!({"limit": 51})));
/// assert!(!diff(&with_limit(50)?, &with_limit(100)?).is_breaking());
/// # Ok::<(), String>(())
/// ```
pub fn diff(old: &Contract, new: &Contract) -> Diff {
    diff_mended((old, &[]), (new, &[]))
}

/// As [`diff`], for contracts that needed mends to load. A mend that only the new one needs is
/// possibly breaking, as clients get the schema as it was written.
pub fn diff_mended(
    (old, old_mends): (&Contract, &[Mend]),
    (new, new_mends): (&Contract, &[Mend]),
) -> Diff {
    let mut changes = definitions::compare(old, new);
    let known: HashSet<_> = old_mends
        .iter()
        .map(|mend| (mend.flaw, mend.within(old)))
        .collect();
    let fresh = new_mends
        .iter()
        .filter(|mend| !known.contains(&(mend.flaw, mend.within(new))));
    changes.extend(fresh.map(|mend| Change {
        impact: Impact::PossiblyBreaking,
        subject: format!("tool {}", text::brief(mend.within(new).0)),
        message: format!("it now needs mending: {}", mend.message),
        example: None,
        place: Place::New(mend.pointer.clone()),
    }));
    changes.sort_by_key(|change| std::cmp::Reverse(change.impact));
    Diff(changes)
}

/// Every change, the worst first. It displays as a report.
#[derive(Clone, Debug, PartialEq)]
pub struct Diff(Vec<Change>);

impl Diff {
    /// The changes; none, if the contracts mean the same.
    pub fn changes(&self) -> &[Change] {
        &self.0
    }

    /// Whether any change is breaking, or possibly breaking.
    pub fn is_breaking(&self) -> bool {
        self.0
            .iter()
            .any(|change| change.impact >= Impact::PossiblyBreaking)
    }

    /// Such as "1 breaking, 2 safe".
    pub fn summary(&self) -> String {
        let alike = self.0.chunk_by(|one, other| one.impact == other.impact);
        let counts: Vec<_> = alike
            .map(|changes| format!("{} {}", changes.len(), changes[0].impact))
            .collect();
        if counts.is_empty() {
            "no changes".to_owned()
        } else {
            counts.join(", ")
        }
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for change in &self.0 {
            writeln!(f, "{change}")?;
        }
        f.write_str(&self.summary())
    }
}
