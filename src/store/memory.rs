//! The store of a single process.

use std::any::Any;
use std::collections::{BTreeSet, HashMap};
use std::ops::Bound;
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Kept, Pending, Record, Relay, Store, Timestamp};

#[derive(Default)]
pub(super) struct MemoryStore(Mutex<HashMap<&'static str, Table>>);

#[derive(Default)]
struct Table {
    entries: HashMap<String, Entry>,
    groups: HashMap<String, BTreeSet<String>>,
}

struct Entry {
    group: String,
    value: Arc<dyn Any + Send + Sync>,
    version: i64,
    expires_at: Timestamp,
}

impl Table {
    fn live(&self, key: &str) -> Option<&Entry> {
        self.entries
            .get(key)
            .filter(|entry| entry.expires_at > Timestamp::now())
    }

    fn remove(&mut self, key: &str) {
        if let Some(entry) = self.entries.remove(key)
            && self
                .groups
                .get_mut(&entry.group)
                .is_some_and(|keys| keys.remove(key) && keys.is_empty())
        {
            self.groups.remove(&entry.group);
        }
    }
}

impl MemoryStore {
    fn with_table<'a, T: Send + 'a>(
        &self,
        kind: &'static str,
        work: impl FnOnce(&mut Table) -> T,
    ) -> Pending<'a, T> {
        Box::pin(std::future::ready(Ok(work(
            self.0.lock().entry(kind).or_default(),
        ))))
    }
}

impl Store for MemoryStore {
    fn get<'a>(&'a self, kind: &'static str, key: &'a str) -> Pending<'a, Option<(Kept, i64)>> {
        self.with_table(kind, |table| {
            table
                .live(key)
                .map(|entry| (Kept::Shared(entry.value.clone()), entry.version))
        })
    }

    fn put<'a>(&'a self, record: Record<'a>, expected: Option<i64>) -> Pending<'a, bool> {
        let Record {
            kind,
            key,
            group,
            value,
            expires_at,
        } = record;
        let value = value.to_shared();
        self.with_table(kind, |table| {
            if table.live(key).map(|entry| entry.version) != expected {
                return false;
            }
            if expected.is_none() {
                table.remove(key);
                table
                    .groups
                    .entry(group.to_owned())
                    .or_default()
                    .insert(key.to_owned());
            }
            table.entries.insert(
                key.to_owned(),
                Entry {
                    group: group.to_owned(),
                    value,
                    version: expected.unwrap_or(0) + 1,
                    expires_at,
                },
            );
            true
        })
    }

    fn remove<'a>(&'a self, kind: &'static str, key: &'a str) -> Pending<'a, ()> {
        self.with_table(kind, |table| table.remove(key))
    }

    fn keys<'a>(
        &'a self,
        kind: &'static str,
        group: &'a str,
        after: &'a str,
        limit: usize,
    ) -> Pending<'a, Vec<String>> {
        self.with_table(kind, |table| {
            let keys =
                table.groups.get(group).into_iter().flat_map(|keys| {
                    keys.range::<str, _>((Bound::Excluded(after), Bound::Unbounded))
                });
            keys.filter(|key| table.live(key).is_some())
                .take(limit)
                .cloned()
                .collect()
        })
    }

    fn count<'a>(&'a self, kind: &'static str, group: &'a str) -> Pending<'a, usize> {
        self.with_table(kind, |table| {
            table.groups.get(group).map_or(0, BTreeSet::len)
        })
    }

    fn evict<'a>(&'a self, kind: &'static str, group: &'a str, count: usize) -> Pending<'a, ()> {
        self.with_table(kind, |table| {
            let mut keys: Vec<_> = table
                .groups
                .get(group)
                .into_iter()
                .flatten()
                .cloned()
                .collect();
            keys.sort_by_cached_key(|key| table.entries.get(key).map(|entry| entry.expires_at));
            keys.iter().take(count).for_each(|key| table.remove(key));
        })
    }

    fn sweep(&self) -> Pending<'_, ()> {
        let now = Timestamp::now();
        for table in self.0.lock().values_mut() {
            let expired: Vec<_> = table
                .entries
                .iter()
                .filter(|(_, entry)| entry.expires_at <= now)
                .map(|(key, _)| key.clone())
                .collect();
            expired.iter().for_each(|key| table.remove(key));
        }
        Box::pin(std::future::ready(Ok(())))
    }

    fn relay(&self) -> Option<&dyn Relay> {
        None
    }
}
