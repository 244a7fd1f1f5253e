//! Questions as server-initiated requests, in the handshake revisions.

use serde_json::{Value, json};

use super::Question;
use crate::protocol::{Body, write_notification, write_request};
use crate::token::Token;
use crate::{Context, ToolError};

/// Sends a question on the request's own stream and waits for its result. A client's error declines it.
pub(crate) async fn ask_now(context: &Context, question: &Question) -> Result<Value, ToolError> {
    let (core, link) = (context.core(), &context.0.link);
    let connection = link
        .connection
        .as_ref()
        .ok_or("The client cannot be asked outside a session")?;
    let id = Token::random();
    let answer = core.hub().answer(connection.id, id);
    if !link
        .outbox
        .send(|out| write_request(out, &id.to_string(), &question.method, &question.params))
        .await
    {
        return Err("The client cannot be reached to be asked".into());
    }
    let mut withdrawal = Withdrawal {
        context,
        question: Some(id),
        meta: question.params.get("_meta"),
    };
    let result = tokio::select! {
        biased;
        result = answer => result,
        () = core.handle.stopping() => return Err("The server stopped before the client answered".into()),
        () = tokio::time::sleep(core.limits().answer_time) => return Err("The client did not answer in time".into()),
    };
    withdrawal.question = None;
    Ok(result.unwrap_or_else(|| json!({"action": "decline"})))
}

/// Tells the client that a question is no longer wanted, so that it can close its dialog.
struct Withdrawal<'a> {
    context: &'a Context,
    question: Option<Token>,
    /// What ties it to a task.
    meta: Option<&'a Value>,
}

impl Drop for Withdrawal<'_> {
    fn drop(&mut self) {
        if let Some(id) = self.question {
            let params = Body::default()
                .member("requestId", &id)
                .optional("_meta", self.meta);
            self.context
                .0
                .link
                .outbox
                .offer(|out| write_notification(out, "notifications/cancelled", &params));
        }
    }
}
