//! The files that `mcpwright new` writes.
