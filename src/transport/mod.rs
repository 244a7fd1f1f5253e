//! The ways that messages reach a server.

pub(crate) mod http;
mod stdio;

use std::sync::Arc;

use futures_util::future::BoxFuture;

use crate::connection::Outbox;
use crate::dispatch::Response;
use crate::server::Core;

/// Lets an exchange run on, and puts its response on a shared stream.
pub(crate) fn respond_later(
    core: &Core,
    outbox: &Arc<Outbox>,
    response: BoxFuture<'static, Option<Response>>,
) {
    let outbox = outbox.clone();
    core.work.spawn(async move {
        if let Some(response) = response.await {
            outbox.send(|out| response.write(out)).await;
        }
    });
}
