//! Runs a task, and keeps its record in step.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::{Notify, oneshot};
use tokio_util::task::AbortOnDropHandle;
use tracing::Instrument;

use super::record::{Ending, TaskRecord};
use super::{Terms, list_group};
use crate::ask::Question;
use crate::hub::{Event, Watch};
use crate::protocol::{Body, Conclusion, ResultType, RpcError};
use crate::state::Core;
use crate::store::Timestamp;
use crate::token::Token;
use crate::{Context, ToolError, eager};

/// How long a runner goes without reading its record, in case an event was lost.
const PATIENCE: Duration = Duration::from_secs(10);
/// Status messages are stored no more often than this.
const STATUS_PAUSE: Duration = Duration::from_millis(50);

pub(crate) struct RunningTask {
    pub id: Token,
    status: Mutex<Option<String>>,
    status_changed: Notify,
    questions_put: AtomicU32,
}

/// Stores a task, starts `work`, and only then gives the result that carries the task's id.
pub(crate) async fn spawn(
    context: Context,
    terms: Terms,
    work: BoxFuture<'static, Conclusion>,
) -> Conclusion {
    let (created, creation) = oneshot::channel();
    let resume = context.core().resumer();
    let task = async move {
        let (core, id) = (context.core(), Token::random());
        // Before the record exists, so that no cancellation can come earlier.
        let watch = core.hub().watch(id);
        let begun = async {
            let share = core
                .task_quota
                .take(context.caller().owner(), core.limits().tasks_per_caller)?;
            Ok((share, create(&context, id, terms).await?))
        };
        match begun.await {
            Err(error) => _ = created.send(Err(error)),
            Ok((_share, record)) => {
                let (status, status_changed, questions_put) = Default::default();
                let task = context.0.task.get_or_init(|| {
                    Arc::new(RunningTask {
                        id,
                        status,
                        status_changed,
                        questions_put,
                    })
                });
                let _ = created.send(Ok(creation_result(&context, &record)));

                task.run(&context, record.expires_at, watch, work).await;
            }
        }
    };
    // Not within this future, which is dropped if the request is cancelled.
    eager::start(task.in_current_span().boxed(), resume);
    creation.await.map_err(RpcError::internal)?
}

async fn create(context: &Context, id: Token, terms: Terms) -> Result<TaskRecord, RpcError> {
    let (core, now) = (context.core(), Timestamp::now());
    let group = list_group(&context.0.link).unwrap_or_default();
    core.make_room::<TaskRecord>(&group, core.limits().stored_tasks_per_caller, "tasks")
        .await?;
    core.lease.take(&core.records).await?;
    let record = TaskRecord {
        id,
        owner: context.caller().owner(),
        group,
        scopes: terms.scopes,
        runner: core.lease.holder,
        created_at: now,
        updated_at: now,
        expires_at: now.plus(terms.ttl),
        message: None,
        questions: Default::default(),
        answers: Default::default(),
        ending: None,
    };
    core.records.create(&record.id.to_string(), &record).await?;
    Ok(record)
}

fn creation_result(context: &Context, record: &TaskRecord) -> Body {
    let summary = record.summary(context.revision());
    let body = if context.revision().is_stateless() {
        summary
    } else {
        Body::default().written("task", |out| summary.write(out, None))
    };
    body.of_type(ResultType::Task)
}

impl RunningTask {
    pub fn set_status(&self, message: String) {
        *self.status.lock() = Some(message);
        self.status_changed.notify_one();
    }

