//! What the linter reports.

use std::fmt;

use crate::text;

/// One thing to fix.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's name, by which it can be allowed.
    pub rule: &'static str,
    /// False for a warning. What a named host refuses is an error.
    pub is_error: bool,
    /// A JSON Pointer into [`Contract::to_value`](crate::model::Contract::to_value).
    pub pointer: String,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub fix: String,
    /// The public reports that a finding for a host rests on, as GitHub's `owner/repo#number`.
    pub sources: Vec<&'static str>,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            rule,
            pointer,
            message,
            fix,
            ..
        } = self;
        let severity = if self.is_error { "error" } else { "warning" };
        f.write_str(&text::printable(&format!(
            "{severity}[{rule}] {pointer}: {message}; {fix}"
        )))
    }
}
