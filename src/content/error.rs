//! The error that a handler returns.

use std::error::Error;
use std::fmt::{self, Debug, Display};

/// A failure that the caller should read: `isError` for a tool, a JSON-RPC error for a prompt or resource.
///
/// `?` makes one from a string or any error, with its chain of causes.
///
/// ```
/// use mcpwright::ToolError;
///
/// fn port(text: &str) -> Result<u16, ToolError> {
///     Ok(text.parse()?)
/// }
/// assert_eq!(port("x").unwrap_err().to_string(), "invalid digit found in string");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct ToolError(String);

impl ToolError {
    /// An error with this message.
    pub fn new(message: impl Display) -> Self {
        Self(message.to_string())
    }

    fn with_causes(error: &dyn Error) -> Self {
        let mut message = error.to_string();
        for cause in std::iter::successors(error.source(), |cause| (*cause).source()) {
            let cause = cause.to_string();
            if !message.contains(&cause) {
                message = format!("{message}: {cause}");
            }
        }
        Self(message)
    }
}

impl<E: Into<Box<dyn Error + Send + Sync>>> From<E> for ToolError {
    fn from(error: E) -> Self {
        Self::with_causes(&*error.into())
    }
}

impl Display for ToolError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Debug for ToolError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, formatter)
    }
}
