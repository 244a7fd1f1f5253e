//! Schemas and routes derived from Rust types and annotated functions.

// What is public here is reached only through the hidden `support`.
#![allow(missing_docs)]

mod deriver;
mod docs;
mod flattened;
mod keywords;
mod known;
mod object;
mod portable;

pub(crate) use deriver::form_schema;

/// What the macros' expansions call. Not a public interface.
pub mod support {
    pub use {schemars, serde};

    pub use super::flattened::Flattened;
    pub use super::keywords::{Keywords, Literal, StructTag, compute, keep_open};
    pub use super::known::{JsonType, Probe, Unknown};
}
