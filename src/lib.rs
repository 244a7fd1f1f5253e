//! Write MCP servers that enforce the contract they advertise.
