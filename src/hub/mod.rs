//! Carries events to whatever waits for them in this process. The store carries them between processes.

mod listeners;
mod watches;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use indexmap::IndexSet;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::{Notify, oneshot};

use listeners::Listeners;
pub(crate) use listeners::{Filter, Listening, Notice};
pub(crate) use watches::Watch;
use watches::Watches;

use crate::Kind;
use crate::protocol::RequestId;
use crate::token::Token;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Changed(Change),
    /// A task, or the outcome of a call with questions, was written.
    Written(Token),
    Cancelled {
        connection: Token,
        request: RequestId,
    },
    /// The client's result for a question, or `None` for its error.
    Answered {
        connection: Token,
        question: Token,
        result: Option<Value>,
    },
    Subscribed {
        connection: Token,
        uri: String,
        on: bool,
    },
    UrlFlowCompleted {
        connection: Token,
        elicitation: String,
    },
    /// A connection has a new notification stream, or none, so its others end.
    Superseded {
        connection: Token,
        by: Option<Token>,
    },
}

/// What an author announces.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Change {
    List(Kind),
    Resource { uri: String, parents: Vec<String> },
}

/// A call in flight.
pub(crate) trait Cancel: Send + Sync {
    fn cancel(&self);
}

type AnswerSender = oneshot::Sender<Option<Value>>;

#[derive(Default)]
pub(crate) struct Hub {
    listeners: Listeners,
    watches: Watches,
    calls: Mutex<HashMap<(Token, RequestId), Arc<dyn Cancel>>>,
    questions: Mutex<HashMap<(Token, Token), AnswerSender>>,
    /// Changes that other processes have yet to hear of. `None` unless the store is shared.
    unrelayed: Mutex<Option<IndexSet<Change>>>,
    announced: Notify,
}

impl Hub {
    /// True when the event has reached the one place that it was for.
    pub fn deliver(&self, event: &Event) -> bool {
        match event {
            Event::Cancelled {
                connection,
                request,
            } => {
                let call = self.calls.lock().remove(&(*connection, request.clone()));
                call.inspect(|call| call.cancel()).is_some()
            }
            Event::Answered {
                connection,
                question,
                result,
            } => {
                let waiting = self.questions.lock().remove(&(*connection, *question));
                waiting.is_some_and(|waiting| waiting.send(result.clone()).is_ok())
            }
            _ => {
                match event {
                    Event::Written(record) => self.watches.wake(*record),
                    // The session has ended, so nobody could cancel or answer its calls.
                    Event::Superseded {
                        connection,
                        by: None,
                    } => {
                        let calls: Vec<_> = self
                            .calls
                            .lock()
                            .extract_if(|(owner, _), _| owner == connection)
                            .collect();
                        calls.iter().for_each(|(_, call)| call.cancel());
                    }
                    _ => {}
                }
                self.listeners.deliver(event);
                false
            }
        }
    }

    /// Delivers a change here at once, and queues it for other processes.
    pub fn announce(&self, change: Change) {
        if let Some(unrelayed) = &mut *self.unrelayed.lock() {
            unrelayed.insert(change.clone());
            self.announced.notify_one();
        }
        self.deliver(&Event::Changed(change));
    }

    pub fn begin_relaying(&self) {
        self.unrelayed.lock().get_or_insert_default();
    }

    pub async fn next_unrelayed(&self) -> IndexSet<Change> {
        self.announced.notified().await;
        self.unrelayed
            .lock()
            .replace(IndexSet::new())
            .unwrap_or_default()
    }

    /// Makes a call cancellable. False when its connection already has a call with that id.
    pub fn enter(&self, connection: Token, id: RequestId, call: Arc<dyn Cancel>) -> bool {
        match self.calls.lock().entry((connection, id)) {
            Entry::Vacant(place) => place.insert(call),
            Entry::Occupied(_) => return false,
        };
        true
    }

    /// False when the client had cancelled the call.
    pub fn leave(&self, connection: Token, id: RequestId, call: &dyn Cancel) -> bool {
        match self.calls.lock().entry((connection, id)) {
            // After a cancellation the id may already belong to another call.
            Entry::Occupied(place) if std::ptr::addr_eq(&**place.get(), call) => place.remove(),
            _ => return false,
        };
        true
    }

    /// Waits for the answer to a question. Call it before the question is sent.
    pub fn answer(
        &self,
        connection: Token,
        question: Token,
    ) -> impl Future<Output = Option<Value>> {
        struct Waiting<'a>(&'a Hub, (Token, Token));
        impl Drop for Waiting<'_> {
            fn drop(&mut self) {
                self.0.questions.lock().remove(&self.1);
            }
        }
        let (sender, answer) = oneshot::channel();
        self.questions.lock().insert((connection, question), sender);
        let waiting = Waiting(self, (connection, question));
        async move {
            let _waiting = waiting;
            answer.await.ok().flatten()
        }
    }
}
