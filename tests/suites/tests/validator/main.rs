//! The validator, against the JSON Schema Test Suite and the schemas of real servers.

mod changes;
mod official;
mod oracle;

// Emitted plans name the runtime, of which they need only these two re-exports.
extern crate self as mcpwright;
use mcpwright_contract::schema::Validator;
mod __private {
    pub use mcpwright_contract::schema::plan;
}
