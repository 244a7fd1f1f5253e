//! A tool's result, as a test reads it.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// A tool's result. It derefs to the JSON that was sent.
#[derive(Clone, Debug, PartialEq)]
pub struct CallResult(pub(super) Value);

impl CallResult {
    /// Whether it has `isError`.
    pub fn is_error(&self) -> bool {
        self.0["isError"] == true
    }

    /// Its text blocks, one a line.
    pub fn text(&self) -> String {
        self.0["content"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|block| block["text"].as_str())
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// Its `structuredContent`.
    ///
    /// # Panics
    ///
    /// When it has none that is a `T`.
    #[track_caller]
    pub fn structured<T: DeserializeOwned>(&self) -> T {
        match self.0.get("structuredContent").map(T::deserialize) {
            Some(Ok(value)) => value,
            Some(Err(error)) => panic!("{error}, in {}", self.0),
            None => panic!("there is no structured content in {}", self.0),
        }
    }
}

impl std::ops::Deref for CallResult {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}
