//! The rules of an MCP contract. Pure: no async, no I/O.
//!
//! A server needs only the `mcpwright` crate, which re-exports the validator. Use this one to
//! check JSON against a schema (`schema`, `json`), or to read a contract (`model`) and lint,
//! compare or document it (the features `lint`, `diff` and `reference`).

#[cfg(feature = "diff")]
pub mod diff;
#[cfg(feature = "validator")]
pub mod json;
#[cfg(feature = "validator")]
pub mod lint;
#[cfg(feature = "validator")]
pub mod mend;
#[cfg(feature = "validator")]
pub mod model;
#[cfg(feature = "reference")]
pub mod reference;
#[cfg(feature = "validator")]
pub mod schema;
pub mod uri_template;

// Shared with the other mcpwright crates, which pin this one's version. Not a stable interface.
#[doc(hidden)]
pub mod constraint;
#[cfg(feature = "validator")]
#[doc(hidden)]
pub mod header;
#[doc(hidden)]
pub mod name;
#[doc(hidden)]
pub mod pattern;
#[cfg(feature = "validator")]
#[doc(hidden)]
pub mod secret;
#[cfg(feature = "validator")]
#[doc(hidden)]
pub mod text;

#[cfg(feature = "validator")]
mod fault;
#[cfg(any(feature = "diff", feature = "reference"))]
mod fields;
#[cfg(any(feature = "diff", feature = "lint", feature = "reference"))]
mod parts;

#[cfg(feature = "diff")]
pub use diff::diff;
