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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::store::assert_opens_whole;

    #[test]
    fn format_1_opens() {
        assert_opens_whole::<Session>(&json!({
            "preamble": {"revision": "2025-06-18", "capabilities": 19, "log_level": "warning"},
            "client": {"name": "editor", "version": "2"},
            "subscriptions": ["notes://today"],
            "owner": "ann",
            "expires_at": 3,
        }));
    }
}
