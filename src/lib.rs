//! Write MCP servers that enforce the contract they advertise.

mod derive;

#[doc(hidden)]
pub use derive::support as __derive;
pub use mcpwright_macros::mcp_type;
