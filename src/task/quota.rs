//! How many tasks each caller has running in this process.

use std::collections::HashMap;

use parking_lot::Mutex;

use crate::RpcError;

#[derive(Default)]
pub(crate) struct TaskQuota(Mutex<HashMap<String, usize>>);

/// One running task of a caller's.
pub(super) struct Share<'a>(&'a TaskQuota, String);

impl TaskQuota {
    pub(super) fn take(&self, owner: String, limit: usize) -> Result<Share<'_>, RpcError> {
        let running = *self
            .0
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
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        let mut counts = self.0.0.lock();
        match counts.get_mut(&self.1) {
            Some(running @ 2..) => *running -= 1,
            _ => _ = counts.remove(&self.1),
        }
    }
}
