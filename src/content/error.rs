//! The error that a handler returns.

use std::error::Error;
use std::fmt::{self, Debug, Display};

use crate::RpcError;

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
pub struct ToolError {
    message: String,
    blames_arguments: bool,
}

impl ToolError {
    /// An error with this message.
    pub fn new(message: impl Display) -> Self {
        Self {
            message: message.to_string(),
            blames_arguments: false,
        }
    }

    /// An error in what the caller sent. Other than from a tool it is -32602, where others are -32603.
    pub fn invalid_params(message: impl Display) -> Self {
        Self {
            blames_arguments: true,
            ..Self::new(message)
        }
    }

    pub(crate) fn into_rpc(self) -> RpcError {
        if self.blames_arguments {
            RpcError::invalid_params(self)
        } else {
            RpcError::failed(self)
        }
    }

    fn with_causes(error: &dyn Error) -> Self {
        let mut message = error.to_string();
        for cause in std::iter::successors(error.source(), |cause| (*cause).source()) {
            let cause = cause.to_string();
            if !message.contains(&cause) {
                message = format!("{message}: {cause}");
            }
        }
        Self::new(message)
    }
}

impl<E: Into<Box<dyn Error + Send + Sync>>> From<E> for ToolError {
    fn from(error: E) -> Self {
        Self::with_causes(&*error.into())
    }
}

impl Display for ToolError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl Debug for ToolError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, formatter)
    }
}
