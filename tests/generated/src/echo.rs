//! Handlers that show what their types made of a value.

use std::sync::Mutex;

use mcpwright::{ToolError, Validator, Value, json};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Default)]
pub struct Echo {
    /// The latest input, serialized again.
    pub input: Mutex<Option<Value>>,
    /// What a tool with an output type returns.
    pub output: Mutex<Value>,
}

impl Echo {
    pub fn keep(&self, input: &impl Serialize) {
        *self.input.lock().unwrap() = Some(json!(input));
    }

    pub fn output<T: DeserializeOwned>(&self) -> Result<T, ToolError> {
        Ok(Validator::new(&json!(true))?.parse(self.output.lock().unwrap().to_string())?)
    }
}
