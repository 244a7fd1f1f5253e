//! What handlers return.

mod block;
mod error;
mod prompt;
mod resource;
mod tool;

use serde_json::{Map, Value};

pub use block::{Annotations, Content, Role};
pub use error::ToolError;
pub use prompt::{Message, PromptResult};
pub use resource::{IntoContents, Resource, ResourceContents};
pub use tool::ToolResult;

/// What a handler produced.
#[derive(Debug)]
pub enum Output {
    /// A tool's result.
    Tool(ToolResult),
    /// A prompt's messages.
    Prompt(PromptResult),
    /// A resource's contents. None at all means that it was not found.
    Resource(Vec<ResourceContents>),
}

pub(crate) fn object<const N: usize>(members: [(&str, Value); N]) -> Map<String, Value> {
    members
        .into_iter()
        .map(|(name, value)| (name.to_owned(), value))
        .collect()
}

/// A number brought into the range from 0 to 1. NaN is 0.
pub(crate) fn fraction(number: f64) -> Value {
    if number.is_nan() {
        0.0
    } else {
        number.clamp(0.0, 1.0)
    }
    .into()
}

fn base64(bytes: &[u8]) -> Value {
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    let engine = ::base64::engine::Simd::standard(::base64::engine::general_purpose::PAD);
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let engine = ::base64::prelude::BASE64_STANDARD;
    ::base64::Engine::encode(&engine, bytes).into()
}

/// Defines builder methods that each set one member of the JSON object that a type wraps.
macro_rules! setters {
    ($($(#[$doc:meta])* $method:ident($argument:ty) => $member:literal;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $method(mut self, value: impl Into<$argument>) -> Self {
            self.0.insert($member.to_owned(), serde_json::json!(value.into()));
            self
        }
    )*};
}
pub(crate) use setters;
