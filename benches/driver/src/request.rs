//! A request, and what its reply must be.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Request {
    pub method: &'static str,
    pub params: Value,
}

impl Request {
    pub fn new(method: &'static str, params: Value) -> Self {
        Self { method, params }
    }

    pub fn call(tool: &str, arguments: Value) -> Self {
        Self::new("tools/call", json!({"name": tool, "arguments": arguments}))
    }
}

pub enum Expected {
    /// `structuredContent`, and its copy as text.
    Structured(Value),
    /// The value at a JSON Pointer into the result.
    At(&'static str, Value),
    /// This many tools, each with both schemas.
    Tools(usize),
    /// An error about the arguments, in either layer.
    Refusal,
}

impl Expected {
    pub fn text(text: impl ToString) -> Self {
        Self::At("/content/0/text", text.to_string().into())
    }

    pub fn check(&self, reply: &Value) -> Result<()> {
        let result = &reply["result"];
        let is_refused = result["isError"] == true || reply["error"]["code"] == -32602;
        let holds = match self {
            Self::Refusal => is_refused,
            _ if is_refused => false,
            Self::Structured(value) => {
                let copy = result["content"][0]["text"]
                    .as_str()
                    .and_then(|text| serde_json::from_str::<Value>(text).ok());
                result["structuredContent"] == *value && copy.as_ref() == Some(value)
            }
            Self::At(pointer, value) => result.pointer(pointer) == Some(value),
            Self::Tools(count) => result["tools"].as_array().is_some_and(|tools| {
                let is_whole = |tool: &Value| {
                    tool["inputSchema"].is_object() && tool["outputSchema"].is_object()
                };
                tools.len() == *count && tools.iter().all(is_whole)
            }),
        };
        ensure!(holds, "wrong reply: {:.600}", reply.to_string());
        Ok(())
    }
}
