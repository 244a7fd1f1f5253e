//! Write Model Context Protocol servers that enforce the contract they advertise.
//!
//! ```no_run
//! use mcpwright::prelude::*;
//!
//! /// Greets someone.
//! #[mcp_tool(read_only)]
//! fn greet(#[schema(min_length = 1)] name: String) -> String {
//!     format!("Hello, {name}!")
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     Server::new("greeter", "1.0.0").with(routes![greet]).run()
//! }
//! ```
//!
//! Start at [`macro@mcp_tool`], [`macro@mcp_resource`], [`macro@mcp_prompt`] and [`Server`].
//! [`FromAnswer`] lists the questions that a handler can ask, and [`testing`] has a client for tests.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `tasks` | The SQLite store, which task tools use by default |
//! | `postgres` | The PostgreSQL store, for replicas |
//! | `auth` | The OAuth resource server |
//! | `diff` | `testing::assert_compatible`, which holds a server to its published contract |
//! | `rmcp` | Tools for an existing rmcp server |
//! | `chrono`, `jiff`, `rust_decimal`, `url`, `uuid` | Schemas for those crates' types |
//! | `metaschemas` | References to the standard metaschemas, in schemas given at run time |

// Lets the macros' `::mcpwright` paths work inside this crate.
extern crate self as mcpwright;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
mod annotated;
mod ask;
#[cfg(feature = "auth")]
pub mod auth;
mod caller;
mod connection;
mod content;
mod context;
mod derive;
mod dispatch;
mod eager;
mod error;
mod generated;
mod hub;
mod limits;
mod log;
pub mod path;
mod protocol;
#[cfg(feature = "rmcp")]
pub mod rmcp;
mod route;
mod server;
mod state;
mod store;
mod task;
pub mod testing;
mod token;
mod transport;
mod web;
mod workers;

#[doc(hidden)]
pub use annotated::support as __derive;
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
pub use error::Error;
pub use limits::Limits;
pub use mcpwright_contract::schema::{
    Draft, Fault, Faults, SchemaError, SchemaErrors, Validator, ValidatorBuilder,
};
pub use mcpwright_macros::{mcp_prompt, mcp_resource, mcp_server, mcp_tool, mcp_type, routes};
pub use protocol::{ClientInfo, Kind, LogLevel, Revision, RpcError};
pub use route::{Access, CacheHint, Completion, IntoRoutes, Route, Routes};
pub use serde_json::{Map, Value, json};
pub use server::Server;
pub use state::{Next, Outcome, ServerHandle};
pub use task::Task;
pub use transport::http::{HttpBody, HttpService};

/// What most servers need.
pub mod prelude {
    pub use crate::{
        Access, Answer, Completion, Confirm, Confirmed, Content, Context, Form, IntoRoutes,
        ListRoots, LogLevel, Message, OpenUrl, PromptResult, Resource, ResourceContents, Roots,
        Sample, Sampled, Server, Task, ToolError, ToolResult, UrlAccepted, mcp_prompt,
        mcp_resource, mcp_server, mcp_tool, mcp_type, routes,
    };
}
