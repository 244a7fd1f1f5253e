//! Write Model Context Protocol servers that enforce the contract they advertise.

// Lets the macros' `::mcpwright` paths work inside this crate.
extern crate self as mcpwright;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
mod ask;
#[cfg(feature = "auth")]
pub mod auth;
mod caller;
mod connection;
mod content;
mod context;
mod derive;
mod dispatch;
mod generated;
mod hub;
mod limits;
mod log;
pub mod path;
mod protocol;
mod route;
mod server;
mod store;
mod task;
pub mod testing;
mod token;
mod transport;
mod web;

pub use ask::{
    Answer, Confirm, Confirmed, Form, FormError, FormValues, FromAnswer, IncludeContext, ListRoots,
    OpenUrl, RawForm, Root, Roots, Sample, Sampled, ToolChoice, ToolUse, UrlAccepted,
};
pub use caller::Caller;
pub use content::{
    Annotations, Content, IntoContents, Message, PromptResult, Resource, ResourceContents, Role,
    ToolError, ToolResult,
};
pub use context::Context;
#[doc(hidden)]
pub use derive::support as __derive;
pub use dispatch::{Next, Outcome};
pub use limits::Limits;
pub use mcpwright_contract::schema::{
    Draft, Fault, Faults, SchemaError, SchemaErrors, Validator, ValidatorBuilder,
};
pub use mcpwright_macros::{mcp_prompt, mcp_resource, mcp_server, mcp_tool, mcp_type, routes};
pub use protocol::{ClientInfo, LogLevel, Revision, RpcError};
pub use route::{Access, CacheHint, Completion, IntoRoutes, Kind, Route, Routes};
pub use serde_json::{Map, Value, json};
pub use server::{Error, Server, ServerHandle};
pub use task::Task;
pub use transport::http::{HttpBody, HttpService};

/// What most servers need.
pub mod prelude {
    pub use crate::{
        Answer, Completion, Confirm, Confirmed, Content, Context, Form, IntoRoutes, ListRoots,
        LogLevel, Message, OpenUrl, Resource, ResourceContents, Roots, Sample, Sampled, Server,
        Task, ToolError, ToolResult, UrlAccepted, mcp_prompt, mcp_resource, mcp_server, mcp_tool,
        mcp_type, routes,
    };
}
