//! `tasks/get`, `tasks/update`, `tasks/cancel`, `tasks/result` and `tasks/list`.

use std::collections::HashSet;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use serde_json::{Map, Value, json};

use super::list_group;
use super::record::{Ending, TaskRecord};
use crate::ask::{Question, ask_now};
use crate::protocol::{
    Body, Capabilities, Conclusion, Method, RpcError, cursor, key, read_cursor, text_param,
};
use crate::state::Core;
use crate::store::{StoreError, Stored};
use crate::token::Token;
use crate::{Caller, Context};

const PAGE: usize = 100;

pub(crate) async fn serve(context: Context) -> Conclusion {
    let (core, revision) = (context.core(), context.revision());
    if revision.is_stateless()
        && !context
            .0
            .preamble
            .capabilities
            .contains(Capabilities::TASKS)
    {
        return Err(RpcError::missing_capabilities(Capabilities::TASKS));
    }
    if context.0.method == Method::ListTasks {
        return list(&context).await;
    }
    let id = Token::parse(text_param(context.params(), "taskId")?).ok_or_else(not_found)?;
    let record = owned(core, context.caller(), id)
        .await?
        .ok_or_else(not_found)?;
    match context.0.method {
        Method::UpdateTask => update(&context, id).await,
        Method::CancelTask => cancel(&context, id).await,
        Method::TaskResult => result(&context, id).await,
        _ if revision.is_stateless() => Ok(record.details(core)),
        _ => Ok(record.summary(revision)),
    }
}

/// A caller's task in the extension's detailed form, and whether it has ended.
pub(crate) async fn details(
    core: &Core,
    caller: &Caller,
    id: Token,
) -> Result<Option<(Body, bool)>, StoreError> {
    Ok(owned(core, caller, id)
        .await?
        .map(|record| (record.details(core), record.ending.is_some())))
}

/// Another caller's task looks just like one that does not exist.
async fn owned(core: &Core, caller: &Caller, id: Token) -> Result<Option<TaskRecord>, StoreError> {
    Ok(TaskRecord::current(core, id)
        .await?
        .filter(|record| record.owner == caller.owner() && caller.has_scopes(&record.scopes)))
}

fn not_found() -> RpcError {
    RpcError::invalid_params("Task not found; it may have expired")
}

async fn update(context: &Context, id: Token) -> Conclusion {
    let responses = context
        .param("inputResponses")
        .and_then(|responses| responses.read::<Map<String, Value>>().ok());
    let responses =
        responses.ok_or_else(|| RpcError::invalid_params("`inputResponses` must be an object"))?;
    let answer_all = |record: &mut TaskRecord| {
        responses
            .iter()
            .filter(|(key, result)| record.answer(key, result))
            .count()
            > 0
    };
    TaskRecord::change(context.core(), id, answer_all).await?;
    Ok(Body::default())
}

async fn cancel(context: &Context, id: Token) -> Conclusion {
    let mut was_running = false;
    let end = |record: &mut TaskRecord| {
        was_running = true;
        record.end(Ending::Cancelled)
    };
    let record = TaskRecord::change(context.core(), id, end)
        .await?
        .ok_or_else(not_found)?;
    match record.ending {
        _ if context.revision().is_stateless() => Ok(Body::default()),
        Some(Ending::Cancelled) if was_running => Ok(record.summary(context.revision())),
        _ => Err(RpcError::invalid_params("The task has already ended")),
    }
}

/// Waits for the task to end, meanwhile putting its questions on this request's stream.
async fn result(context: &Context, id: Token) -> Conclusion {
    let core = context.core();
    let mut watch = core.hub().watch(id);
    let (mut relayed, mut relaying) = (HashSet::new(), FuturesUnordered::new());
    loop {
        let record = TaskRecord::current(core, id).await?.ok_or_else(not_found)?;
        match record.ending {
            Some(Ending::Result(body)) => {
                return Ok(body.meta(key::RELATED_TASK, json!({"taskId": id})));
            }
            Some(Ending::Error(error)) => return Err(error),
            Some(Ending::Cancelled) => {
                return Err(RpcError::invalid_params(
                    "The task was cancelled, so it has no result",
                ));
            }
            None => {}
        }
        for (key, question) in record.questions {
            // This may be another connection than the one that made the task, with other capabilities.
            if context
                .0
                .preamble
                .capabilities
                .contains(question.needs(context.revision()))
                && relayed.insert(key.clone())
            {
                relaying.push(relay(context, id, key, question));
            }
        }
        tokio::select! {
            () = watch.changed(Duration::from_secs(1)) => {}
            Some(relayed) = relaying.next() => relayed?,
        }
    }
}

async fn relay(
    context: &Context,
    id: Token,
    key: String,
    mut question: Question,
) -> Result<(), RpcError> {
    question.params.insert(
        "_meta".to_owned(),
        json!({key::RELATED_TASK: {"taskId": id}}),
    );
    let result = ask_now(context, &question)
        .await
        .map_err(RpcError::failed)?;
    TaskRecord::change(context.core(), id, |record| record.answer(&key, &result)).await?;
    Ok(())
}

async fn list(context: &Context) -> Conclusion {
    let core = context.core();
    let group =
        list_group(&context.0.link).ok_or_else(|| RpcError::unknown_method(context.method()))?;
    let after = read_cursor(context.params(), "tasks")?
        .and_then(|last| Token::parse(&last))
        .map(String::from)
        .unwrap_or_default();
    let keys = core
        .records
        .0
        .keys(TaskRecord::KIND, &group, &after, PAGE + 1)
        .await?;
    let mut tasks = Vec::new();
    for id in keys.iter().take(PAGE).filter_map(|key| Token::parse(key)) {
        tasks.extend(
            owned(core, context.caller(), id)
                .await?
                .map(|record| record.summary(context.revision())),
        );
    }
    let next = (keys.len() > PAGE).then(|| cursor("tasks", &keys[PAGE - 1]));
    Ok(Body::default()
        .list("tasks", &tasks, |out, task| task.write(out, None))
        .optional("nextCursor", next.as_ref()))
}
