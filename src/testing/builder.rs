//! What a test client says that it is.

use serde_json::{Value, json};

use super::Client;
use crate::protocol::key;
use crate::{Caller, LogLevel, Revision, Server};

/// What a [`Client`] says that it is.
#[derive(Clone, Debug)]
pub struct ClientBuilder {
    pub(super) revision: Revision,
    pub(super) capabilities: Value,
    pub(super) caller: Caller,
    pub(super) log_level: LogLevel,
}

impl Default for ClientBuilder {
    fn default() -> Self {
        let capabilities = json!({
            "roots": {}, "sampling": {"tools": {}, "context": {}}, "elicitation": {"form": {}, "url": {}}, "extensions": {key::TASKS: {}},
        });
        Self {
            revision: Revision::LATEST,
            capabilities,
            caller: Caller::LOCAL,
            log_level: LogLevel::Debug,
        }
    }
}

impl ClientBuilder {
    /// The revision to speak. Default: the latest.
    #[must_use]
    pub fn revision(self, revision: Revision) -> Self {
        Self { revision, ..self }
    }

    /// The capabilities to declare, as on the wire. Default: all of them.
    #[must_use]
    pub fn capabilities(self, capabilities: Value) -> Self {
        Self {
            capabilities,
            ..self
        }
    }

    /// Who is calling. Default: the local user, as on stdio.
    #[must_use]
    pub fn caller(self, caller: Caller) -> Self {
        Self { caller, ..self }
    }

    /// The least severe log message to ask for. Default: debug.
    #[must_use]
    pub fn log_level(self, log_level: LogLevel) -> Self {
        Self { log_level, ..self }
    }

    /// Starts the server and connects to it.
    pub async fn connect(self, server: Server) -> Client {
        Client::open(
            self,
            server
                .in_memory_by_default()
                .start()
                .await
                .unwrap_or_else(|error| panic!("the server cannot start:\n{error}")),
        )
        .await
    }

    /// Connects to the same server as another client.
    pub async fn connect_beside(self, other: &Client) -> Client {
        Client::open(self, other.wire.core.clone()).await
    }
}
