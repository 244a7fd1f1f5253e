//! Routes made from annotated functions.

// What is public here is reached only through the hidden `support`.
#![allow(missing_docs)]

mod argument;
mod function;
mod parameters;
mod returns;

/// What the macros' expansions call. Not a public interface.
pub mod support {
    pub use mcpwright_macros::{ScopedJsonSchema, discard};
    pub use {schemars, serde};

    pub use super::argument::{Lend, nameless, outside_uri, pose};
    pub use super::function::{
        Entry, Function, Shared, hold_only_send_values_across_await, listed, repeats, stand_in,
    };
    pub use super::parameters::Parameter;
    pub use super::returns::{Shape, cases};
    pub use crate::derive::flattened::Flattened;
    pub use crate::derive::keywords::{Keywords, Literal, compute};
    pub use crate::derive::known::{JsonType, Probe, Unknown};
    pub use crate::derive::omissions::{KeepNull, Required, StructTag, keep_open};
}
