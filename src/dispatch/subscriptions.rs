//! Change notifications: `subscriptions/listen`, and the handshake revisions' `resources/subscribe`.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use futures_util::FutureExt;
use mcpwright_contract::json::Json;
use parking_lot::Mutex;
use serde_json::{Map, json};

use super::calls::permit;
use crate::connection::{Link, Outbox};
use crate::hub::{Event, Filter, Listening, Notice};
use crate::protocol::{
    Body, Capabilities, RequestId, RpcError, key, text_param, write_notification,
};
use crate::server::Core;
use crate::token::Token;
use crate::{Caller, Context, Kind, task};

/// Subscriptions are kept, so their URIs are held to what a URL can be.
const LONGEST_URI: usize = 8192;
const TASK_POLL: Duration = Duration::from_secs(5);

pub(super) async fn subscribe(context: Context, on: bool) -> Result<Body, RpcError> {
    let (core, uri) = (context.core(), text_param(context.params(), "uri")?);
    let connection = context
        .0
        .link
        .connection
        .as_ref()
        .ok_or_else(|| RpcError::unknown_method(context.method()))?;
    if on {
        check_subscription(&context, uri).await?;
        check_count(
            core,
            connection.session().map_or(0, |session| {
                session
                    .subscriptions
                    .iter()
                    .filter(|other| *other != uri)
                    .count()
            }) + 1,
        )?;
    }
    let change = |subscriptions: &mut std::collections::BTreeSet<String>| {
        if on {
            subscriptions.insert(uri.to_owned())
        } else {
            subscriptions.remove(uri)
        }
    };
    connection
        .update(&core.records, |session| {
            _ = change(&mut session.subscriptions)
        })
        .await?;
    core.publish_for(
        connection,
        Event::Subscribed {
            connection: connection.id,
            uri: uri.to_owned(),
            on,
        },
    )
    .await?;
    Ok(Body::default())
}

pub(super) async fn listen(context: Context) -> Result<Body, RpcError> {
    let asked = context
        .param("notifications")
        .filter(|asked| asked.is_object());
    let asked =
        asked.ok_or_else(|| RpcError::invalid_params("`notifications` must be an object"))?;
    let (core, link) = (context.core(), &context.0.link);
    let strings = |name| {
        asked
            .get(name)
            .into_iter()
            .flat_map(Json::items)
            .filter_map(Json::as_str)
            .collect::<Vec<_>>()
    };
    let (uris, task_ids) = (strings("resourceSubscriptions"), strings("taskIds"));
    check_count(core, uris.len() + task_ids.len())?;
    if !task_ids.is_empty()
        && !context
            .0
            .preamble
            .capabilities
            .contains(Capabilities::TASKS)
    {
        return Err(RpcError::missing_capabilities(Capabilities::TASKS));
    }

    let (mut filter, mut granted) = (Filter::default(), Map::new());
    for kind in announced_lists(core).filter(|kind| core.handle.catalog.read().offers(*kind)) {
        let name = format!("{}ListChanged", kind.plural());
        if asked.get(&name).and_then(Json::as_bool) == Some(true) {
            filter.lists.push(kind);
            granted.insert(name, true.into());
        }
    }
    let mut grant = |member: &str, item: &str| {
        granted
            .entry(member)
            .or_insert_with(|| json!([]))
            .as_array_mut()
            .map(|items| items.push(item.into()))
    };
    for uri in uris
        .into_iter()
        .filter(|_| !core.settings.without_subscriptions)
    {
        if check_subscription(&context, uri).await.is_ok() && filter.uris.insert(uri.to_owned()) {
            grant("resourceSubscriptions", uri);
        }
    }
    for (text, id) in task_ids
        .into_iter()
        .filter_map(|text| Some((text, Token::parse(text)?)))
    {
        if task::details(core, &link.caller, id).await?.is_some() && filter.tasks.insert(id) {
            grant("taskIds", text);
        }
    }

    let stream = Stream::open(core, link, None, filter, Some(context.0.id.clone()))?;
    if !stream
        .send(
            "notifications/subscriptions/acknowledged",
            Body::default().member("notifications", &granted),
        )
        .await
    {
        return Err(RpcError::invalid_request(
            "listening needs `Accept: text/event-stream`",
        ));
    }
    let last_words = stream.tagged(Body::default());
    let teardown = stream.tagged(Body::default().member("requestId", &context.0.id));
    stream.pump().await;
    // Over HTTP the stream's end says this.
    if link.connection.is_some() {
        link.outbox
            .push(|out| write_notification(out, "notifications/cancelled", &teardown));
    }
    Ok(last_words)
}

async fn check_subscription(context: &Context, uri: &str) -> Result<(), RpcError> {
    if uri.len() > LONGEST_URI {
        return Err(RpcError::invalid_params(format_args!(
            "A subscribed URI has at most {LONGEST_URI} bytes"
        )));
    }
    let not_found = || RpcError::resource_not_found(context.revision(), uri);
    let (route, _) = context
        .server()
        .catalog
        .read()
        .resolve(uri)
        .ok_or_else(not_found)?;
    permit(context, &route)?;
    if route.authorizes(context.caller(), uri).await {
        Ok(())
    } else {
        Err(not_found())
    }
}

fn check_count(core: &Core, count: usize) -> Result<(), RpcError> {
    let limit = core.limits().subscriptions;
    if count > limit {
        Err(RpcError::busy(format_args!(
            "A client may hold at most {limit} subscriptions"
        )))
    } else {
        Ok(())
    }
}

fn announced_lists(core: &Core) -> impl Iterator<Item = Kind> {
    Kind::ALL
        .into_iter()
        .filter(|_| !core.settings.without_list_changes)
}

/// One open stream of notifications.
pub(crate) struct Stream {
    core: Arc<Core>,
    caller: Caller,
    outbox: Arc<Outbox>,
    listening: Listening,
    /// The `subscriptions/listen` request that opened it.
    subscription: Option<RequestId>,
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

    fn open(
        core: &Arc<Core>,
        link: &Link,
        connection: Option<Token>,
        filter: Filter,
        subscription: Option<RequestId>,
    ) -> Result<Self, RpcError> {
        let limit = core.limits().listeners;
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
            subscription,
            tasks,
        })
    }

    /// Sends notifications until the client goes, its credential lapses or the server stops.
    pub async fn pump(self) {
        let valid_for = self.caller.expires_at().map_or(Duration::MAX, |end| {
            end.duration_since(SystemTime::now()).unwrap_or_default()
        });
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
            () = tokio::time::sleep(valid_for) => {}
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
            Notice::Resource { uri, subscribed } => {
                // A child with no route of its own is guarded by its parent alone.
                let allowed = self.may_see(&subscribed).await == Some(true)
                    && (uri == subscribed || self.may_see(&uri).await != Some(false));
                !allowed
                    || self
                        .send(
                            "notifications/resources/updated",
                            Body::default().member("uri", &uri),
                        )
                        .await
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

    async fn send(&self, method: &str, params: Body) -> bool {
        let params = self.tagged(params);
        self.outbox
            .send(|out| write_notification(out, method, &params))
            .await
    }

    fn tagged(&self, body: Body) -> Body {
        match &self.subscription {
            Some(id) => body.meta(key::SUBSCRIPTION_ID, json!(id)),
            None => body,
        }
    }
}
