//! The stdio transport.
//!
//! One thread blocks on the input, and starts each quick call itself: a call then costs one read and one
//! write. If a handler or a slow client holds that thread, the [`Relief`] gives the input to a new one.

mod backlog;
mod lines;
mod relief;
mod streams;
mod writer;

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use backlog::Backlog;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use lines::{Line, Lines};
use mcpwright_contract::json::Document;
use relief::Relief;
use tokio::runtime::Handle;
use writer::Writer;

use super::while_there_is_room;
use crate::connection::Link;
use crate::dispatch::{self, Accepted, Exchange, Response};
use crate::route::with_leave_to_block;
use crate::state::Core;
use crate::{Caller, Error, RpcError, eager};

/// Replies are written together while more requests wait, up to about what a pipe holds.
const BATCH_BYTES: usize = 64 << 10;

/// Takes the process's streams before `starting` runs, so that nothing it prints reaches the client.
pub(crate) async fn serve(
    starting: impl Future<Output = Result<Arc<Core>, Error>>,
) -> Result<(), Error> {
    let (input, output) = streams::take_over()?;
    let core = starting.await?;
    let link = Link::local(Caller::LOCAL, core.limits().unsent_bytes);
    let writer = Writer::new(output, link.outbox.clone(), core.handle.clone());
    let stdio = Arc::new(Stdio {
        core: core.clone(),
        link,
        writer,
        relief: Relief::default(),
        backlog: Arc::default(),
        runtime: Handle::current(),
    });

    let mut lines = Lines::new(input, core.limits().message_bytes);
    // A client's opening is usually waiting. Its reply needs no thread, so they start while the client reads it.
    let mut waiting = lines.next_if_sent().map(|line| stdio.parse(line));
    if let Some(opening) = waiting.take_if(|message| !needs_workers(message)) {
        stdio.answer(opening);
        stdio.writer.flush_without_waiting();
    }
    stdio.start_reader(lines, waiting)?;
    let (for_relief, for_writer) = (stdio.clone(), stdio.clone());
    thread("mcp-relief", move || {
        for_relief
            .relief
            .stand_by(|lines| for_relief.start_reader(lines, None))
    })?;
    // A server whose handlers never wait does not need this thread.
    tokio::select! {
        _ = stdio.link.outbox.filled() => {}
        () = core.handle.stopping() => {}
    }
    thread("mcp-writer", move || {
        for_writer.writer.write_as_filled(&for_writer.runtime)
    })?;

    core.handle.stopping().await;
    let (flushed, all_sent) = tokio::sync::oneshot::channel();
    let deadline = tokio::time::sleep(core.limits().shutdown);
    core.finish().await;
    thread("mcp-flush", move || {
        stdio.writer.finish();
        stdio.relief.dismiss();
        let _ = flushed.send(());
    })?;
    // Even at the deadline, what is ready gets a moment to be written.
    let _ = tokio::time::timeout_at(
        deadline.deadline() + std::time::Duration::from_millis(200),
        all_sent,
    )
    .await;
    Ok(())
}

struct Stdio {
    core: Arc<Core>,
    link: Link,
    writer: Writer,
    relief: Relief<Lines>,
    backlog: Arc<Backlog>,
    runtime: Handle,
}

type Message = Result<Document, RpcError>;

fn needs_workers(message: &Message) -> bool {
    (message.as_ref()).is_ok_and(|document| !dispatch::is_introductory(document.root()))
}

impl Stdio {
    fn start_reader(self: &Arc<Self>, lines: Lines, waiting: Option<Message>) -> io::Result<()> {
        let stdio = self.clone();
        let started = thread("mcp-reader", move || {
            let _runtime = stdio.runtime.enter();
            stdio.read(lines, waiting);
            stdio.writer.flush_unless_busy();
        });
        started.inspect_err(|_| self.core.handle.shut_down())
    }

