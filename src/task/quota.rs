//! How many tasks a caller may have: running in this process, and kept in the store.

use std::collections::HashMap;

use parking_lot::Mutex;

use super::record::TaskRecord;
use crate::RpcError;
use crate::server::Core;
use crate::store::Stored;

/// Counting stored tasks reads them all, so one count covers up to this many new ones.
const TASKS_PER_COUNT: usize = 256;
const MOST_REMEMBERED: usize = 10_000;

#[derive(Default)]
pub(crate) struct TaskQuota {
    running: Mutex<HashMap<String, usize>>,
    /// How many more each group may store before it is counted again.
    room: Mutex<HashMap<String, usize>>,
}

/// One running task of a caller's.
pub(super) struct Share<'a>(&'a TaskQuota, String);

impl TaskQuota {
    pub(super) fn take(&self, owner: String, limit: usize) -> Result<Share<'_>, RpcError> {
        let running = *self
            .running
            .lock()
            .entry(owner.clone())
            .and_modify(|running| *running += 1)
            .or_insert(1);
        let share = Share(self, owner);
        if running > limit {
            Err(RpcError::busy(format_args!(
                "A caller may have at most {limit} tasks running"
            )))
        } else {
            Ok(share)
        }
    }

    pub(super) async fn make_room(&self, core: &Core, group: &str) -> Result<(), RpcError> {
        if let Some(room @ 1..) = self.room.lock().get_mut(group) {
            *room -= 1;
            return Ok(());
        }
        let limit = core.limits().stored_tasks_per_caller;
        let left = limit.checked_sub(core.records.0.count(TaskRecord::KIND, group).await? + 1);
        let left = left.ok_or_else(|| {
            RpcError::busy(format_args!(
                "A caller may have at most {limit} tasks stored; some must expire first"
            ))
        })?;
        let mut room = self.room.lock();
        if room.len() >= MOST_REMEMBERED {
            room.clear();
        }
        room.insert(group.to_owned(), left.min(TASKS_PER_COUNT));
        Ok(())
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        let mut counts = self.0.running.lock();
        match counts.get_mut(&self.1) {
            Some(running @ 2..) => *running -= 1,
            _ => _ = counts.remove(&self.1),
        }
    }
}
