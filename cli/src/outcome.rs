//! How a command ends.

use mcpwright_codegen::{Diagnostic, Error};

pub type Outcome = Result<Status, Failure>;

/// The command ran.
pub enum Status {
    Fine,
    /// Something is invalid, breaking or stale, or a tool, resource or prompt answered with an error.
    Finding,
}

impl Status {
    pub fn finding_if(has_finding: bool) -> Self {
        if has_finding {
            Self::Finding
        } else {
            Self::Fine
        }
    }
}

/// The command could not run.
pub struct Failure(pub Error);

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
