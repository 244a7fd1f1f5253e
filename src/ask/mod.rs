//! Questions for the client: elicitation, sampling and roots, written once for every revision.

mod confirm;
mod form;
mod form_rules;
mod gather;
mod live;
mod once;
mod roots;
mod sampling;
mod seal;
mod url;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use confirm::{Confirm, Confirmed};
pub use form::{Form, FormError, FormValues, RawForm};
pub(crate) use gather::Stop;
pub use gather::{Asks, Halt, Recall};
pub(crate) use live::ask_now;
pub(crate) use once::Once;
pub use roots::{ListRoots, Root, Roots};
pub use sampling::{IncludeContext, Sample, Sampled, ToolChoice, ToolUse};
pub(crate) use seal::SealingKey;
pub use url::{OpenUrl, UrlAccepted};

use crate::protocol::Capabilities;
use crate::{Context, Revision};

/// A type that an `#[ask(…)]` parameter can have.
///
/// | Parameter | Question |
/// | --- | --- |
/// | A flat `#[mcp_type]` struct | [`Form`] |
/// | [`FormValues`] | [`RawForm`] |
/// | [`Confirmed`] | [`Confirm`] |
/// | [`UrlAccepted`] | [`OpenUrl`] |
/// | [`Sampled`] | [`Sample`] |
/// | [`Roots`] | [`ListRoots`] |
/// | [`Answer<T>`] | That of `T` |
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the answer to a question",
    note = "use a flat `#[mcp_type]` struct, `Confirmed`, `UrlAccepted`, `Sampled`, `Roots`, `FormValues`, or an `Answer` of one"
)]
pub trait FromAnswer: Sized + Send + 'static {
    /// What asks for it.
    type Question;

    #[doc(hidden)]
    const MANNER: Manner;

    /// Why it can never be asked for.
    #[doc(hidden)]
    fn mistakes() -> Vec<String> {
        Vec::new()
    }

    /// The error is the author's mistake.
    #[doc(hidden)]
    fn pose(question: Self::Question) -> Result<Posed<Self>, String>;

    /// `None` when the client's result is not a valid answer.
    #[doc(hidden)]
    fn read(params: &Map<String, Value>, result: &Value, context: &Context) -> Option<Self>;

    /// What stands for a missing answer, if the call can go on without one.
    #[doc(hidden)]
    fn without_answer(_why: Answer<()>) -> Option<Self> {
        None
    }
}

/// How a kind of question is put.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    Form,
    Confirm,
    Url,
    Sampling,
    Roots,
}

impl Manner {
    fn method(self) -> &'static str {
        match self {
            Self::Form | Self::Confirm | Self::Url => "elicitation/create",
            Self::Sampling => "sampling/createMessage",
            Self::Roots => "roots/list",
        }
    }
}

/// A question, evaluated.
#[derive(Debug)]
pub enum Posed<T> {
    /// There is no need to ask.
    Known(T),
    /// The request's parameters.
    Ask(Map<String, Value>),
    /// Those, and a result that stands for the client's. It is sealed, so later rounds see the same.
    Answered(Map<String, Value>, Value),
}

/// A question as the client gets it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Question {
    pub method: String,
    pub params: Map<String, Value>,
}

impl Question {
    /// What a client must have declared to be asked this.
    pub fn needs(&self, revision: Revision) -> Capabilities {
        let param = |name| self.params.get(name).unwrap_or(&Value::Null);
        let when = |holds, capability| {
            if holds {
                capability
            } else {
                Capabilities::default()
            }
        };
        match self.method.as_str() {
            "roots/list" => Capabilities::ROOTS,
            "elicitation/create" if param("mode") == "url" => Capabilities::URLS,
            "elicitation/create" => Capabilities::FORMS,
            _ => Capabilities::SAMPLING
                .and(when(
                    sampling::uses_tools(&self.params),
                    Capabilities::SAMPLING_TOOLS,
                ))
                .and(when(
                    revision.has_sampling_context() && param("includeContext").is_string(),
                    Capabilities::SAMPLING_CONTEXT,
                )),
        }
    }
}

/// An answer, or why there is none. Any other parameter type ends the call when it has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer<T> {
    /// The answer.
    Accepted(T),
    /// The user said no, or the client answered with an error.
    Declined,
    /// The user dismissed the question.
    Cancelled,
    /// The client cannot be asked this, and was not.
    Unsupported,
}

impl<T> Answer<T> {
    /// The answer, if there is one.
    pub fn accepted(self) -> Option<T> {
        match self {
            Self::Accepted(answer) => Some(answer),
            _ => None,
        }
    }
}

impl<T: FromAnswer> FromAnswer for Answer<T> {
    type Question = T::Question;

    const MANNER: Manner = T::MANNER;

    fn mistakes() -> Vec<String> {
        T::mistakes()
    }

    fn pose(question: T::Question) -> Result<Posed<Self>, String> {
        Ok(match T::pose(question)? {
            Posed::Known(answer) => Posed::Known(Self::Accepted(answer)),
            Posed::Ask(params) => Posed::Ask(params),
            Posed::Answered(params, result) => Posed::Answered(params, result),
        })
    }

    fn read(params: &Map<String, Value>, result: &Value, context: &Context) -> Option<Self> {
        T::read(params, result, context).map(Self::Accepted)
    }

    fn without_answer(why: Answer<()>) -> Option<Self> {
        match why {
            Answer::Accepted(()) => None,
            Answer::Declined => Some(Self::Declined),
            Answer::Cancelled => Some(Self::Cancelled),
            Answer::Unsupported => Some(Self::Unsupported),
        }
    }
}

fn is_accepted(result: &Value) -> bool {
    result["action"] == "accept"
}
