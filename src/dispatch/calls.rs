//! `tools/call`, `prompts/get` and `resources/read`: finding the route and checking what was sent.

use std::sync::Arc;

use mcpwright_contract::json::{Document, Json};
use mcpwright_contract::schema::Faults;
use serde_json::Value;

use super::invocation::{self, check_arguments};
use super::{Step, mirrored};
use crate::protocol::{Conclusion, RpcError, text_param};
use crate::route::{Call, Start};
use crate::state::middleware;
use crate::task::Terms;
use crate::{Context, Kind, Route, ToolError};

pub(super) fn call_tool(context: &Context) -> Result<Step, RpcError> {
    let route = find(context, Kind::Tool, text_param(context.params(), "name")?)?;
    let sent = arguments(context)?;
    mirrored::check_parameters(context, &route, sent)?;
    let task = Terms::requested(context, &route)?;
    if let Err(limit) = within_rate(context, &route) {
        return Ok(refuse(context, context.failure(ToolError::new(limit))));
    }
    let trimmed = without_injected(context, &route, sent);
    let sent = trimmed.as_ref().map_or(sent, Document::root);
    let started = match check_arguments(&route, sent, !context.core().settings.strict) {
        Ok(Some(repaired)) => {
            // A repair can bring out a value that was hidden in a string.
            mirrored::check_parameters(context, &route, repaired.root())?;
            start(context, &route, repaired.root())
        }
        Ok(None) => start(context, &route, sent),
        Err(faults) => Err(faults),
    };
    Ok(match started {
        Ok(started) => proceed(context, route, started, task),
        Err(faults) => refuse(
            context,
            context.failure(ToolError::new(invocation::describe(&route, &faults))),
        ),
    })
}

pub(super) fn get_prompt(context: &Context) -> Result<Step, RpcError> {
    let route = find(context, Kind::Prompt, text_param(context.params(), "name")?)?;
    within_rate(context, &route).map_err(RpcError::busy)?;
    Ok(
        match start_from_strings(context, &route, arguments(context)?) {
            Ok(started) => proceed(context, route, started, None),
            Err(error) => refuse(context, Err(error)),
        },
    )
}

pub(super) fn read_resource(context: &Context) -> Result<Step, RpcError> {
    let uri = text_param(context.params(), "uri")?;
    let resolved = context.server().catalog.read().resolve(uri);
    let (route, variables) =
        resolved.ok_or_else(|| RpcError::resource_not_found(context.revision(), uri))?;
    permit(context, &route)?;
    within_rate(context, &route).map_err(RpcError::busy)?;
    let variables = Document::from(Value::from(variables));
    let started = start_from_strings(context, &route, variables.root());
    let (call, resource) = (context.clone(), route.clone());
    let read = Box::pin(async move {
        let uri = call.name().unwrap_or_default();
        if !resource.authorizes(call.caller(), uri).await {
            return Err(RpcError::resource_not_found(call.revision(), uri));
        }
        invocation::invoke(call.clone(), resource, started?, None).await
    });
    Ok(Step::Later(middleware::wrap(context, read), Some(route)))
}

pub(super) fn find(context: &Context, kind: Kind, key: &str) -> Result<Arc<Route>, RpcError> {
    let route = context.server().catalog.read().get(kind, key).cloned();
    let route = route.ok_or_else(|| RpcError::unknown(kind.noun(), key))?;
    permit(context, &route)?;
    Ok(route)
}

pub(super) fn permit(context: &Context, route: &Route) -> Result<(), RpcError> {
    if route.permits(context.caller()) {
        Ok(())
    } else {
        Err(RpcError::insufficient_scope(&route.scopes))
    }
}

fn within_rate(context: &Context, route: &Route) -> Result<(), String> {
    // A later round belongs to a call that was counted. With a false state it goes no further.
    let is_later_round =
        route.asks && context.revision().is_stateless() && context.param("requestState").is_some();
    route
        .rate
        .as_ref()
        .map_or(Ok(()), |rate| rate.admit(context.caller(), is_later_round))
}

fn arguments(context: &Context) -> Result<Json<'_>, RpcError> {
    Some(context.raw_arguments())
        .filter(|arguments| arguments.is_object())
        .ok_or_else(|| RpcError::invalid_params("`arguments` must be an object"))
}

/// The arguments less the keys that a host injected, if it injected any.
fn without_injected(context: &Context, route: &Route, arguments: Json<'_>) -> Option<Document> {
    let ignored = &context.core().settings.ignored_arguments;
    let is_injected = |name: &str| {
        ignored.iter().any(|key| key == name)
            && !route
                .definition
                .details()
                .properties
                .iter()
                .any(|key| key == name)
    };
    if ignored.is_empty() || !arguments.members().any(|(name, _)| is_injected(name)) {
        return None;
    }
    let mut kept = Vec::new();
    let members = arguments.members().filter(|(name, _)| !is_injected(name));
    serde::Serializer::collect_map(&mut serde_json::Serializer::new(&mut kept), members).ok()?;
    super::parse(context.core(), kept).ok()
}

fn start(context: &Context, route: &Route, arguments: Json<'_>) -> Result<Start, Faults> {
    Ok((route.handler)(Call { arguments, context })?)
}

/// Prompts and templates have only strings on the wire, so repairs are how their values are parsed.
fn start_from_strings(
    context: &Context,
    route: &Route,
    strings: Json<'_>,
) -> Result<Start, RpcError> {
    let parsed = check_arguments(route, strings, true);
    let started = parsed.and_then(|parsed| {
        start(
            context,
            route,
            parsed.as_ref().map_or(strings, Document::root),
        )
    });
    started.map_err(|faults| RpcError::invalid_params(invocation::describe(route, &faults)))
}

fn proceed(context: &Context, route: Arc<Route>, started: Start, task: Option<Terms>) -> Step {
    Step::Later(
        middleware::wrap(
            context,
            invocation::invoke(context.clone(), route.clone(), started, task),
        ),
        Some(route),
    )
}

/// Middleware sees refused calls too.
fn refuse(context: &Context, outcome: Conclusion) -> Step {
    Step::Later(
        middleware::wrap(context, Box::pin(std::future::ready(outcome))),
        None,
    )
}
