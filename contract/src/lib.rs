//! The rules of an MCP contract. Pure: no async, no I/O.

pub mod constraint;
#[cfg(feature = "validator")]
pub mod header;
#[cfg(feature = "validator")]
pub mod json;
#[cfg(feature = "validator")]
pub mod model;
pub mod name;
pub mod pattern;
#[cfg(feature = "validator")]
pub mod schema;
#[cfg(feature = "validator")]
pub mod text;
pub mod uri_template;
