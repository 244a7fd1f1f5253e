//! Output. Colours are dropped unless the stream is a terminal and `NO_COLOR` is unset.

use std::fmt::Display;
use std::io::{self, Write};

use mcpwright_codegen::Diagnostic;

use crate::outcome::Failure;

/// Prints a result and a line feed. When the reader has gone, the command goes on quietly, so
/// that its exit status is still true.
pub fn print(text: impl Display) -> Result<(), Failure> {
    let mut stdout = anstream::stdout().lock();
    match stdout
        .write_all(format!("{text}\n").as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::new(format!(
            "cannot write to standard output: {error}"
        ))),
        _ => Ok(()),
    }
}

/// Prints indented JSON. What could steer a terminal is written as an escape, so the value is unchanged.
pub fn print_json(value: &serde_json::Value) -> Result<(), Failure> {
    print(mcpwright_codegen::visible_json(&format!("{value:#}")))
}

/// Prints a line that is not the result, to standard error.
pub fn note(text: impl Display) {
    // With standard error gone, there is nowhere left to say so.
    let _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}

/// Prints diagnostics to standard error.
pub fn report(diagnostics: &[Diagnostic]) {
    for diagnostic in diagnostics {
        note(format_args!("{diagnostic:#}\n"));
    }
}
