//! JSON Schema 2020-12 and draft-07: a schema is compiled into a plan, which checks values.
//!
//! ```
//! use mcpwright_contract::schema::Validator;
//! use serde_json::json;
//!
//! let validator = Validator::new(&json!({
//!     "properties": {"city": {"type": "string", "minLength": 1}},
//!     "additionalProperties": false,
//! }))?;
//! let faults = validator.check_value(&json!({"citty": "Oslo"})).unwrap_err();
//! assert_eq!(faults.to_string(), r#"/citty: unknown property; did you mean "city"?"#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
pub(crate) mod check;
mod compile;
mod error;
mod explain;
mod format;
mod outline;
#[doc(hidden)]
pub mod plan;
mod repair;
#[cfg(feature = "sample")]
pub mod sample;
pub(crate) mod subset;
pub(crate) mod types;
mod validator;
#[doc(hidden)]
pub mod walk;

pub use builder::{Draft, ValidatorBuilder};
#[doc(hidden)]
pub use compile::{dialect::is_metaschema, resources::absolute};
pub use error::{SchemaError, SchemaErrors};
pub use validator::Validator;

pub use crate::fault::{Fault, Faults};
