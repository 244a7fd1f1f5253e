//! One difference, and what it means for callers.

use std::fmt;

use serde_json::Value;

use crate::text;

/// The longest example that is shown as text.
const LONGEST_EXAMPLE: usize = 400;

/// What a change means for callers, from the mildest to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Impact {
    /// All that worked still does.
    Safe,
    /// Only words changed. Programs go on working, but a model may act differently.
    Description,
    /// It could not be shown to be safe.
    PossiblyBreaking,
    /// Something that worked no longer does.
    Breaking,
}

impl fmt::Display for Impact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Safe => "safe",
            Self::Description => "description",
            Self::PossiblyBreaking => "possibly-breaking",
            Self::Breaking => "breaking",
        })
    }
}

/// One difference.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// What it means for callers.
    pub impact: Impact,
    /// What changed, such as `tool "search", input /limit`.
    pub subject: String,
    /// How it changed.
    pub message: String,
    /// Arguments that were valid and no longer are, or a result that is valid and was not.
    pub example: Option<Value>,
    /// Where it is: in the new contract, unless it is only in the old one.
    pub place: Place,
}

/// A JSON Pointer into [`Contract::to_value`](crate::model::Contract::to_value) of one of
/// the two contracts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// In the old contract.
    Old(String),
    /// In the new contract.
    New(String),
}

impl Change {
    /// The example as JSON, cut if it is long.
    pub fn shown_example(&self) -> Option<String> {
        let example = self.example.as_ref()?.to_string();
        Some(text::printable(&text::cut(&example, LONGEST_EXAMPLE)).into_owned())
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            impact,
            subject,
            message,
            ..
        } = self;
        write!(
            f,
            "{impact}: {}: {}",
            text::printable(subject),
            text::printable(message)
        )?;
        self.shown_example()
            .map_or(Ok(()), |example| write!(f, "\n  example: {example}"))
    }
}
