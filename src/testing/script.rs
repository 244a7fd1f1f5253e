//! The answers that a test client gives.

use std::collections::VecDeque;

use serde_json::{Value, json};

/// An answer in a test client's script. Each question takes the first unused answer of its kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Scripted {
    method: &'static str,
    result: Value,
}

impl Scripted {
    /// Fills in a form.
    pub fn form(content: Value) -> Self {
        Self::elicitation(json!({"action": "accept", "content": content}))
    }

    /// Confirms, or agrees to open a URL.
    pub fn accept() -> Self {
        Self::elicitation(json!({"action": "accept"}))
    }

    /// Declines a form, a confirmation or a URL.
    pub fn decline() -> Self {
        Self::elicitation(json!({"action": "decline"}))
    }

    /// Dismisses a form, a confirmation or a URL.
    pub fn cancel() -> Self {
        Self::elicitation(json!({"action": "cancel"}))
    }

    /// Replies as the model, with text.
    pub fn sampled(text: &str) -> Self {
        Self::sampled_content(json!({"type": "text", "text": text}))
    }

    /// Replies as the model, with a block or a list of blocks as they are on the wire.
    pub fn sampled_content(content: Value) -> Self {
        Self {
            method: "sampling/createMessage",
            result: json!({"role": "assistant", "content": content, "model": "test"}),
        }
    }

    /// Names these URIs as roots.
    pub fn roots(uris: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let roots: Vec<_> = uris
            .into_iter()
            .map(|uri| json!({"uri": uri.into()}))
            .collect();
        Self {
            method: "roots/list",
            result: json!({"roots": roots}),
        }
    }

    fn elicitation(result: Value) -> Self {
        Self {
            method: "elicitation/create",
            result,
        }
    }
}

#[derive(Default)]
pub(super) struct Script {
    pub answers: VecDeque<Scripted>,
    /// Every question so far, as `{method, params}`.
    pub asked: Vec<Value>,
    /// The first question that had no answer.
    pub unanswered: Option<Value>,
}

impl Script {
    pub fn answer(&mut self, request: &Value) -> Option<Value> {
        let question = json!({"method": request["method"], "params": request["params"]});
        self.asked.push(question.clone());
        let position = self
            .answers
            .iter()
            .position(|answer| request["method"] == answer.method);
        if position.is_none() {
            self.unanswered.get_or_insert(question);
        }
        Some(self.answers.remove(position?)?.result)
    }
}
