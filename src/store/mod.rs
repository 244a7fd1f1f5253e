//! All that outlives a request: tasks, sessions, the sealing key, spent request states and events.

mod content;
mod lease;
mod location;
mod memory;
mod quota;
mod records;
#[cfg(any(feature = "tasks", feature = "postgres"))]
mod sql;
#[cfg(test)]
mod tests;

use std::fmt::{self, Display};
use std::time::{Duration, SystemTime};

use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};

use content::{Content, Kept};
pub(crate) use lease::Lease;
pub(crate) use location::Location;
pub(crate) use quota::Quota;
pub(crate) use records::{Records, Stored};
#[cfg(test)]
pub(crate) use tests::assert_opens_whole;

use crate::RpcError;

pub(crate) type Pending<'a, T> = BoxFuture<'a, Result<T, StoreError>>;

/// Versioned records that expire, and a relay between the processes that share them.
pub(crate) trait Store: Send + Sync {
    /// A record's value and version, unless it has expired.
    fn get<'a>(&'a self, kind: &'static str, key: &'a str) -> Pending<'a, Option<(Kept, i64)>>;

    /// Writes a record only if its version is still `expected`, or with `None` only if it is absent.
    fn put<'a>(&'a self, record: Record<'a>, expected: Option<i64>) -> Pending<'a, bool>;

    fn remove<'a>(&'a self, kind: &'static str, key: &'a str) -> Pending<'a, ()>;

    /// A group's keys after `after`, in order.
    fn keys<'a>(
        &'a self,
        kind: &'static str,
        group: &'a str,
        after: &'a str,
        limit: usize,
    ) -> Pending<'a, Vec<String>>;

    /// How many records a group has. Expired ones may count until the next sweep.
    fn count<'a>(&'a self, kind: &'static str, group: &'a str) -> Pending<'a, usize>;

    /// Removes the `count` records of a group that expire soonest.
    fn evict<'a>(&'a self, kind: &'static str, group: &'a str, count: usize) -> Pending<'a, ()>;

    /// Frees what has expired.
    fn sweep(&self) -> Pending<'_, ()>;

    /// The relay, if other processes can share this store.
    fn relay(&self) -> Option<&dyn Relay>;
}

/// Best-effort events between processes. Whoever depends on one also polls the record behind it.
pub(crate) trait Relay: Send + Sync {
    fn publish(&self, event: String) -> Pending<'_, ()>;

    /// Waits for events that other processes have published, since the store was opened.
    fn receive(&self) -> Pending<'_, Vec<String>>;
}

pub(crate) struct Record<'a> {
    pub kind: &'static str,
    pub key: &'a str,
    /// What it is listed and counted under. It never changes.
    pub group: &'a str,
    pub value: &'a dyn Content,
    pub expires_at: Timestamp,
}

/// Milliseconds since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Timestamp(pub i64);

impl Timestamp {
    pub const NEVER: Self = Self(i64::MAX);

    pub fn now() -> Self {
        Self(0).plus(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default())
    }

    pub fn plus(self, duration: Duration) -> Self {
        Self(
            self.0
                .saturating_add(duration.as_millis().try_into().unwrap_or(i64::MAX)),
        )
    }

    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0).try_into().unwrap_or(0))
    }

    pub fn to_rfc3339(self) -> String {
        humantime::format_rfc3339_millis(SystemTime::UNIX_EPOCH + self.since(Self(0))).to_string()
    }
}

#[derive(Debug)]
pub(crate) struct StoreError(String);

impl<E: std::error::Error> From<E> for StoreError {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl Display for StoreError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl From<StoreError> for RpcError {
    fn from(error: StoreError) -> Self {
        crate::log::error(&format_args!("the store failed: {error}"));
        Self::failed("The server's store is unavailable; try again later")
    }
}
