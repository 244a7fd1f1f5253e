//! The ways that messages reach a server.

pub(crate) mod http;
pub(crate) mod stdio;

use std::future::poll_fn;
use std::task::Poll;

use futures_util::future::BoxFuture;

use crate::connection::Outbox;
use crate::dispatch::Response;

/// Runs an exchange whose response is for a shared stream.
///
/// It stands still while that stream is full, so that results do not pile up for a client that is not reading.
pub(crate) async fn while_there_is_room(
    outbox: &Outbox,
    mut response: BoxFuture<'static, Option<Response>>,
) -> Option<Response> {
    loop {
        outbox.room().await;
        let finished = poll_fn(|context| {
            if outbox.is_full() {
                Poll::Ready(None)
            } else {
                response.as_mut().poll(context).map(Some)
            }
        });
        if let Some(finished) = finished.await {
            return finished;
        }
    }
}
