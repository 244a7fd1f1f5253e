//! How many records of a kind one caller may have.

use std::collections::HashMap;

use parking_lot::Mutex;

use super::{Records, StoreError, Stored};

/// Counting records reads them all, so one count covers up to this many new ones.
const RECORDS_PER_COUNT: usize = 256;
const MOST_REMEMBERED: usize = 10_000;

/// How many more each group may store before it is counted again.
#[derive(Default)]
pub(crate) struct Quota(Mutex<HashMap<&'static str, HashMap<String, usize>>>);

impl Quota {
    /// Counts one more `T` for `group`. False when it already has `limit` of them.
    pub async fn admits<T: Stored>(
        &self,
        records: &Records,
        group: &str,
        limit: usize,
    ) -> Result<bool, StoreError> {
        if let Some(room @ 1..) = self.0.lock().entry(T::KIND).or_default().get_mut(group) {
            *room -= 1;
            return Ok(true);
        }
        let Some(left) = limit.checked_sub(records.0.count(T::KIND, group).await? + 1) else {
            return Ok(false);
        };
        let mut kinds = self.0.lock();
        let room = kinds.entry(T::KIND).or_default();
        if room.len() >= MOST_REMEMBERED {
            room.clear();
        }
        room.insert(group.to_owned(), left.min(RECORDS_PER_COUNT));
        Ok(true)
    }
}
