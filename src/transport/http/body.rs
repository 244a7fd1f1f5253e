//! Response bodies: one JSON message, or a stream of server-sent events.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::future::BoxFuture;
use futures_util::stream::{BoxStream, iter, unfold};
use http::header::{CACHE_CONTROL, CONTENT_TYPE};
use http::{HeaderValue, StatusCode};
use http_body::{Frame, SizeHint};

use super::HttpResponse;
use crate::connection::Outbox;
use crate::dispatch::Response;
use crate::protocol::spare::{LARGE_BYTES, Reusable};

/// Often enough for the idle timeouts of common proxies.
const KEEP_ALIVE: Duration = Duration::from_secs(15);
const COMMENT: Bytes = Bytes::from_static(b":\n\n");

/// The body of an [`HttpService`](crate::HttpService)'s response.
pub struct HttpBody(Inner);

enum Inner {
    Whole(Option<Bytes>),
    Events(BoxStream<'static, Bytes>),
}

pub(super) fn empty(status: StatusCode) -> HttpResponse {
    let mut response = HttpResponse::new(HttpBody(Inner::Whole(None)));
    *response.status_mut() = status;
    response
}

pub(super) fn json(status: StatusCode, json: Vec<u8>) -> HttpResponse {
    let json = if json.capacity() > LARGE_BYTES {
        Bytes::from_owner(Reusable(json))
    } else {
        json.into()
    };
    let mut response = empty(status).map(|_| HttpBody(Inner::Whole(Some(json))));
    response.headers_mut().insert(
        CONTENT_TYPE,
        const { HeaderValue::from_static("application/json") },
    );
    response
}

/// Closes an outbox when its client has gone, so that nothing waits for room in it.
pub(super) struct Outlet(pub Arc<Outbox>);

impl Drop for Outlet {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// Streams what comes to the outbox until `last` ends, with the final response if it has one.
pub(super) fn events(outlet: Outlet, last: BoxFuture<'static, Option<Response>>) -> HttpResponse {
    // Some proxies hold the headers back until the body begins.
    let opening = iter((outlet.0.unsent_bytes() == 0).then_some(COMMENT));
    let stream = unfold(Some((outlet, last)), async |state| {
        let (outlet, mut last) = state?;
        let ended = tokio::select! {
            biased;
            response = &mut last => Some(response),
            true = outlet.0.filled() => None,
            () = tokio::time::sleep(KEEP_ALIVE) => None,
        };
        let goes_on = ended.is_none();
        if let Some(response) = ended.flatten() {
            outlet.0.append(|out| response.write(out));
        }
        Some((take_events(&outlet.0), goes_on.then_some((outlet, last))))
    });
    let mut response = HttpResponse::new(HttpBody(Inner::Events(opening.chain(stream).boxed())));
    let headers = response.headers_mut();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("text/event-stream"));
    headers.insert(
        CACHE_CONTROL,
        HeaderValue::from_static("no-cache, no-transform"),
    );
    headers.insert("x-accel-buffering", HeaderValue::from_static("no"));
    response
}

/// An event for each waiting message, or a comment when there is none.
fn take_events(outbox: &Outbox) -> Bytes {
    let mut lines = Vec::new();
    if !outbox.take(&mut lines) {
        return COMMENT;
    }
    let (mut events, mut start) = (Vec::with_capacity(lines.len() + 64), 0);
    for end in memchr::memchr_iter(b'\n', &lines) {
        for piece in [b"data: ", &lines[start..=end], b"\n"] {
            events.extend_from_slice(piece);
        }
        start = end + 1;
    }
    events.into()
}

impl http_body::Body for HttpBody {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let next = match &mut self.0 {
            Inner::Whole(bytes) => Poll::Ready(bytes.take()),
            Inner::Events(events) => events.poll_next_unpin(context),
        };
        next.map(|bytes| bytes.map(|bytes| Ok(Frame::data(bytes))))
    }

    fn is_end_stream(&self) -> bool {
        matches!(self.0, Inner::Whole(None))
    }

    fn size_hint(&self) -> SizeHint {
        match &self.0 {
            Inner::Whole(bytes) => {
                SizeHint::with_exact(bytes.as_ref().map_or(0, Bytes::len) as u64)
            }
            Inner::Events(_) => SizeHint::default(),
        }
    }
}

impl std::fmt::Debug for HttpBody {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("HttpBody").finish_non_exhaustive()
    }
}
