//! Runs a handler: its questions, then its body once, in place or as a task, then the output check.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use mcpwright_contract::json::{Document, Json};
use mcpwright_contract::schema::Faults;

use crate::ask::{Asks, Halt, Once, Stop};
use crate::content::Output;
use crate::protocol::{Conclusion, RpcError};
use crate::route::{Start, Work};
use crate::task::{self, Terms};
use crate::{CacheHint, Context, ResourceContents, Revision, Route, ToolError};

/// The repaired arguments, if they needed repairs.
pub(crate) fn check_arguments(
    route: &Route,
    arguments: Json<'_>,
    repair: bool,
) -> Result<Option<Document>, Faults> {
    match &route.input {
        Some(input) if repair => input.check_repairing(arguments),
        Some(input) => input.check(arguments).map(|()| None),
        None => Ok(None),
    }
}

pub(super) fn describe(route: &Route, faults: &Faults) -> String {
    format!("Invalid arguments for {route}:\n{faults}")
}

pub(super) fn invoke(
    context: Context,
    route: Arc<Route>,
    start: Start,
    task: Option<Terms>,
) -> BoxFuture<'static, Conclusion> {
    match (start, task) {
        (Start::Run(work), None) => Box::pin(async move { run_body(&context, &route, work).await }),
        (Start::Run(work), Some(terms)) => Box::pin(task::spawn(
            context.clone(),
            terms,
            Box::pin(async move { run_body(&context, &route, work).await }),
        )),
        // A 2025-11-25 task is due at once, and asks from within. The extension asks first.
        (start, Some(terms)) if !context.revision().is_stateless() => Box::pin(task::spawn(
            context.clone(),
            terms,
            invoke(context, route, start, None),
        )),
        (Start::Ask(prepare), task) => Box::pin(async move {
            let (asks, once) = Asks::resume(&context).await?;
            if let Some(earlier) = once.earlier_outcome(&context).await? {
                return earlier;
            }
            let last_step = match prepare(asks).await {
                Ok(work) => invoke(context.clone(), route, Start::Run(work), task),
                Err(Halt(Stop::Ended(error))) => {
                    Box::pin(std::future::ready(context.failure(error)))
                }
                Err(Halt(Stop::Interim(outcome))) => return outcome,
            };
            Once::run(once, &context, last_step).await
        }),
    }
}

pub(crate) async fn run_body(context: &Context, route: &Route, work: Work) -> Conclusion {
    let output = match route.timeout {
        None => work.await,
        Some(limit) => Box::pin(tokio::time::timeout(limit, work))
            .await
            .unwrap_or_else(|_| {
                context.expire();
                Err(ToolError::new(format_args!(
                    "The {route} timed out after {}",
                    humantime::format_duration(limit)
                )))
            }),
    };
    let revision = context.revision();
    match output {
        Ok(Output::Tool(result)) => result
            .encode(route.output.as_ref(), revision)
            .map_err(|fault| RpcError::internal(format_args!("{route}: {fault}"))),
        Ok(Output::Prompt(result)) => Ok(result.encode(revision)),
        Ok(Output::Resource(contents)) => resource_body(context, route, contents, revision),
        Err(error) => context.failure(error),
    }
}

fn resource_body(
    context: &Context,
    route: &Route,
    contents: Vec<ResourceContents>,
    revision: Revision,
) -> Conclusion {
    let uri = context.name().unwrap_or_default();
    if contents.is_empty() {
        return Err(RpcError::resource_not_found(revision, uri));
    }
    let body = ResourceContents::encode(
        contents,
        uri,
        route.definition.details().mime_type.as_deref(),
        revision,
    );
    // What depends on answers must not be cached.
    let hint = if route.asks {
        CacheHint::default()
    } else {
        route.cache
    };
    Ok(if revision.is_stateless() {
        hint.add_to(body, route.is_guarded())
    } else {
        body
    })
}
