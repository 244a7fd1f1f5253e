//! What a handshake settles, for the requests that follow it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::ClientInfo;
use crate::protocol::Preamble;
use crate::store::{Stored, Timestamp};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Session {
    pub preamble: Preamble,
    pub client: Option<ClientInfo>,
    pub subscriptions: BTreeSet<String>,
    pub owner: String,
    pub expires_at: Timestamp,
}

impl Stored for Session {
    const KIND: &str = "session";

    fn expires_at(&self) -> Timestamp {
        self.expires_at
    }

    fn group(&self) -> &str {
        &self.owner
    }
}
