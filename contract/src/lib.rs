//! The rules of an MCP contract. Pure: no async, no I/O.
