//! Decides whether a route's calls start on the thread that read them.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

/// A call that holds the reader for longer is worth another core.
const SLOW: Duration = Duration::from_micros(300);
/// How many calls go to other threads before one is tried in place again.
const PENALTY: u32 = 128;

/// Starting a call in place saves two thread switches, which is most of a quick call's cost.
#[derive(Default)]
pub(crate) struct Pace {
    calls_to_hand_off: AtomicU32,
}

impl Pace {
    pub fn starts_in_place(&self) -> bool {
        self.calls_to_hand_off
            .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1))
            .is_err()
    }

    pub fn record(&self, held_for: Duration) {
        if held_for > SLOW {
            self.slow_down();
        }
    }

    pub fn slow_down(&self) {
        self.calls_to_hand_off.store(PENALTY, Relaxed);
    }
}
