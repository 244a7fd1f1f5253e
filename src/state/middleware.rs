//! The author's code around each call.

use futures_util::future::BoxFuture;

use crate::protocol::Conclusion;
use crate::{Context, ToolError};

pub(crate) type Middleware =
    Box<dyn Fn(Context, Next) -> BoxFuture<'static, Result<Outcome, ToolError>> + Send + Sync>;

/// The rest of a call, as [middleware](crate::Server::around) gets it: questions, the body and the output check.
pub struct Next {
    context: Context,
    depth: usize,
    call: BoxFuture<'static, Conclusion>,
}

/// How a call ended. For a call that goes on, with a question or as a task, it is how this request ended.
#[derive(Debug)]
pub struct Outcome(Conclusion);

impl Outcome {
    /// Whether it is a JSON-RPC error or a result with `isError`.
    pub fn is_error(&self) -> bool {
        self.0.as_ref().map_or(true, |body| body.is_error)
    }
}

impl Next {
    /// Runs it.
    pub async fn run(self) -> Outcome {
        let context = self.context.clone();
        Outcome(match context.core().settings.middleware.get(self.depth) {
            None => self.call.await,
            Some(layer) => match layer(
                context.clone(),
                Self {
                    depth: self.depth + 1,
                    ..self
                },
            )
            .await
            {
                Ok(outcome) => outcome.0,
                Err(error) => context.failure(error),
            },
        })
    }
}

pub(crate) fn wrap(
    context: &Context,
    call: BoxFuture<'static, Conclusion>,
) -> BoxFuture<'static, Conclusion> {
    if context.core().settings.middleware.is_empty() {
        return call;
    }
    let next = Next {
        context: context.clone(),
        depth: 0,
        call,
    };
    Box::pin(async move { next.run().await.0 })
}

impl std::fmt::Debug for Next {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Next").finish_non_exhaustive()
    }
}
