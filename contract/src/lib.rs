//! The rules of an MCP contract. Pure: no async, no I/O.

pub mod constraint;
#[cfg(feature = "diff")]
pub mod diff;
#[cfg(any(feature = "diff", feature = "reference"))]
mod fields;
#[cfg(feature = "validator")]
pub mod header;
#[cfg(feature = "validator")]
pub mod json;
#[cfg(feature = "lint")]
pub mod lint;
#[cfg(feature = "validator")]
pub mod mend;
#[cfg(feature = "validator")]
pub mod model;
pub mod name;
#[cfg(any(feature = "diff", feature = "lint", feature = "reference"))]
mod parts;
pub mod pattern;
#[cfg(feature = "reference")]
pub mod reference;
#[cfg(feature = "validator")]
pub mod schema;
#[cfg(feature = "validator")]
pub mod secret;
#[cfg(feature = "validator")]
pub mod text;
pub mod uri_template;

#[cfg(feature = "diff")]
pub use diff::diff;
