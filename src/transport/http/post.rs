//! POST: one message in, and JSON or an event stream out.

use std::pin::pin;
use std::sync::Arc;

use bytes::{Buf, BufMut};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::header::{ACCEPT, CONTENT_TYPE};
use http::{HeaderMap, StatusCode};
use http_body_util::BodyExt;
use mcpwright_contract::json::Document;
use tokio_util::task::AbortOnDropHandle;

use super::body::{self, Outlet};
use super::service::Endpoint;
use super::{HttpResponse, sessions};
use crate::connection::{Connection, Link, Outbox};
use crate::dispatch::{self, Accepted, Response, mirrored};
use crate::protocol::{Message, Method, Reply, RequestId};
use crate::token::Token;
use crate::{Caller, Limits, Revision, RpcError};

/// Room is made for no more than this before the bytes have come.
const RESERVED_BYTES: usize = 1 << 20;

pub(super) async fn read_body<B: http_body::Body>(
    limits: &Limits,
    headers: &HeaderMap,
    body: B,
) -> Result<Vec<u8>, RpcError> {
    let media_type = headers
        .get(CONTENT_TYPE)
        .and_then(|value| value.to_str().ok()?.split(';').next());
    // A web page can send other types to any origin without asking first.
    if !media_type
        .is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case("application/json"))
    {
        return Err(RpcError::refused(
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            "The Content-Type must be application/json",
        ));
    }
    let announced = usize::try_from(body.size_hint().lower()).unwrap_or(usize::MAX);
    if announced > limits.message_bytes {
        return Err(RpcError::too_large(limits.message_bytes));
    }
    let mut read = pin!(async {
        let (mut body, mut bytes) = (
            pin!(body),
            Vec::with_capacity(announced.min(RESERVED_BYTES) + Document::PADDING),
        );
        while let Some(frame) = body.frame().await {
            if let Ok(data) = frame
                .map_err(|_| RpcError::invalid_request("the body broke off"))?
                .into_data()
            {
                if bytes.len() + data.remaining() > limits.message_bytes {
                    return Err(RpcError::too_large(limits.message_bytes));
                }
                bytes.put(data);
            }
        }
        Ok(bytes)
    });
    let timed = tokio::time::timeout(limits.slow_client, &mut read).await;
    timed.unwrap_or_else(|_| {
        Err(RpcError::refused(
            StatusCode::REQUEST_TIMEOUT,
            "The body came too slowly",
        ))
    })
}

/// Which rules a message is served under.
enum Era {
    Stateless,
    Initialize,
    InSession,
}

pub(super) async fn serve(
    endpoint: &Endpoint,
    headers: HeaderMap,
    caller: Caller,
    bytes: Vec<u8>,
) -> Result<HttpResponse, RpcError> {
    let core = &endpoint.core;
    let document = dispatch::parse(core, bytes)?;
    let id = || document.root().get("id").and_then(RequestId::read);
    let refuse = |error| Ok(endpoint.reply(Response::Single(Reply::error(id(), error))));
    let era = match era(&headers, Message::read(document.root())) {
        Ok(era) => era,
        Err(error) => return refuse(error),
    };
    let connection = match era {
        Era::Stateless => None,
        Era::Initialize => Some(Connection::stored(Token::random(), None)),
        Era::InSession => match Box::pin(sessions::resume(core, &headers, &caller)).await {
            Ok(connection) => Some(connection),
            Err(error) => return refuse(error),
        },
    };
    let outlet = Outlet(Arc::new(Outbox::new(core.limits().unsent_bytes)));
    if !accepts_events(&headers) {
        outlet.0.close();
    }
    let link = Link {
        connection: connection.clone(),
        outbox: outlet.0.clone(),
        caller,
        headers: Some(headers),
    };
    let is_request = document.root().get("id").is_some() && document.root().get("method").is_some();
    match (dispatch::accept(core, link, document), connection) {
        (Accepted::Silent, _) => Ok(body::empty(StatusCode::ACCEPTED)),
        (Accepted::Ready(response), Some(connection)) if matches!(era, Era::Initialize) => {
            Box::pin(sessions::begin(core, &connection, endpoint.reply(response))).await
        }
        (Accepted::Ready(response), _) => Ok(endpoint.reply(response)),
        (Accepted::Running(exchange), _) => Ok(run(
            endpoint,
            exchange.response,
            outlet,
            matches!(era, Era::Stateless),
            is_request,
        )
        .await),
    }
}

fn era(headers: &HeaderMap, message: Message<'_>) -> Result<Era, RpcError> {
    let is_stateless =
        header_revision(headers).is_ok_and(|revision| revision.is_some_and(Revision::is_stateless));
    match message {
        Message::Request(_, envelope) if is_stateless || envelope.is_stateless() => {
            mirrored::check_standard(headers, envelope).map(|()| Era::Stateless)
        }
        Message::Request(_, envelope) if Method::parse(envelope.method) == Method::Initialize => {
            Ok(Era::Initialize)
        }
        // With no session to look in, the message's own mistake is the one to report.
        Message::Invalid(..) if !sessions::is_named(headers) => Ok(Era::Stateless),
        _ if is_stateless => Ok(Era::Stateless),
        _ => Ok(Era::InSession),
    }
}

pub(super) fn header_revision(headers: &HeaderMap) -> Result<Option<Revision>, RpcError> {
    let version = headers
        .get(mirrored::PROTOCOL_VERSION)
        .map(|value| value.to_str().unwrap_or_default());
    version
        .map(|version| {
            Revision::parse(version).ok_or_else(|| RpcError::unsupported_version(version))
        })
        .transpose()
}

fn accepts_events(headers: &HeaderMap) -> bool {
    let mut accepted = headers
        .get_all(ACCEPT)
        .iter()
        .filter_map(|value| value.to_str().ok());
    !headers.contains_key(ACCEPT)
        || accepted.any(|types| types.contains("text/event-stream") || types.contains("/*"))
}

/// JSON when the response is alone; an event stream as soon as anything comes before it.
async fn run(
    endpoint: &Endpoint,
    mut response: BoxFuture<'static, Option<Response>>,
    outlet: Outlet,
    stateless: bool,
    is_request: bool,
) -> HttpResponse {
    let finished = match (&mut response).now_or_never() {
        Some(finished) => finished,
        None => {
            // On its own task, so that a client that reads slowly does not hold the handler still.
            let running = endpoint.core.work.spawn(response);
            // A disconnect cancels a stateless request. In a session, only a notification does.
            let mut last = if stateless {
                AbortOnDropHandle::new(running).map(flatten).boxed()
            } else {
                running.map(flatten).boxed()
            };
            tokio::select! {
                biased;
                finished = &mut last => finished,
                true = outlet.0.filled() => return body::events(outlet, last),
            }
        }
    };
    match finished {
        Some(response) if outlet.0.unsent_bytes() == 0 => endpoint.reply(response),
        None if !is_request => body::empty(StatusCode::ACCEPTED),
        finished => body::events(outlet, Box::pin(std::future::ready(finished))),
    }
}

fn flatten(joined: Result<Option<Response>, tokio::task::JoinError>) -> Option<Response> {
    joined.ok().flatten()
}
