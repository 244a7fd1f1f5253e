//! Background work: renewing the lease, freeing what has expired or is spare, and relaying events.

use std::sync::{Arc, Weak};
use std::time::Duration;

use futures_util::FutureExt;
use serde_json::json;

use super::Core;
use crate::hub::{Event, Hub};
use crate::protocol::{Written, read_own, spare};
use crate::store::{Lease, Records};

impl Core {
    /// Starts the upkeep of the store, which ends when the server is dropped.
    pub fn start_upkeep(self: &Arc<Self>) {
        let (core, records, hub) = (
            Arc::downgrade(self),
            self.records.clone(),
            self.hub().clone(),
        );
        if records.0.relay().is_some() {
            hub.begin_relaying();
        }
        let upkeep = async move {
            tokio::select! {
                () = keep_lease(&core) => {}
                () = sweep(&records) => {}
                () = relay(&records, &hub) => {}
            }
        };
        tokio::spawn(upkeep.boxed());
    }
}

async fn keep_lease(core: &Weak<Core>) {
    let mut was_taken = false;
    loop {
        tokio::time::sleep(Lease::RENEWAL).await;
        // On this beat, so that an idle server is woken no more often.
        spare::release();
        Written::release_spare();
        let Some(core) = core.upgrade() else { return };
        was_taken |= core.lease.is_taken();
        if was_taken {
            core.lease.renew(&core.records).await;
        }
    }
}

async fn sweep(records: &Records) {
    // Soon after the start, since a stdio server may not live for a whole interval.
    tokio::time::sleep(Duration::from_secs(1)).await;
    loop {
        // Expired records are already invisible, so a failure only delays freeing them.
        let _ = records.0.sweep().await;
        tokio::time::sleep(Duration::from_secs(60)).await;
    }
}

async fn relay(records: &Records, hub: &Hub) {
    const RETRY: Duration = Duration::from_millis(500);
    let Some(relay) = records.0.relay() else {
        return std::future::pending().await;
    };
    let send = async {
        loop {
            for change in hub.next_unrelayed().await {
                let event = json!(Event::Changed(change)).to_string();
                while relay.publish(event.clone()).await.is_err() {
                    tokio::time::sleep(RETRY).await;
                }
            }
        }
    };
    let receive = async {
        loop {
            match relay.receive().await {
                // An event that cannot be read comes from a newer release, and is not for this one.
                Ok(events) => events
                    .iter()
                    .filter_map(|text| read_own(text).ok())
                    .for_each(|event| _ = hub.deliver(&event)),
                Err(_) => tokio::time::sleep(RETRY).await,
            }
        }
    };
    tokio::join!(send, receive);
}
