//! JSON-RPC errors, and the HTTP status that goes with each.

use std::fmt::{self, Display};

use http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Capabilities, Revision};

/// A JSON-RPC error, as a client receives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RpcError {
    /// The error's code, such as -32602.
    pub code: i64,
    /// What went wrong.
    pub message: String,
    /// Details, where the code defines some.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<Box<Value>>,
    #[serde(skip)]
    status: Option<StatusCode>,
}

impl RpcError {
    const METHOD_NOT_FOUND: i64 = -32601;

    fn new(code: i64, message: impl Display) -> Self {
        Self {
            code,
            message: message.to_string(),
            data: None,
            status: None,
        }
    }

    pub(crate) fn with_data(self, data: Value) -> Self {
        Self {
            data: Some(Box::new(data)),
            ..self
        }
    }

    pub(crate) fn with_status(self, status: StatusCode) -> Self {
        Self {
            status: Some(status),
            ..self
        }
    }

    pub(crate) fn parse(cause: impl Display) -> Self {
        Self::new(-32700, format_args!("Parse error: {cause}")).with_status(StatusCode::BAD_REQUEST)
    }

    pub(crate) fn invalid_request(cause: impl Display) -> Self {
        Self::new(-32600, format_args!("Invalid request: {cause}"))
            .with_status(StatusCode::BAD_REQUEST)
    }

    pub(crate) fn too_large(limit: usize) -> Self {
        Self::invalid_request(format_args!(
            "the message is over the limit of {limit} bytes"
        ))
        .with_status(StatusCode::PAYLOAD_TOO_LARGE)
    }

    pub(crate) fn method_not_found(message: impl Display) -> Self {
        Self::new(Self::METHOD_NOT_FOUND, message)
    }

    pub(crate) fn invalid_params(message: impl Display) -> Self {
        Self::new(-32602, message)
    }

    pub(crate) fn invalid_meta(message: impl Display) -> Self {
        Self::invalid_params(message).with_status(StatusCode::BAD_REQUEST)
    }

    /// A failure whose message is meant for the client.
    pub(crate) fn failed(message: impl Display) -> Self {
        Self::new(-32603, message)
    }

    /// A fault of the server. The detail goes to the log, not to the client.
    pub(crate) fn internal(detail: impl Display) -> Self {
        crate::log::error(&detail);
        Self::failed("Internal error; the server's log has the cause")
    }

    pub(crate) fn header_mismatch(cause: impl Display) -> Self {
        Self::new(-32020, format_args!("Header mismatch: {cause}"))
            .with_status(StatusCode::BAD_REQUEST)
    }

    pub(crate) fn missing_capabilities(missing: Capabilities) -> Self {
        Self::new(
            -32021,
            format_args!("This needs a client that supports {missing}"),
        )
        .with_data(json!({"requiredCapabilities": missing.to_value()}))
        .with_status(StatusCode::BAD_REQUEST)
    }

    pub(crate) fn unsupported_version(requested: &str) -> Self {
        Self::new(-32022, "Unsupported protocol version")
            .with_data(json!({"supported": Revision::ALL, "requested": excerpt(requested)}))
            .with_status(StatusCode::BAD_REQUEST)
    }

    pub(crate) fn resource_not_found(revision: Revision, uri: &str) -> Self {
        Self::new(revision.resource_not_found_code(), "Resource not found")
            .with_data(json!({"uri": uri}))
    }

    /// MCP asks for codes of our own to lie outside JSON-RPC's range, so they borrow HTTP's.
    pub(crate) fn refused(status: StatusCode, message: impl Display) -> Self {
        Self::new(status.as_u16().into(), message).with_status(status)
    }

    /// A limit was reached. The HTTP status stays 200, so that clients show the message.
    pub(crate) fn busy(message: impl Display) -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS.as_u16().into(), message)
    }

    pub(crate) fn insufficient_scope(scopes: &[String]) -> Self {
        let scopes = scopes.join(" ");
        Self::refused(
            StatusCode::FORBIDDEN,
            format_args!("This needs a token with the scopes: {scopes}"),
        )
        .with_data(json!({"scope": scopes}))
    }

    pub(crate) fn http_status(&self, stateless: bool) -> StatusCode {
        match self.status {
            Some(status) => status,
            None if stateless && self.code == Self::METHOD_NOT_FOUND => StatusCode::NOT_FOUND,
            None => StatusCode::OK,
        }
    }

    /// "Unknown tool", "Unknown prompt" and the like, with as much of the name as is worth echoing.
    pub(crate) fn unknown(what: &str, name: &str) -> Self {
        Self::invalid_params(format_args!("Unknown {what}: {}", excerpt(name)))
    }

    pub(crate) fn unknown_method(name: &str) -> Self {
        Self::method_not_found(format_args!("Method not found: {}", excerpt(name)))
    }
}

/// The start of a client's text, so that a huge value is never echoed or kept whole.
pub(super) fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(256)]
}

impl Display for RpcError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ({})", self.message, self.code)
    }
}

impl std::error::Error for RpcError {}
