//! Runs a task, and keeps its record in step.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::{Notify, oneshot};
use tracing::Instrument;

use super::record::{Ending, TaskRecord};
use super::{Lifetime, list_group};
use crate::ask::Question;
use crate::dispatch::panicked;
use crate::hub::Event;
use crate::protocol::{Body, ResultType, RpcError};
use crate::server::Core;
use crate::store::Timestamp;
use crate::token::Token;
use crate::{Context, ToolError};

/// How long a runner goes without reading its record, in case an event was lost.
const PATIENCE: Duration = Duration::from_secs(10);
/// Status messages are stored no more often than this.
const STATUS_PAUSE: Duration = Duration::from_millis(50);

type Outcome = Result<Body, RpcError>;

pub(crate) struct RunningTask {
    pub id: Token,
    status: Mutex<Option<String>>,
    status_changed: Notify,
    questions_put: AtomicU32,
}

/// How many tasks each caller has running in this process.
#[derive(Default)]
pub(crate) struct TaskQuota(Mutex<HashMap<String, usize>>);

struct Share<'a>(&'a TaskQuota, String);

impl TaskQuota {
    fn take(&self, owner: String, limit: usize) -> Result<Share<'_>, RpcError> {
        let running = *self
            .0
            .lock()
            .entry(owner.clone())
            .and_modify(|running| *running += 1)
            .or_insert(1);
        let share = Share(self, owner);
        if running > limit {
            Err(RpcError::busy(format_args!(
                "A caller may have at most {limit} tasks running"
            )))
        } else {
            Ok(share)
        }
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        let mut counts = self.0.0.lock();
        match counts.get_mut(&self.1) {
            Some(running @ 2..) => *running -= 1,
            _ => _ = counts.remove(&self.1),
        }
    }
}

/// Stores a task, starts `work`, and only then gives the result that carries the task's id.
pub(crate) async fn spawn(
    context: Context,
    lifetime: Lifetime,
    work: BoxFuture<'static, Outcome>,
) -> Outcome {
    let (created, creation) = oneshot::channel();
    let tracker = context.core().work.clone();
    let task = async move {
        let core = context.core();
        let begun = async {
            let share = core
                .task_quota
                .take(context.caller().owner(), core.limits().tasks_per_caller)?;
            Ok((share, create(&context, lifetime).await?))
        };
        match begun.await {
            Err(error) => _ = created.send(Err(error)),
            Ok((_share, record)) => {
                let (status, status_changed, questions_put) = Default::default();
                let task = context.0.task.get_or_init(|| {
                    Arc::new(RunningTask {
                        id: record.id,
                        status,
                        status_changed,
                        questions_put,
                    })
                });
                let _ = created.send(Ok(creation_result(&context, &record)));
                // The reply goes first, in case the body computes for long before it yields.
                tokio::task::yield_now().await;
                task.run(&context, record.expires_at, work).await;
            }
        }
    };
    tracker.spawn(task.in_current_span());
    creation.await.map_err(RpcError::internal)?
}

async fn create(context: &Context, lifetime: Lifetime) -> Result<TaskRecord, RpcError> {
    let (core, now) = (context.core(), Timestamp::now());
    core.lease.take(&core.records).await?;
    let record = TaskRecord {
        id: Token::random(),
        owner: context.caller().owner(),
        group: list_group(&context.0.link).unwrap_or_default(),
        runner: core.lease.holder,
        created_at: now,
        updated_at: now,
        expires_at: now.plus(lifetime.0),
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
        core: &Core,
        name: &str,
        question: &Question,
    ) -> Result<Value, ToolError> {
        let key = format!(
            "{name}-{}",
            self.questions_put.fetch_add(1, Ordering::Relaxed) + 1
        );
        let mut watch = core.hub().watch(self.id);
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
                return Ok(answer);
            }
        }
    }

    async fn run(
        &self,
        context: &Context,
        expires_at: Timestamp,
        work: BoxFuture<'static, Outcome>,
    ) {
        let core = context.core();
        let ending = tokio::select! {
            biased;
            // First, so that it is watching before the body can block this thread.
            () = self.until_ended_elsewhere(core) => Ending::Cancelled,
            finished = AssertUnwindSafe(work).catch_unwind() => {
                finished.unwrap_or_else(|panic| Err(panicked(context, &*panic))).map_or_else(Ending::Error, Ending::Result)
            }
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

    async fn until_ended_elsewhere(&self, core: &Core) {
        let mut watch = core.hub().watch(self.id);
        // A cancellation may have come before the watch began, so the first look is early.
        let mut patience = STATUS_PAUSE;
        loop {
            watch
                .changed(std::mem::replace(&mut patience, PATIENCE))
                .await;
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
