//! Wakes those who wait for a stored record to change.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;

use super::Hub;
use crate::token::Token;

#[derive(Default)]
pub(super) struct Watches(Mutex<HashMap<Token, watch::Sender<()>>>);

impl Watches {
    pub fn wake(&self, record: Token) {
        if let Some(sender) = self.0.lock().get(&record) {
            sender.send_replace(());
        }
    }
}

/// Take one before reading the record, so that no change falls in between.
pub(crate) struct Watch<'a> {
    watches: &'a Watches,
    record: Token,
    changes: Option<watch::Receiver<()>>,
}

impl Hub {
    pub fn watch(&self, record: Token) -> Watch<'_> {
        let changes = self.watches.0.lock().entry(record).or_default().subscribe();
        Watch {
            watches: &self.watches,
            record,
            changes: Some(changes),
        }
    }
}

impl Watch<'_> {
    /// Returns on a change, or after `patience`: events between processes can be lost, and a dead one sends none.
    pub async fn changed(&mut self, patience: Duration) {
        if let Some(changes) = &mut self.changes {
            let _ = tokio::time::timeout(patience, changes.changed()).await;
        }
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        let mut watches = self.watches.0.lock();
        self.changes = None;
        if watches
            .get(&self.record)
            .is_some_and(watch::Sender::is_closed)
        {
            watches.remove(&self.record);
        }
    }
}
