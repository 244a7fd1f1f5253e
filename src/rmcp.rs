//! Serves mcpwright's tools from an existing rmcp server, with the same schemas and checks.
//!
//! ```
//! use mcpwright::prelude::*;
//! use mcpwright::rmcp::ToolRouterExt;
//! use rmcp::handler::server::router::tool::ToolRouter;
//!
//! #[mcp_tool]
//! fn greet(#[schema(min_length = 1)] name: String) -> String {
//!     format!("Hello, {name}!")
//! }
//!
//! let router = ToolRouter::<()>::new().with_mcpwright(routes![greet]).unwrap();
//! assert!(router.has_route("greet"));
//! ```

use std::sync::Arc;

use ::rmcp::handler::server::router::tool::{ToolRoute, ToolRouter};
use ::rmcp::handler::server::tool::ToolCallContext;
use ::rmcp::model::{CallToolResponse, ErrorCode, ErrorData, Tool};
use ::rmcp::service::{Peer, RoleServer};
use http::request::Parts;
use mcpwright_contract::json::Document;
use serde_json::Value;

use crate::connection::{Link, Outbox};
use crate::content::object;
use crate::dispatch::{Response, accept_request};
use crate::protocol::{Method, Preamble, RequestId, key, read_own};
use crate::route::TaskSupport;
use crate::state::Core;
use crate::{Caller, Context, Error, IntoRoutes, Kind, Revision, Route, RpcError, ServerHandle};

/// Adds mcpwright's tools to rmcp's `ToolRouter`.
pub trait ToolRouterExt: Sized {
    /// Adds annotated or generated tools. An optional task runs in place.
    ///
    /// Refuses them all if one has a mistake or a name that is taken, or needs what rmcp's router cannot
    /// give: questions, a required task, scopes, or being a resource or a prompt.
    fn with_mcpwright(self, routes: impl IntoRoutes) -> Result<Self, Error>;
}

impl<S: Send + Sync + 'static> ToolRouterExt for ToolRouter<S> {
    fn with_mcpwright(mut self, routes: impl IntoRoutes) -> Result<Self, Error> {
        let (mut routes, mut definitions) = (routes.into_routes(), Vec::new());
        for route in &mut routes.routes {
            let is_taken = self.has_route(&route.key) || self.is_disabled(&route.key);
            match unsupported(route)
                .or(is_taken.then_some("the router already has a tool of that name"))
            {
                Some(mistake) => route.mistakes.push(mistake.to_owned()),
                // As for the handshake, since the router has one list for every revision.
                None => match serde_json::from_str::<Tool>(
                    route.definition.text_for(Kind::Tool, Revision::V2025_11_25),
                ) {
                    Ok(definition) => definitions.push(definition),
                    Err(error) => route
                        .mistakes
                        .push(format!("rmcp cannot read its definition: {error}")),
                },
            }
            route.task = TaskSupport::Forbidden;
        }
        let handle = ServerHandle::default();
        handle.add(routes)?;
        let core = Core::new(Default::default(), handle, Default::default());
        for definition in definitions {
            let core = core.clone();
            self.add_route(ToolRoute::new_dyn(definition, move |request| {
                Box::pin(call(core.clone(), request))
            }));
        }
        Ok(self)
    }
}

fn unsupported(route: &Route) -> Option<&'static str> {
    [
        (
            route.kind != Kind::Tool,
            "rmcp's tool router takes only tools",
        ),
        (route.asks, "its questions need mcpwright's own `Server`"),
        (
            route.task == TaskSupport::Required,
            "a required task needs mcpwright's own `Server`",
        ),
        (
            !route.scopes.is_empty(),
            "its scopes would not be enforced; they need mcpwright's own `Server`",
        ),
    ]
    .into_iter()
    .find_map(|(applies, mistake)| applies.then_some(mistake))
}

async fn call<S>(
    core: Arc<Core>,
    mut request: ToolCallContext<'_, S>,
) -> Result<CallToolResponse, ErrorData> {
    let context = context_of(core, &mut request).map_err(to_rmcp)?;
    let (peer, cancellation) = (request.request_context.peer, request.request_context.ct);
    let outbox = context.0.link.outbox.clone();
    let mut response = std::pin::pin!(accept_request(context).response());
    let response = loop {
        tokio::select! {
            biased;
            response = &mut response => break response,
            () = cancellation.cancelled() => break None,
            true = outbox.filled() => forward(&outbox, &peer).await,
        }
    };
    forward(&outbox, &peer).await;
    let Some(Response::Single(reply)) = response else {
        return Err(ErrorData::internal_error("The call was cancelled", None));
    };
    let mut json = Vec::new();
    let body = reply.outcome.map_err(to_rmcp)?;
    // rmcp names the server itself.
    body.member("resultType", "complete").write(&mut json, None);
    read_own(json)
        .map(CallToolResponse::Complete)
        .map_err(|fault| to_rmcp(RpcError::internal(fault)))
}

fn context_of<S>(
    core: Arc<Core>,
    request: &mut ToolCallContext<'_, S>,
) -> Result<Context, RpcError> {
    let outer = &mut request.request_context;
    let revision = outer
        .protocol_version()
        .and_then(|version| Revision::parse(version.as_str()))
        .unwrap_or(Revision::V2025_11_25);
    // In the handshake revisions the level, and whether logging is declared at all, is the rmcp server's affair.
    let log_level = outer
        .meta
        .get(key::LOG_LEVEL)
        .and_then(|level| serde::Deserialize::deserialize(level).ok());
    let preamble = Preamble {
        revision,
        capabilities: Default::default(),
        log_level,
    };

    let params = object([
        ("name", request.name.as_ref().into()),
        ("arguments", request.arguments.take().into()),
        ("_meta", std::mem::take(&mut outer.meta.0.0).into()),
    ]);
    let message = object([("method", "tools/call".into()), ("params", params.into())]);
    let document = Document::from(Value::from(message));

    let mut http = outer.extensions.remove::<Parts>();
    let link = Link {
        connection: None,
        outbox: Arc::new(Outbox::new(core.limits().unsent_bytes)),
        caller: http.as_mut().map_or(Caller::LOCAL, |parts| {
            parts.extensions.remove().unwrap_or_default()
        }),
        headers: http.map(|parts| parts.headers),
    };
    Ok(Context::new(
        core,
        document,
        RequestId::Number(0),
        Method::CallTool,
        preamble,
        link,
    ))
}

/// Hands progress and log messages to rmcp. They may be lost, as on any transport.
async fn forward(outbox: &Outbox, peer: &Peer<RoleServer>) {
    let mut lines = Vec::new();
    outbox.take(&mut lines);
    for notification in serde_json::Deserializer::from_slice(&lines)
        .into_iter()
        .map_while(Result::ok)
    {
        let _ = peer.send_notification(notification).await;
    }
}

fn to_rmcp(error: RpcError) -> ErrorData {
    ErrorData::new(
        ErrorCode(error.code as i32),
        error.message,
        error.data.map(|data| *data),
    )
}
