//! The open notification streams, and what each one has yet to send.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexSet;
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::{Change, Event, Hub};
use crate::Kind;
use crate::token::Token;

/// A stream that is this far behind hears of a subscribed parent in place of each of its children.
const MOST_PENDING: usize = 10_000;

#[derive(Default)]
pub(crate) struct Filter {
    pub lists: Vec<Kind>,
    pub uris: HashSet<Arc<str>>,
    pub tasks: HashSet<Token>,
}

/// One notification to send. Equal ones that wait together are sent once.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Notice {
    List(Kind),
    Resource {
        subscribed: Arc<str>,
        /// What changed, if it is not the subscribed resource itself.
        child: Option<String>,
    },
    Task(Token),
    UrlFlowCompleted(String),
    End,
}

struct Listener {
    /// Set for a handshake-era stream, whose subscriptions belong to its connection.
    connection: Option<Token>,
    filter: Filter,
    pending: IndexSet<Notice>,
    wake: Arc<Notify>,
}

#[derive(Default)]
pub(super) struct Listeners(Mutex<HashMap<Token, Listener>>);

impl Listeners {
    pub fn deliver(&self, event: &Event) {
        let mut concerned = Vec::new();
        for (id, listener) in self.0.lock().iter_mut() {
            if let Some(notice) = listener.notice(*id, event) {
                listener.pending.insert(notice);
                concerned.push(listener.wake.clone());
            }
        }
        // Only now, as a stream that wakes takes the lock too.
        concerned.iter().for_each(|wake| wake.notify_one());
    }
}

impl Listener {
    fn notice(&mut self, id: Token, event: &Event) -> Option<Notice> {
        let is_mine = |connection: &Token| self.connection == Some(*connection);
        match event {
            Event::Changed(Change::List(kind)) => self
                .filter
                .lists
                .contains(kind)
                .then_some(Notice::List(*kind)),
            Event::Changed(Change::Resource { uri, parents }) => {
                let subscribed = std::iter::once(uri)
                    .chain(parents)
                    .find_map(|uri| self.filter.uris.get(uri.as_str()))?;
                let names_child = **subscribed != **uri && self.pending.len() < MOST_PENDING;
                Some(Notice::Resource {
                    subscribed: subscribed.clone(),
                    child: names_child.then(|| uri.clone()),
                })
            }
            Event::Written(task) => self
                .filter
                .tasks
                .contains(task)
                .then_some(Notice::Task(*task)),
            Event::UrlFlowCompleted {
                connection,
                elicitation,
            } if is_mine(connection) => Some(Notice::UrlFlowCompleted(elicitation.clone())),
            Event::Superseded { connection, by } if is_mine(connection) && *by != Some(id) => {
                Some(Notice::End)
            }
            Event::Subscribed {
                connection,
                uri,
                on,
            } if is_mine(connection) => {
                if *on {
                    self.filter.uris.insert(uri.as_str().into());
                } else {
                    self.filter.uris.remove(uri.as_str());
                }
                None
            }
            _ => None,
        }
    }
}

/// A stream's place among the listeners, given up when this is dropped.
pub(crate) struct Listening {
    pub id: Token,
    hub: Arc<Hub>,
    wake: Arc<Notify>,
}

impl Hub {
    /// `None` when `limit` streams are open.
    pub fn listen(
        self: &Arc<Self>,
        connection: Option<Token>,
        filter: Filter,
        limit: usize,
    ) -> Option<Listening> {
        let (id, wake) = (Token::random(), Arc::new(Notify::new()));
        let mut listeners = self.listeners.0.lock();
        if listeners.len() >= limit {
            return None;
        }
        listeners.insert(
            id,
            Listener {
                connection,
                filter,
                pending: IndexSet::new(),
                wake: wake.clone(),
            },
        );
        Some(Listening {
            id,
            hub: self.clone(),
            wake,
        })
    }
}

impl Listening {
    pub fn add_uris(&self, uris: impl IntoIterator<Item = String>) {
        if let Some(listener) = self.hub.listeners.0.lock().get_mut(&self.id) {
            listener.filter.uris.extend(uris.into_iter().map(Arc::from));
        }
    }

    pub async fn next(&self) -> IndexSet<Notice> {
        self.wake.notified().await;
        self.hub
            .listeners
            .0
            .lock()
            .get_mut(&self.id)
            .map(|listener| std::mem::take(&mut listener.pending))
            .unwrap_or_default()
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        self.hub.listeners.0.lock().remove(&self.id);
    }
}
