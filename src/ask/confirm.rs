//! A yes-or-no question.

use serde_json::{Map, Value, json};

use super::{FromAnswer, Manner, Posed, is_accepted};
use crate::Context;
use crate::content::object;

/// Asks the user to confirm. It waits for every question before it, so the user confirms last.
#[derive(Clone, Debug)]
pub struct Confirm {
    message: String,
    needed: bool,
}

impl Confirm {
    /// Asks with this message, which should say exactly what will be done.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            needed: true,
        }
    }

    /// Leaves the question out, and counts it as confirmed, unless `needed`.
    #[must_use]
    pub fn only_if(self, needed: bool) -> Self {
        Self { needed, ..self }
    }
}

/// The user has confirmed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Confirmed;

impl FromAnswer for Confirmed {
    type Question = Confirm;

    const MANNER: Manner = Manner::Confirm;

    fn pose(question: Confirm) -> Result<Posed<Self>, String> {
        if !question.needed {
            return Ok(Posed::Known(Self));
        }
        let no_fields = json!({"type": "object", "properties": {}});
        Ok(Posed::Ask(object([
            ("mode", "form".into()),
            ("message", question.message.into()),
            ("requestedSchema", no_fields),
        ])))
    }

    fn read(_: &Map<String, Value>, result: &Value, _: &Context) -> Option<Self> {
        is_accepted(result).then_some(Self)
    }
}
