//! Keeps the reader from running far ahead of the threads that it hands calls to.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

const LONGEST: u64 = 128;
/// When no call has started for this long the threads are stuck, and what follows in the input may be
/// the cancellation that frees them.
const STUCK: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct Backlog {
    handed_off: AtomicU64,
    started: AtomicU64,
    /// One more than `started` was when the reader last gave up waiting.
    gave_up_at: AtomicU64,
}

impl Backlog {
    /// Counts a call that is about to be handed off, once the earlier ones are moving or are stuck.
    pub fn join(&self) {
        let (place, began) = (self.handed_off.fetch_add(1, Relaxed), Instant::now());
        loop {
            let started = self.started.load(Relaxed);
            if place < started + LONGEST || self.gave_up_at.load(Relaxed) == started + 1 {
                return;
            }
            if began.elapsed() > STUCK {
                return self.gave_up_at.store(started + 1, Relaxed);
            }
            std::thread::sleep(Duration::from_micros(200));
        }
    }

    pub fn leave(&self) {
        self.started.fetch_add(1, Relaxed);
    }
}
