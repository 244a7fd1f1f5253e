//! A JSON message, parsed once, that the check and the typed arguments both read.
//!
//! ```
//! use mcpwright_contract::json::Document;
//!
//! let document = Document::parse(br#"{"days": 30.0}"#.to_vec(), 64)?;
//! let days = document.root().get("days").expect("it is there");
//! assert_eq!(days.read::<u8>()?, 30);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod access;
mod document;
mod error;
mod number;
mod places;
mod reader;
mod recording;
mod scratch;
mod view;

pub use document::Document;
pub use error::ParseError;
#[doc(hidden)]
pub use number::Number;
#[doc(hidden)]
pub use recording::Recording;
pub use view::Json;
pub(crate) use view::Shape;
