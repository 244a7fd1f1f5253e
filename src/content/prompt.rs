//! A prompt's messages.

use serde::Serialize;

use super::{Content, Role};
use crate::protocol::{Body, Revision, write_json, write_object};

/// One message of a prompt.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Message {
    role: Role,
    content: Content,
}

impl Message {
    /// A message from the user.
    pub fn user(content: impl Into<Content>) -> Self {
        Self {
            role: Role::User,
            content: content.into(),
        }
    }

    /// A message from the model.
    pub fn assistant(content: impl Into<Content>) -> Self {
        Self {
            role: Role::Assistant,
            content: content.into(),
        }
    }
}

/// What a prompt returns. A string or a [`Content`] converts to one message from the user.
///
/// ```
/// use mcpwright::{Message, PromptResult};
///
/// let messages = vec![Message::user("Review this."), Message::assistant("Which file?")];
/// let prompt = PromptResult::from(messages).description("A review, begun");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PromptResult {
    description: Option<String>,
    messages: Vec<Message>,
}

impl PromptResult {
    /// Describes this use of the prompt.
    #[must_use]
    pub fn description(self, description: impl Into<String>) -> Self {
        Self {
            description: Some(description.into()),
            ..self
        }
    }

    pub(crate) fn encode(mut self, revision: Revision) -> Body {
        self.messages
            .iter_mut()
            .for_each(|message| revision.fit_content(&mut message.content.0));
        Body::default()
            .optional("description", self.description.as_ref())
            .list("messages", self.messages, |out, message| {
                out.extend_from_slice(br#"{"role":"#);
                write_json(out, &message.role);
                out.extend_from_slice(br#","content":"#);
                write_object(out, &message.content.0);
                out.push(b'}');
            })
    }
}

impl From<Vec<Message>> for PromptResult {
    fn from(messages: Vec<Message>) -> Self {
        Self {
            description: None,
            messages,
        }
    }
}

impl From<Message> for PromptResult {
    fn from(message: Message) -> Self {
        vec![message].into()
    }
}

impl<T: Into<Content>> From<T> for PromptResult {
    fn from(content: T) -> Self {
        Message::user(content).into()
    }
}
