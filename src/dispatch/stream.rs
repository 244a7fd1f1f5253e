//! An open stream of notifications, in either era.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use futures_util::FutureExt;
use parking_lot::Mutex;

use crate::connection::{Link, Outbox};
use crate::hub::{Event, Filter, Listening, Notice};
use crate::protocol::{Body, RpcError, write_notification};
use crate::state::Core;
use crate::token::Token;
use crate::{Caller, Kind, eager, task};

const TASK_POLL: Duration = Duration::from_secs(5);

pub(super) fn announced_lists(core: &Core) -> impl Iterator<Item = Kind> {
    Kind::ALL
        .into_iter()
        .filter(|_| !core.settings.without_list_changes)
}

pub(crate) struct Stream {
    core: Arc<Core>,
    caller: Caller,
    outbox: Arc<Outbox>,
    listening: Listening,
    /// Each notification's `_meta` as JSON, which names the `subscriptions/listen` request that opened it.
    meta: Option<String>,
    /// The unfinished tasks that it follows, and what it last said of each.
    tasks: Mutex<HashMap<Token, Body>>,
}

impl Stream {
    /// The stream of a handshake-era connection: every list, and what it subscribes to from now on.
    pub fn of_connection(
        core: &Arc<Core>,
        link: &Link,
        connection: Token,
    ) -> Result<Self, RpcError> {
        Self::open(
            core,
            link,
            Some(connection),
            Filter {
                lists: announced_lists(core).collect(),
                ..Filter::default()
            },
            None,
        )
    }

    /// The event that ends the connection's earlier streams, so that nothing is sent twice.
    pub fn supersession(&self, connection: Token) -> Event {
        Event::Superseded {
            connection,
            by: Some(self.listening.id),
        }
    }

    pub fn add_subscriptions(&self, uris: impl IntoIterator<Item = String>) {
        self.listening.add_uris(uris);
    }

    pub(super) fn open(
        core: &Arc<Core>,
        link: &Link,
        connection: Option<Token>,
        filter: Filter,
        meta: Option<String>,
    ) -> Result<Self, RpcError> {
        let limit = core.limits().streams;
        let tasks = Mutex::new(
            filter
                .tasks
                .iter()
                .map(|id| (*id, Body::default()))
                .collect(),
        );
        let listening = core.hub().listen(connection, filter, limit);
        let listening = listening.ok_or_else(|| {
            RpcError::busy(format_args!(
                "The server is at its limit of {limit} notification streams"
            ))
        })?;
        Ok(Self {
            core: core.clone(),
            caller: link.caller.clone(),
            outbox: link.outbox.clone(),
            listening,
            meta,
            tasks,
        })
    }

    /// Pumps in the background. Workers that have yet to start do so only when there is something to send.
    pub fn spawn_pump(self) {
        let (core, pump) = (self.core.clone(), self.pump().boxed());
        let Some(workers) = core.settings.workers.clone() else {
            return drop(tokio::spawn(pump));
        };
        eager::start(pump, move |pump| {
            if !core.handle.is_stopping()
                && let Some(workers) = workers.handle()
            {
                workers.spawn(pump);
            }
        });
    }

    /// Sends notifications until the client goes, its credential lapses or the server stops.
    pub async fn pump(self) {
        let lapse = async {
            let Some(end) = self.caller.expires_at() else {
                return std::future::pending().await;
            };
            tokio::time::sleep(end.duration_since(SystemTime::now()).unwrap_or_default()).await;
        };
        let deliver_all = async {
            // Tasks are read at once, and then now and again: one whose process has died sends no event.
            let mut polls = tokio::time::interval(TASK_POLL);
            polls.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
            loop {
                let followed: Vec<_> = self
                    .tasks
                    .lock()
                    .keys()
                    .copied()
                    .map(Notice::Task)
                    .collect();
                let notices = tokio::select! {
                    notices = self.listening.next() => notices,
                    _ = polls.tick(), if !followed.is_empty() => followed.into_iter().collect(),
                };
                for notice in notices {
                    if !self.deliver(notice).await {
                        return;
                    }
                }
            }
        };
        tokio::select! {
            biased;
            () = deliver_all => {}
            () = lapse => {}
            () = self.core.handle.stopping() => {}
        }
    }

    /// False when the stream is over.
    async fn deliver(&self, notice: Notice) -> bool {
        match notice {
            Notice::End => false,
            Notice::List(kind) => {
                self.send(
                    &format!("notifications/{}/list_changed", kind.plural()),
                    Body::default(),
                )
                .await
            }
            Notice::UrlFlowCompleted(id) => {
                self.send(
                    "notifications/elicitation/complete",
                    Body::default().member("elicitationId", &id),
                )
                .await
            }
            Notice::Resource { subscribed, child } => {
                if self.may_see(&subscribed).await != Some(true) {
                    return true;
                }
                let uri = match &child {
                    // A child with no route of its own is guarded by its parent alone.
                    Some(child) if self.may_see(child).await == Some(false) => return true,
                    Some(child) => child,
                    None => &*subscribed,
                };
                let params = Body::with_capacity(uri.len() + 128).member("uri", uri);
                self.send("notifications/resources/updated", params).await
            }
            Notice::Task(id) => match self.news_of(id).await {
                Some(details) => self.send("notifications/tasks", details).await,
                None => true,
            },
        }
    }

    /// A task's state, unless that is what was last sent.
    async fn news_of(&self, id: Token) -> Option<Body> {
        let current = task::details(&self.core, &self.caller, id).await.ok()?;
        let mut tasks = self.tasks.lock();
        let (last, (details, has_ended)) = (tasks.remove(&id)?, current?);
        if !has_ended {
            tasks.insert(id, details.clone());
        }
        (details != last).then_some(details)
    }

    /// `None` when no route has this URI. An authorizer that panics refuses.
    async fn may_see(&self, uri: &str) -> Option<bool> {
        let (route, _) = self.core.handle.catalog.read().resolve(uri)?;
        Some(
            AssertUnwindSafe(route.authorizes(&self.caller, uri))
                .catch_unwind()
                .await
                .unwrap_or(false),
        )
    }

    pub(super) async fn send(&self, method: &str, params: Body) -> bool {
        let params = self.tagged(params);
        self.outbox
            .send(|out| write_notification(out, method, &params))
            .await
    }

    pub(super) fn tagged(&self, body: Body) -> Body {
        match &self.meta {
            Some(meta) => body.written("_meta", |out| out.extend_from_slice(meta.as_bytes())),
            None => body,
        }
    }
}
