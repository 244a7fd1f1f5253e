//! How a handler's error or panic is answered.

use std::any::Any;

use super::Context;
use crate::protocol::{Conclusion, Method, RpcError};
use crate::{ToolError, ToolResult};

impl Context {
    /// A failure for the caller to read. Only tools have `isError`.
    pub(crate) fn failure(&self, error: ToolError) -> Conclusion {
        match self.0.method {
            Method::CallTool => ToolResult::error(error.to_string())
                .encode(None, self.revision())
                .map_err(RpcError::internal),
            _ => Err(error.into_rpc()),
        }
    }

    /// The detail goes to the log.
    pub(crate) fn panicked(&self, panic: &(dyn Any + Send)) -> RpcError {
        let message = panic
            .downcast_ref::<&str>()
            .copied()
            .or(panic.downcast_ref::<String>().map(String::as_str));
        RpcError::internal(format_args!(
            "{} {:?} panicked: {}",
            self.method(),
            self.name().unwrap_or_default(),
            message.unwrap_or("no message")
        ))
    }
}
