//! Tasks: calls that outlive their request, in the 2025-11-25 form and as the tasks extension.

mod methods;
mod quota;
mod record;
mod runner;

use std::time::Duration;

use mcpwright_contract::json::Json;

pub(crate) use methods::{details, serve};
pub(crate) use quota::TaskQuota;
pub(crate) use runner::{RunningTask, spawn};

use crate::ask::{Asks, Halt, Recall, Stop};
use crate::connection::Link;
use crate::protocol::{Capabilities, RpcError};
use crate::route::TaskSupport;
use crate::{Context, FromAnswer, Route, ToolError};

/// The task that a `task = "required"` tool runs as. Take it as a parameter to ask questions midway.
#[derive(Clone, Debug)]
pub struct Task(Context);

impl Task {
    /// The task of a call, for a generated or raw handler. [`Task::ask`] fails if the call is no task.
    pub fn of(context: Context) -> Self {
        Self(context)
    }

    /// Sets the status message that the client sees when it polls.
    pub fn set_status(&self, message: impl Into<String>) {
        self.0.set_status(message);
    }

    /// Puts a question and waits for its answer. The task is `input_required` meanwhile.
    ///
    /// Fails when the question is declined or unsupported, unless `T` is an [`Answer`](crate::Answer).
    pub async fn ask<T: FromAnswer>(&self, question: T::Question) -> Result<T, ToolError> {
        const KEY: &str = "question";
        if self.0.0.task.get().is_none() {
            return Err("Only a running task can ask midway".into());
        }
        let mut asks = Asks::new(&self.0);
        let answer = async {
            let mut answer = asks.pose::<T>(KEY, false, question)?;
            loop {
                if let Some(answer) = answer {
                    return Ok(answer);
                }
                asks.round().await?;
                if let Recall::Answered(given) = asks.recall(KEY)? {
                    answer = Some(given);
                }
            }
        };
        answer.await.map_err(|Halt(stop)| match stop {
            Stop::Ended(error) => error,
            Stop::Interim(outcome) => {
                ToolError::new(outcome.err().map(|error| error.message).unwrap_or_default())
            }
        })
    }
}

/// What a call's task is made with.
pub(crate) struct Terms {
    ttl: Duration,
    scopes: Vec<String>,
}

impl Terms {
    /// Whether this call runs as a task, by the client's offer and the tool's own setting.
    pub fn requested(context: &Context, tool: &Route) -> Result<Option<Self>, RpcError> {
        let longest = context.core().limits().task_ttl;
        let kept_for = |ttl| {
            Ok(Some(Self {
                ttl,
                scopes: tool.scopes.clone(),
            }))
        };
        if context.revision().is_stateless() {
            return match (
                tool.task,
                context
                    .0
                    .preamble
                    .capabilities
                    .contains(Capabilities::TASKS),
            ) {
                (TaskSupport::Required, false) => {
                    Err(RpcError::missing_capabilities(Capabilities::TASKS))
                }
                (TaskSupport::Forbidden, _) | (TaskSupport::Optional, false) => Ok(None),
                (_, true) => kept_for(longest),
            };
        }
        // A server that does not declare tasks must ignore the parameter.
        let offer = context.param("task").filter(|_| {
            context.revision().has_tasks() && context.server().catalog.read().has_tasks()
        });
        match (tool.task, offer) {
            (TaskSupport::Required, None) => Err(RpcError::method_not_found(format_args!(
                "The {tool} runs only as a task"
            ))),
            (TaskSupport::Forbidden, Some(_)) => Err(RpcError::method_not_found(format_args!(
                "The {tool} does not run as a task"
            ))),
            (_, None) => Ok(None),
            (_, Some(offer)) => {
                let asked = offer
                    .get("ttl")
                    .and_then(Json::as_u64)
                    .filter(|millis| *millis > 0)
                    .map(Duration::from_millis);
                kept_for(asked.map_or(longest, |asked| asked.min(longest)))
            }
        }
    }
}

/// Whose tasks `tasks/list` shows. Anonymous HTTP callers cannot be told apart, so they have no list.
pub(crate) fn list_group(link: &Link) -> Option<String> {
    let local = || {
        link.connection
            .as_ref()
            .filter(|connection| !connection.is_stored)
            .map(|connection| format!("connection:{}", connection.id))
    };
    link.caller
        .subject()
        .map(|_| link.caller.owner())
        .or_else(local)
}
