//! `Mcp-Session-Id`: the handshake revisions' sessions, kept in the store so that any replica serves them.

use std::sync::Arc;

use http::{HeaderMap, HeaderValue, StatusCode};

use super::HttpResponse;
use super::body::{self, Outlet};
use crate::connection::{Connection, Link, Outbox, Session};
use crate::dispatch::Stream;
use crate::hub::Event;
use crate::state::Core;
use crate::store::{StoreError, Stored, Timestamp};
use crate::token::Token;
use crate::{Caller, RpcError};

const SESSION_ID: &str = "mcp-session-id";

pub(super) fn is_named(headers: &HeaderMap) -> bool {
    headers.contains_key(SESSION_ID)
}

/// Stores the session that `initialize` began, if it succeeded, and names it in the response.
pub(super) async fn begin(
    core: &Core,
    connection: &Connection,
    mut response: HttpResponse,
) -> Result<HttpResponse, RpcError> {
    let Some(session) = connection.session() else {
        return Ok(response);
    };
    let (store, limit) = (&core.records.0, core.limits().sessions_per_caller);
    // Many clients never end their sessions, and anonymous ones share a limit, so a refusal would lock all out.
    if store
        .count(Session::KIND, session.group())
        .await
        .map_err(unavailable)?
        >= limit
    {
        store
            .evict(Session::KIND, session.group(), limit / 10 + 1)
            .await
            .map_err(unavailable)?;
    }
    let id = connection.id.to_string();
    core.records
        .create(&id, &*session)
        .await
        .map_err(unavailable)?;
    response.headers_mut().insert(
        SESSION_ID,
        HeaderValue::try_from(id).map_err(RpcError::internal)?,
    );
    Ok(response)
}

/// The session that a request names. Another caller's looks just like one that has ended.
pub(super) async fn resume(
    core: &Core,
    headers: &HeaderMap,
    caller: &Caller,
) -> Result<Arc<Connection>, RpcError> {
    super::post::header_revision(headers)?;
    let named = headers.get(SESSION_ID).ok_or_else(|| {
        RpcError::invalid_request("send `initialize` first and then its `Mcp-Session-Id` header, or name the revision in `_meta`")
    })?;
    let ended = || {
        RpcError::refused(
            StatusCode::NOT_FOUND,
            "This session has ended; send `initialize` again",
        )
    };
    let id = named
        .to_str()
        .ok()
        .and_then(Token::parse)
        .ok_or_else(ended)?;
    let session = touch(core, id, caller)
        .await
        .map_err(unavailable)?
        .ok_or_else(ended)?;
    Ok(Connection::stored(id, Some(session)))
}

/// GET: the session's notifications.
pub(super) async fn listen(
    core: &Arc<Core>,
    headers: HeaderMap,
    caller: Caller,
) -> Result<HttpResponse, RpcError> {
    let id = resume(core, &headers, &caller).await?.id;
    let link = Link {
        connection: None,
        outbox: Arc::new(Outbox::new(core.limits().unsent_bytes)),
        caller,
        headers: None,
    };
    let stream = Stream::of_connection(core, &link, id)
        .map_err(|error| error.with_status(StatusCode::TOO_MANY_REQUESTS))?;
    // Read after the stream has its place, so that no subscription falls between the two.
    let session = touch(core, id, &link.caller).await.map_err(unavailable)?;
    stream.add_subscriptions(
        session
            .into_iter()
            .flat_map(|session| session.subscriptions),
    );
    core.publish(stream.supersession(id))
        .await
        .map_err(unavailable)?;
    let outlet = Outlet(link.outbox.clone());
    let core = core.clone();
    let keep_session = async move {
        loop {
            tokio::time::sleep(core.limits().session_idle / 4).await;
            if matches!(touch(&core, id, &link.caller).await, Ok(None)) {
                return;
            }
        }
    };
    let until_over = async move {
        tokio::select! {
            () = stream.pump() => None,
            () = keep_session => None,
        }
    };
    Ok(body::events(outlet, Box::pin(until_over)))
}

/// DELETE.
pub(super) async fn end(
    core: &Core,
    headers: &HeaderMap,
    caller: &Caller,
) -> Result<HttpResponse, RpcError> {
    let id = resume(core, headers, caller).await?.id;
    core.records
        .0
        .remove(Session::KIND, &id.to_string())
        .await
        .map_err(unavailable)?;
    core.publish(Event::Superseded {
        connection: id,
        by: None,
    })
    .await
    .map_err(unavailable)?;
    Ok(body::empty(StatusCode::OK))
}

/// Reads a session and puts off its expiry. That is written only now and then, not on every request.
async fn touch(core: &Core, id: Token, caller: &Caller) -> Result<Option<Session>, StoreError> {
    let (idle, owner) = (core.limits().session_idle, caller.owner());
    let expires_at = Timestamp::now().plus(idle);
    let extend = |session: &mut Session| {
        let is_due = session.owner == owner && expires_at.since(session.expires_at) > idle / 20;
        session.expires_at = expires_at;
        is_due
    };
    Ok(core
        .records
        .update(&id.to_string(), extend)
        .await?
        .filter(|session| session.owner == owner))
}

fn unavailable(error: StoreError) -> RpcError {
    RpcError::from(error).with_status(StatusCode::SERVICE_UNAVAILABLE)
}
