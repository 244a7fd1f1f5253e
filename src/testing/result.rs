//! A tool's result, as a test reads it.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// A tool's result. It derefs to the JSON that was sent.
#[derive(Clone, Debug, PartialEq)]
pub struct CallResult {
    json: Value,
    /// Whether the tool puts its value under `result`. `None` if the tool is not known.
    pub(super) is_wrapped: Option<bool>,
}

impl CallResult {
    pub(super) fn new(json: Value) -> Self {
        Self {
            json,
            is_wrapped: None,
        }
    }

    /// Whether it has `isError`.
    pub fn is_error(&self) -> bool {
        self.json["isError"] == true
    }

    /// Its text blocks, one a line.
    pub fn text(&self) -> String {
        self.json["content"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|block| block["text"].as_str())
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The value that the tool returned: its `structuredContent`, less the `{"result": …}` that
    /// wraps a type that is no object. `result["structuredContent"]` is what was sent.
    ///
    /// [`Client::task_result`](super::Client::task_result) does not know the tool, so its result is
    /// unwrapped only if it is no `T` as it stands.
    ///
    /// # Panics
    ///
    /// When it has none that is a `T`.
    #[track_caller]
    pub fn structured<T: DeserializeOwned>(&self) -> T {
        let Some(sent) = self.json.get("structuredContent") else {
            panic!("there is no structured content in {}", self.json);
        };
        let read = match (self.is_wrapped, sent.get("result")) {
            (Some(true), Some(inner)) => T::deserialize(inner),
            (None, Some(inner)) => T::deserialize(sent).or_else(|_| T::deserialize(inner)),
            _ => T::deserialize(sent),
        };
        match read {
            Ok(value) => value,
            Err(error) => panic!("{error}, in {}", self.json),
        }
    }
}

impl std::ops::Deref for CallResult {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.json
    }
}
