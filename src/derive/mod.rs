//! Schemas derived from Rust types.

// What is public here is reached only through the macros' hidden `support`.
#![allow(missing_docs)]

pub(crate) mod deriver;
pub(crate) mod docs;
pub(crate) mod flattened;
pub(crate) mod keywords;
pub(crate) mod known;
pub(crate) mod narrow;
pub(crate) mod object;
pub(crate) mod omissions;
pub(crate) mod portable;
pub(crate) mod presence;
