//! A test client's connection: the same bytes as stdio, with no pipe.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use futures_util::FutureExt;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::{Notify, oneshot};

use super::script::Script;
use crate::connection::Link;
use crate::dispatch::{self, Accepted};
use crate::state::Core;
use crate::transport::while_there_is_room;

pub(super) struct Wire {
    pub core: Arc<Core>,
    pub link: Link,
    pub state: Mutex<State>,
    pub notified: Notify,
}

#[derive(Default)]
pub(super) struct State {
    pub script: Script,
    pub notifications: VecDeque<Value>,
    pub transcript: Vec<Value>,
    awaited: HashMap<u64, oneshot::Sender<Value>>,
    last_id: u64,
}

impl Wire {
    pub fn send(&self, message: Value) {
        let document = dispatch::parse(&self.core, message.to_string().into_bytes());
        let id = serde_json::from_value(message["id"].clone()).ok();
        self.state.lock().transcript.push(message);
        match document.map_or_else(
            |error| Accepted::error(id, error),
            |document| dispatch::accept(&self.core, self.link.clone(), document),
        ) {
            Accepted::Silent => {}
            accepted => {
                let outbox = self.link.outbox.clone();
                let respond = async move {
                    if let Some(response) =
                        while_there_is_room(&outbox, accepted.response().boxed()).await
                    {
                        outbox.push(|out| response.write(out));
                    }
                };
                self.core.work.spawn(respond.boxed());
            }
        }
    }

    /// Sends a request now, and gives its response to come.
    pub fn request(&self, method: &str, params: Value) -> oneshot::Receiver<Value> {
        let (sender, response) = oneshot::channel();
        let id = {
            let mut state = self.state.lock();
            let id = state.last_id + 1;
            state.last_id = id;
            state.awaited.insert(id, sender);
            id
        };
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
        response
    }

    pub async fn receive_all(self: Arc<Self>) {
        let mut lines = Vec::new();
        while self.link.outbox.filled().await {
            self.link.outbox.take(&mut lines);
            for message in serde_json::Deserializer::from_slice(&lines).into_iter() {
                self.receive(message.expect("the server writes JSON"));
            }
        }
    }

    fn receive(&self, message: Value) {
        let mut state = self.state.lock();
        state.transcript.push(message.clone());
        match (message.get("method"), message.get("id")) {
            (Some(_), Some(id)) => {
                let answer = state.script.answer(&message);
                drop(state);
                self.send(match answer {
                    Some(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
                    None => json!({"jsonrpc": "2.0", "id": id, "error": {"code": -1, "message": "The script has no answer"}}),
                });
            }
            (Some(_), None) => {
                state.notifications.push_back(message);
                self.notified.notify_waiters();
            }
            (None, id) => {
                _ = id
                    .and_then(Value::as_u64)
                    .and_then(|id| state.awaited.remove(&id))
                    .map(|waiting| waiting.send(message))
            }
        }
    }
}
