//! What macro expansions and generated code call. Not a public interface.
//!
//! A route is made by [`route`] from a definition, or by [`compiled_tool`] from emitted plans. Its
//! handler gets a [`Call`] whose arguments have passed the input schema, reads typed values from them,
//! and returns a [`Start`]: the body, or the questions that come before it (see [`gather!`]).

pub use mcpwright_contract::json::Json;
pub use mcpwright_contract::schema::plan;
pub use {schemars, serde, serde_json};

pub use crate::__gather as gather;
pub use crate::ask::{Asks, Halt, Recall};
pub use crate::content::Output;
pub use crate::route::{
    Call, Service, Start, TaskSupport, Work, blocking, check_ask, compiled_tool, route,
    with_mistakes,
};

/// What code from `mcpwright-codegen` calls.
pub mod generated {
    pub use crate::generated::{Part, described_server, present, read_json, read_variant};
}
