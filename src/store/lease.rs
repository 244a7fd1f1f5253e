//! Shows other processes that this one is alive, so that they can tell unfinished work from abandoned work.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;

use super::{Records, StoreError, Stored, Timestamp};
use crate::token::Token;

/// Long enough to outlast a database's restart; short enough that a dead process is known within 30 s.
const TERM: Duration = Duration::from_secs(20);

pub(crate) struct Lease {
    pub holder: Token,
    taken: AtomicBool,
    /// Held while writing, so that a burst of new work makes one write.
    writing: Mutex<()>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Term {
    expires_at: Timestamp,
}

impl Stored for Term {
    const KIND: &str = "lease";

    fn expires_at(&self) -> Timestamp {
        self.expires_at
    }
}

impl Lease {
    pub const RENEWAL: Duration = Duration::from_secs(2);

    pub fn new() -> Self {
        Self {
            holder: Token::random(),
            taken: AtomicBool::new(false),
            writing: Mutex::new(()),
        }
    }

    /// Call it before storing anything that names this process as its runner.
    pub async fn take(&self, records: &Records) -> Result<(), StoreError> {
        if self.is_taken() {
            return Ok(());
        }
        // While the store is down, each writer's failure must not be waited for in turn.
        let _writing = tokio::time::timeout(TERM / 4, self.writing.lock()).await?;
        if !self.is_taken() {
            self.write(records).await?;
            self.taken.store(true, Ordering::Release);
        }
        Ok(())
    }

    pub async fn renew(&self, records: &Records) {
        // After a failure the term may have run out, so new work must take it again first.
        self.taken
            .store(self.write(records).await.is_ok(), Ordering::Release);
    }

    pub fn is_taken(&self) -> bool {
        self.taken.load(Ordering::Acquire)
    }

    pub async fn release(&self, records: &Records) {
        // If this fails the term simply runs out.
        let _ = records.0.remove(Term::KIND, &self.holder.to_string()).await;
    }

    pub async fn is_alive(&self, records: &Records, runner: Token) -> Result<bool, StoreError> {
        Ok(runner == self.holder || records.load::<Term>(&runner.to_string()).await?.is_some())
    }

    async fn write(&self, records: &Records) -> Result<(), StoreError> {
        let (key, expires_at) = (self.holder.to_string(), Timestamp::now().plus(TERM));
        let extend = |term: &mut Term| {
            term.expires_at = expires_at;
            true
        };
        if records.update(&key, extend).await?.is_none() {
            records.create(&key, &Term { expires_at }).await?;
        }
        Ok(())
    }
}
