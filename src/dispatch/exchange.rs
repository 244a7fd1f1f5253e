//! A request from its admission to its reply: its slot, its span, cancellation and panics.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use mcpwright_contract::json::Json;
use tracing::{Instrument, Span, field};

use super::{Accepted, Response};
use crate::protocol::{Conclusion, Method, Reply, RpcError};
use crate::{Context, Route};

pub(crate) struct Exchange {
    /// `None` when the client cancelled the request. Dropping it cancels the request too.
    pub response: BoxFuture<'static, Option<Response>>,
    /// The route whose handler it runs.
    pub route: Option<Arc<Route>>,
}

impl Exchange {
    pub(super) fn admit(
        context: Context,
        rest: BoxFuture<'static, Conclusion>,
        route: Option<Arc<Route>>,
        span: Span,
    ) -> Accepted {
        let mut slot = match Slot::take(&context) {
            Ok(slot) => slot,
            Err(error) => return Accepted::Ready(conclude(&context, Err(error), &span)),
        };
        let response = Box::pin(async move {
            let finished = tokio::select! {
                biased;
                finished = AssertUnwindSafe(rest).catch_unwind().instrument(span.clone()) => Some(finished),
                () = context.abandoned() => None,
            };
            let Some(finished) = finished.filter(|_| slot.finish()) else {
                span.record("outcome", "cancelled");
                return None;
            };
            Some(conclude(
                &context,
                finished.unwrap_or_else(|panic| Err(context.panicked(&*panic))),
                &span,
            ))
        });
        Accepted::Running(Self { response, route })
    }
}

/// A request's place among those in flight.
struct Slot {
    context: Context,
    /// Streams have a limit of their own, and what frees a slot must not need one.
    counted: bool,
    finished: bool,
}

impl Slot {
    fn take(context: &Context) -> Result<Self, RpcError> {
        let core = context.core();
        let slot = Self {
            context: context.clone(),
            counted: !matches!(
                context.0.method,
                Method::Listen | Method::CancelTask | Method::UpdateTask
            ),
            finished: false,
        };
        let limit = core.limits().calls_in_flight;
        if slot.counted && core.calls_in_flight.fetch_add(1, Relaxed) >= limit {
            return Err(RpcError::busy(format_args!(
                "The server is at its limit of {limit} calls in flight; try again later"
            )));
        }
        match &context.0.link.connection {
            Some(connection)
                if !core
                    .hub()
                    .enter(connection.id, context.0.id.clone(), context.0.clone()) =>
            {
                Err(RpcError::invalid_request(
                    "a request with this `id` is still in flight",
                ))
            }
            _ => Ok(slot),
        }
    }

    /// False when the client has cancelled the request, and so wants no reply.
    fn finish(&mut self) -> bool {
        self.finished = true;
        self.context
            .0
            .link
            .connection
            .as_ref()
            .is_none_or(|connection| {
                self.context.core().hub().leave(
                    connection.id,
                    self.context.0.id.clone(),
                    &*self.context.0,
                )
            })
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        if !self.finished {
            self.finish();
            self.context.cancel();
        }
        if self.counted {
            self.context.core().calls_in_flight.fetch_sub(1, Relaxed);
        }
    }
}

/// Arguments are left out, as they may be private.
pub(super) fn span(context: &Context) -> Span {
    tracing::info_span!(
        "mcp.request",
        method = context.method(),
        name = context.name(),
        caller = context.caller().subject(),
        revision = context.revision().as_str(),
        traceparent = traceparent(context),
        outcome = field::Empty,
    )
}

fn traceparent(context: &Context) -> Option<&str> {
    let in_header = || context.headers()?.get("traceparent")?.to_str().ok();
    context
        .meta_json()
        .get("traceparent")
        .and_then(Json::as_str)
        .or_else(in_header)
}

pub(super) fn conclude(context: &Context, outcome: Conclusion, span: &Span) -> Response {
    span.record(
        "outcome",
        match &outcome {
            Ok(body) if body.is_error => "tool_error",
            Ok(body) => body.result_type.as_str(),
            Err(_) => "error",
        },
    );
    if context.0.task.get().is_none() {
        context.end_stream();
    }
    let server_info = context
        .revision()
        .is_stateless()
        .then(|| context.core().short_info.clone());
    Response::Single(Reply {
        id: Some(context.0.id.clone()),
        outcome,
        server_info,
    })
}
