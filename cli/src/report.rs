//! What the commands that report findings have in common.

use mcpwright_codegen::{Diagnostic, Place};
use serde_json::{Value, json};

use crate::outcome::Failure;
use crate::terminal;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// For programs
    Json,
}

/// `fields`, and the file, line and column of `place`.
pub fn located(mut fields: Value, place: Option<Place>) -> Value {
    if let Some(place) = place {
        fields["file"] = place.file().into();
        fields["line"] = json!(place.line());
        fields["column"] = json!(place.column());
    }
    fields
}

pub fn print_diagnostic(diagnostic: &Diagnostic) -> Result<(), Failure> {
    terminal::print(format_args!("{diagnostic:#}\n"))
}

/// Such as "1 error" or "2 errors".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
