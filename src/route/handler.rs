//! The shape of a handler, with its types erased.

use std::cell::Cell;

use futures_util::future::BoxFuture;
use mcpwright_contract::json::Json;
use mcpwright_contract::schema::Fault;
use tokio_util::task::AbortOnDropHandle;

use crate::ask::{Asks, Halt};
use crate::content::Output;
use crate::{Context, ToolError};

pub(super) type Handler = Box<dyn Fn(Call<'_>) -> Result<Start, Fault> + Send + Sync>;

/// A handler's body, not yet begun.
pub type Work = BoxFuture<'static, Result<Output, ToolError>>;

/// One call whose arguments have been checked.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub(crate) arguments: Json<'a>,
    pub(crate) context: &'a Context,
}

impl<'a> Call<'a> {
    /// The arguments, or a template's variables, as an object. Repairs have been made.
    pub fn arguments(self) -> Json<'a> {
        self.arguments
    }

    /// The call's context. [`Task::of`](crate::Task::of) makes a `Task` parameter from it.
    pub fn context(self) -> Context {
        self.context.clone()
    }
}

/// What a handler does once it has read its arguments. None of the user's code has run yet.
pub enum Start {
    /// Runs the body.
    Run(Work),
    /// Gathers answers, then gives the body.
    Ask(Box<dyn FnOnce(Asks) -> BoxFuture<'static, Result<Work, Halt>> + Send>),
}

impl Start {
    /// An async body. For a plain function, write `Start::Run(blocking(…))`.
    pub fn run(body: impl Future<Output = Result<Output, ToolError>> + Send + 'static) -> Self {
        Self::Run(Box::pin(body))
    }

    /// Questions, then a body: `Start::ask(move |mut asks| async move { gather!(…); Ok(work) })`.
    pub fn ask<F>(prepare: impl FnOnce(Asks) -> F + Send + 'static) -> Self
    where
        F: Future<Output = Result<Work, Halt>> + Send + 'static,
    {
        Self::Ask(Box::new(|asks| Box::pin(prepare(asks))))
    }
}

thread_local! {
    static MAY_BLOCK: Cell<bool> = const { Cell::new(false) };
}

/// Runs `poll` on a thread that is relieved if it blocks. With `leave`, a plain function runs on it too.
pub(crate) fn with_leave_to_block<T>(leave: bool, poll: impl FnOnce() -> T) -> T {
    MAY_BLOCK.set(leave);
    let polled = poll();
    MAY_BLOCK.set(false);
    polled
}

/// The body of a plain function, which may block without delaying other calls.
pub fn blocking(body: impl FnOnce() -> Result<Output, ToolError> + Send + 'static) -> Work {
    erased_blocking(Box::new(body))
}

fn erased_blocking(body: Box<dyn FnOnce() -> Result<Output, ToolError> + Send>) -> Work {
    Box::pin(async move {
        // Taken, so that a server which the body itself drives does not inherit the permission.
        if MAY_BLOCK.replace(false) {
            return body();
        }
        on_own_thread(body).await
    })
}

/// A panic on that thread goes on in the request, as an async function's does.
pub(super) async fn on_own_thread<T: Send + 'static>(
    body: Box<dyn FnOnce() -> Result<T, ToolError> + Send>,
) -> Result<T, ToolError> {
    let span = tracing::Span::current();
    let thread = AbortOnDropHandle::new(tokio::task::spawn_blocking(move || span.in_scope(body)));
    thread
        .await
        .unwrap_or_else(|error| match error.try_into_panic() {
            Ok(panic) => std::panic::resume_unwind(panic),
            Err(_) => Err(ToolError::new("The server is shutting down")),
        })
}