    /// Shows a question in the task's record, and waits for its answer to appear there.
    pub async fn ask(
        &self,
        core: &Arc<Core>,
        name: &str,
        question: &Question,
    ) -> Result<Value, ToolError> {
        let key = format!(
            "{name}-{}",
            self.questions_put.fetch_add(1, Ordering::Relaxed) + 1
        );
        let mut watch = core.hub().watch(self.id);
        let mut open = OpenQuestion {
            core,
            task: self.id,
            key: Some(key.clone()),
        };
        let shown = TaskRecord::change(core, self.id, |record| {
            record
                .questions
                .insert(key.clone(), question.clone())
                .is_none()
        });
        shown.await.map_err(|error| RpcError::from(error).message)?;
        loop {
            tokio::select! {
                () = watch.changed(PATIENCE) => {}
                () = core.handle.stopping() => return Err("The server stopped before the client answered".into()),
            }
            let mut answer = None;
            let collect = |record: &mut TaskRecord| {
                answer = record.answers.shift_remove(&key);
                answer.is_some()
            };
            // While the store is down the question simply stays open.
            let _ = TaskRecord::change(core, self.id, collect).await;
            if let Some(answer) = answer {
                open.key = None;
                return Ok(answer);
            }
        }
    }

    async fn run(
        &self,
        context: &Context,
        expires_at: Timestamp,
        watch: Watch<'_>,
        work: BoxFuture<'static, Conclusion>,
    ) {
        let core = context.core();
        // On its own task, so that a body that computes for long still has its status stored and can be cancelled.
        let body = AbortOnDropHandle::new(tokio::spawn(work.in_current_span()));
        let ending = tokio::select! {
            biased;
            finished = body => match finished.map_err(tokio::task::JoinError::try_into_panic) {
                Ok(outcome) => outcome.map_or_else(Ending::Error, Ending::Result),
                Err(Ok(panic)) => Ending::Error(context.panicked(&*panic)),
                Err(Err(_)) => Ending::Error(RpcError::failed("The server stopped before the task finished")),
            },
            () = self.until_ended_elsewhere(core, watch) => Ending::Cancelled,
            () = self.store_statuses(core) => Ending::Cancelled,
            () = tokio::time::sleep(expires_at.since(Timestamp::now())) => Ending::Cancelled,
            () = context.abandoned() => Ending::Cancelled,
        };
        if matches!(ending, Ending::Cancelled) {
            context.cancel();
        }
        context.end_stream();
        let last_status = self.status.lock().take();
        let end = |record: &mut TaskRecord| {
            (record.message, record.updated_at) = (last_status.clone(), Timestamp::now());
            record.ending.is_none() && record.end(ending.clone())
        };
        core.records
            .insist(&self.id.to_string(), expires_at, end)
            .await;
        let _ = core.publish(Event::Written(self.id)).await;
    }

    async fn until_ended_elsewhere(&self, core: &Core, mut watch: Watch<'_>) {
        loop {
            watch.changed(PATIENCE).await;
            if core
                .records
                .load::<TaskRecord>(&self.id.to_string())
                .await
                .is_ok_and(|record| record.is_none_or(|record| record.ending.is_some()))
            {
                return;
            }
        }
    }

    async fn store_statuses(&self, core: &Core) {
        loop {
            self.status_changed.notified().await;
            let message = self.status.lock().clone();
            // A status that is lost is replaced by the next, or by the last.
            let _ = TaskRecord::change(core, self.id, |record| {
                std::mem::replace(&mut record.message, message.clone()) != message
            })
            .await;
            tokio::time::sleep(STATUS_PAUSE).await;
        }
    }
}

/// Takes a question out of the record when the body stops waiting for it, as on a timeout of its own.
struct OpenQuestion<'a> {
    core: &'a Arc<Core>,
    task: Token,
    key: Option<String>,
}

impl Drop for OpenQuestion<'_> {
    fn drop(&mut self) {
        let (Some(key), core, task) = (self.key.take(), self.core.clone(), self.task) else {
            return;
        };
        self.core.spawn_from_drop(async move {
            let withdraw = |record: &mut TaskRecord| {
                record.questions.shift_remove(&key).is_some()
                    | record.answers.shift_remove(&key).is_some()
            };
            // At worst it stays open until the task ends.
            let _ = TaskRecord::change(&core, task, withdraw).await;
        });
    }
}
