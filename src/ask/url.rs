//! URL elicitation: sending the user to a page, for what must not pass through the client.

use serde_json::{Map, Value};

use super::{FromAnswer, Manner, Posed, is_accepted};
use crate::content::object;
use crate::hub::Event;
use crate::token::Token;
use crate::{Context, ToolError};

/// Asks the user to open a page. The URL must be HTTPS, or HTTP on loopback, with no credentials in it.
///
/// Anyone can be handed the URL, so the page must check for itself who the user is.
#[derive(Clone, Debug)]
pub struct OpenUrl {
    message: String,
    url: String,
    needed: bool,
}

impl OpenUrl {
    /// Asks with this message, which should say why.
    pub fn new(message: impl Into<String>, url: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            url: url.into(),
            needed: true,
        }
    }

    /// Leaves the question out unless `needed`, as when the account is already linked.
    #[must_use]
    pub fn only_if(self, needed: bool) -> Self {
        Self { needed, ..self }
    }
}

/// The user agreed to open the page. That does not mean that they have finished there: check your own records.
#[derive(Clone, Debug, Default)]
pub struct UrlAccepted {
    url: Option<String>,
    /// The elicitation's id and its call, in the one revision that has a completion notice.
    notice: Option<(String, Context)>,
}

impl UrlAccepted {
    /// The URL that the user was shown, which may date from an earlier round. `None` if it was left out.
    pub fn url(&self) -> Option<&str> {
        self.url.as_deref()
    }

    /// Tells a 2025-11-25 client that the page's flow has finished. It can be called after the call has
    /// returned. Other revisions have no such notice, and nothing is sent.
    pub async fn notify_completed(&self) -> Result<(), ToolError> {
        if let Some((elicitation, context)) = &self.notice
            && let Some(connection) = &context.0.link.connection
        {
            let event = Event::UrlFlowCompleted {
                connection: connection.id,
                elicitation: elicitation.clone(),
            };
            context
                .core()
                .publish_for(connection, event)
                .await
                .map_err(|error| crate::RpcError::from(error).message)?;
        }
        Ok(())
    }
}

impl FromAnswer for UrlAccepted {
    type Question = OpenUrl;

    const MANNER: Manner = Manner::Url;

    fn pose(question: OpenUrl) -> Result<Posed<Self>, String> {
        if !question.needed {
            return Ok(Posed::Known(Self::default()));
        }
        if !crate::web::is_secure_url(&question.url) {
            return Err(
                "its URL must be HTTPS (or HTTP on loopback), with no credentials in it".to_owned(),
            );
        }
        let id = Token::random().to_string();
        Ok(Posed::Ask(object([
            ("mode", "url".into()),
            ("message", question.message.into()),
            ("url", question.url.into()),
            ("elicitationId", id.into()),
        ])))
    }

    fn read(params: &Map<String, Value>, result: &Value, context: &Context) -> Option<Self> {
        let text = |name: &str| Some(params.get(name)?.as_str()?.to_owned());
        is_accepted(result).then(|| Self {
            url: text("url"),
            notice: text("elicitationId").map(|id| (id, context.clone())),
        })
    }
}
