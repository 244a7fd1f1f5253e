//! How a command ends.

use std::process::ExitCode;

use mcpwright_codegen::{Diagnostic, Error};

use crate::terminal;

pub type Outcome = Result<Status, Failure>;

/// The command ran.
pub enum Status {
    Fine,
    /// Something is invalid, breaking or stale, or a tool answered with an error.
    Finding,
}

/// The command could not run.
pub struct Failure(Error);

impl Failure {
    pub fn new(message: impl Into<String>) -> Self {
        Diagnostic::error(message).into()
    }
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

pub fn exit_code(outcome: Outcome) -> ExitCode {
    match outcome {
        Ok(Status::Fine) => ExitCode::SUCCESS,
        Ok(Status::Finding) => ExitCode::from(1),
        Err(Failure(error)) => {
            terminal::report(error.diagnostics());
            ExitCode::from(2)
        }
    }
}
