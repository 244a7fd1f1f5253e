//! MCP's wire format: JSON-RPC messages, and what differs between revisions.

mod client;
mod cursor;
mod downgrade;
mod envelope;
mod error;
mod json;
mod kind;
mod method;
mod reply;
mod revision;
pub(crate) mod spare;
mod written;

pub(crate) use client::{Capabilities, Preamble};
pub use client::{ClientInfo, LogLevel};
pub(crate) use cursor::{bad_cursor, cursor, read_cursor};
pub(crate) use envelope::{Envelope, Message, RequestId, text_param};
pub use error::RpcError;
pub(crate) use json::{read_own, write_json, write_object};
pub use kind::Kind;
pub(crate) use method::Method;
pub(crate) use reply::{Body, Conclusion, Reply, ResultType, write_notification, write_request};
pub use revision::Revision;
pub(crate) use written::Written;

/// The keys that MCP reserves in `_meta` and among extensions.
pub(crate) mod key {
    pub const PROTOCOL_VERSION: &str = "io.modelcontextprotocol/protocolVersion";
    pub const CLIENT_INFO: &str = "io.modelcontextprotocol/clientInfo";
    pub const CLIENT_CAPABILITIES: &str = "io.modelcontextprotocol/clientCapabilities";
    pub const LOG_LEVEL: &str = "io.modelcontextprotocol/logLevel";
    pub const SERVER_INFO: &str = "io.modelcontextprotocol/serverInfo";
    pub const SUBSCRIPTION_ID: &str = "io.modelcontextprotocol/subscriptionId";
    pub const RELATED_TASK: &str = "io.modelcontextprotocol/related-task";
    pub const TASKS: &str = "io.modelcontextprotocol/tasks";
}
