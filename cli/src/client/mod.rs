//! A connection to any MCP server, on rmcp's client.
//!
//! rmcp's typed results drop the members that they do not know, so both transports also hand each
//! result over as it came.

mod child;
mod form;
mod handler;
mod http;
mod session;
mod target;
mod watch;

pub use self::session::Answer;
pub use self::target::Target;
