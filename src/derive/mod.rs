//! Schemas and routes derived from Rust types and annotated functions.

// What is public here is reached only through the hidden `support`.
#![allow(missing_docs)]

mod argument;
mod deriver;
mod docs;
mod flattened;
mod function;
mod hook;
mod keywords;
mod known;
mod narrow;
mod object;
mod omissions;
mod parameters;
mod portable;
mod presence;
mod returns;

pub(crate) use deriver::form_schema;
pub(crate) use hook::{Erased, Hook};

/// What the macros' expansions call. Not a public interface.
pub mod support {
    pub use mcpwright_macros::{ScopedJsonSchema, discard};
    pub use {schemars, serde};

    pub use super::argument::{Lend, nameless, outside_uri, pose};
    pub use super::flattened::Flattened;
    pub use super::function::{
        Entry, Function, Shared, hold_only_send_values_across_await, listed, repeats, stand_in,
    };
    pub use super::keywords::{Keywords, Literal, compute};
    pub use super::known::{JsonType, Probe, Unknown};
    pub use super::omissions::{KeepNull, Required, StructTag, keep_open};
    pub use super::parameters::Parameter;
    pub use super::returns::{Shape, cases};
}