    /// Returns when the input has ended, or has been given to another thread.
    fn read(self: &Arc<Self>, mut lines: Lines, mut waiting: Option<Message>) -> Option<()> {
        let mut on_workers = None;
        loop {
            let unsent = self.link.outbox.unsent_bytes();
            if unsent > self.core.limits().unsent_bytes {
                // Backpressure: nothing more is read until the client reads.
                self.writer.flush();
            } else if unsent > BATCH_BYTES || (unsent > 0 && !lines.has_line()) {
                lines = self
                    .relief
                    .cover(lines, None, || self.writer.flush_unless_busy())?;
            }
            let Some(message) = waiting.take().or_else(|| Some(self.parse(lines.next()?))) else {
                self.core.handle.shut_down();
                return None;
            };
            if on_workers.is_none() && needs_workers(&message) {
                on_workers = Some(self.workers()?.enter());
            }
            if let Some(exchange) = self.answer(message) {
                lines = self.start(exchange, lines)?;
            }
        }
    }

    fn parse(&self, line: Line) -> Message {
        match line {
            Line::Whole(bytes) => dispatch::parse(&self.core, bytes),
            Line::TooLong => Err(RpcError::too_large(self.core.limits().message_bytes)),
        }
    }

    /// Answers a message, unless that takes running a call.
    fn answer(&self, message: Message) -> Option<Exchange> {
        match message.map_or_else(
            |error| Accepted::error(None, error),
            |document| dispatch::accept(&self.core, self.link.clone(), document),
        ) {
            Accepted::Silent => {}
            Accepted::Ready(response) => _ = self.link.outbox.append(|out| response.write(out)),
            Accepted::Running(exchange) => return Some(exchange),
        }
        None
    }

    /// Where the author's code runs. `None` when the server is stopping for want of them.
    fn workers(&self) -> Option<&Handle> {
        match &self.core.settings.workers {
            Some(workers) => workers.handle(),
            None => Some(&self.runtime),
        }
    }

    fn hand_off(self: &Arc<Self>, response: BoxFuture<'static, Option<Response>>) {
        let backlog = self.backlog.clone();
        backlog.join();
        let counted = async move {
            backlog.leave();
            response.await
        };
        self.respond_later(Box::pin(counted));
    }

    fn respond_later(self: &Arc<Self>, response: BoxFuture<'static, Option<Response>>) {
        let stdio = self.clone();
        let respond = async move {
            let outbox = &stdio.link.outbox;
            if let Some(response) = while_there_is_room(outbox, response).await {
                outbox.append(|out| response.write(out));
                // While other calls are in flight, the writer thread sends their replies together.
                if stdio.core.calls_in_flight.load(Relaxed) > 0
                    || !stdio.writer.flush_without_waiting()
                {
                    outbox.wake_consumer();
                }
            }
        };
        if let Some(workers) = self.workers() {
            self.core.work.spawn_on(respond.boxed(), workers);
        }
    }

    fn start(
        self: &Arc<Self>,
        Exchange { response, route }: Exchange,
        lines: Lines,
    ) -> Option<Lines> {
        // A timeout, ours or a middleware's, could not interrupt a function that blocks this thread.
        let blocking_is_safe = self.core.settings.middleware.is_empty()
            && route.as_ref().is_some_and(|route| route.timeout.is_none());
        if route
            .as_ref()
            .is_some_and(|route| !route.pace.starts_in_place())
        {
            self.hand_off(response);
            return Some(lines);
        }
        let _in_flight = self.core.work.token();
        let (stdio, waiting) = (self.clone(), self.core.work.token());
        let resume = move |response| {
            stdio.respond_later(response);
            drop(waiting);
        };
        self.relief.cover(lines, route.clone(), || {
            let began = Instant::now();
            let finished = with_leave_to_block(blocking_is_safe, || eager::start(response, resume));
            if let Some(response) = finished.flatten() {
                self.link.outbox.append(|out| response.write(out));
            }
            if let Some(route) = route {
                route.pace.record(began.elapsed());
            }
        })
    }
}

fn thread(name: &str, body: impl FnOnce() + Send + 'static) -> io::Result<()> {
    std::thread::Builder::new()
        .name(name.to_owned())
        .spawn(body)
        .map(drop)
}
