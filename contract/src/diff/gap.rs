//! A way in which a value might pass one schema, the sender's, and fail another, the taker's.

use serde_json::Value;

use crate::schema::plan::{Id, Rule};
use crate::schema::types::Types;
use crate::text::pointer_segment;

#[derive(Clone)]
pub(super) struct Gap {
    /// The way down from the root, innermost first, with the sender's schemas above each step.
    pub(super) trail: Vec<(Vec<Id>, Step)>,
    /// The sender's schemas at the end of the trail, and the type that is in question.
    pub(super) schemas: Vec<Id>,
    pub(super) types: Types,
    /// The taker's rule that may fail, and its node. `None` if any such value fails.
    pub(super) rule: Option<(Id, Rule)>,
    pub(super) probe: Probe,
    pub(super) wording: Wording,
    /// Only the taker declares this property; the sender merely tolerates it.
    pub(super) is_under_undeclared_name: bool,
}

#[derive(Clone)]
pub(super) enum Step {
    Name(String),
    /// A property that neither schema names, such as this one.
    OtherName(String),
    Index(usize),
    /// Any item from this index on.
    LaterIndex(usize),
}

/// Where to look for a value that shows the gap.
#[derive(Clone)]
pub(super) enum Probe {
    Anywhere,
    Among(Vec<Value>),
    OfSize(usize),
    Without(String),
    WithRepeatedItem,
}

/// Words that work whichever of the two schemas is the older.
#[derive(Clone)]
pub(super) enum Wording {
    /// What the sender allows and the taker does not.
    Allows(String),
    /// What the taker demands and the sender does not.
    Demands(String),
    /// What differs, as the sender has it and as the taker does.
    Differs(&'static str, String, String),
    /// A keyword that was not shown to hold.
    Undecided(&'static str),
    /// Only the sender allows this property or item.
    Exists,
}

/// `None` when a rule was shown to hold.
pub(super) type Unproved = Option<(Probe, Wording)>;

impl Gap {
    pub(super) fn path(&self) -> String {
        let steps = self.trail.iter().rev().map(|(_, step)| match step {
            Step::Name(name) => pointer_segment(name).into_owned(),
            Step::Index(index) => index.to_string(),
            Step::OtherName(_) | Step::LaterIndex(_) => "*".to_owned(),
        });
        let missing = if let Probe::Without(name) = &self.probe {
            Some(pointer_segment(name).into_owned())
        } else {
            None
        };
        steps
            .chain(missing)
            .flat_map(|segment| ["/".to_owned(), segment])
            .collect()
    }

    /// Whether it names one thing that the other schema lacks.
    pub(super) fn is_definite(&self) -> bool {
        matches!(self.wording, Wording::Allows(_) | Wording::Demands(_))
    }

    pub(super) fn message(&self, is_sender_old: bool) -> String {
        let (lost, gained) = if is_sender_old {
            ("no longer", "now")
        } else {
            ("now", "no longer")
        };
        let is_other = matches!(
            self.trail.first(),
            Some((_, Step::OtherName(_) | Step::LaterIndex(_)))
        );
        match &self.wording {
            _ if self.is_under_undeclared_name && is_sender_old => {
                "added to an open object, which took any value under this name".to_owned()
            }
            _ if self.is_under_undeclared_name => {
                "removed from an open object, which now takes any value under this name".to_owned()
            }
            Wording::Exists if is_other => format!("others are {lost} allowed"),
            Wording::Exists => if is_sender_old { "removed" } else { "added" }.to_owned(),
            Wording::Allows(what) => format!("{lost} allows {what}"),
            Wording::Demands(what) => format!("is {gained} {what}"),
            Wording::Differs(what, old, new) if is_sender_old => {
                format!("{what} changed from {old} to {new}")
            }
            Wording::Differs(what, new, old) => format!("{what} changed from {old} to {new}"),
            Wording::Undecided(keyword) => format!("what `{keyword}` allows may have changed"),
        }
    }
}
