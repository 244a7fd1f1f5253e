//! The attribute macros of mcpwright. Use them through that crate.
