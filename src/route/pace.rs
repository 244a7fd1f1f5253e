//! Decides whether a route's calls start on the thread that read them.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

/// A call that holds the reader for longer is worth another core.
const SLOW: Duration = Duration::from_micros(300);
/// One slow call may only have been preempted. It takes a second, within this many calls.
const SUSPICION: u32 = 16;
/// How many calls go to other threads before one is tried in place again.
const PENALTY: u32 = 128;

/// Starting a call in place saves two thread switches, which is most of a quick call's cost.
#[derive(Default)]
pub(crate) struct Pace {
    calls_to_hand_off: AtomicU32,
    calls_under_suspicion: AtomicU32,
}

impl Pace {
    pub fn starts_in_place(&self) -> bool {
        !count_down(&self.calls_to_hand_off)
    }

    pub fn record(&self, held_for: Duration) {
        if held_for <= SLOW {
            count_down(&self.calls_under_suspicion);
        } else if self.calls_under_suspicion.swap(SUSPICION, Relaxed) > 0 {
            self.slow_down();
        }
    }

    pub fn slow_down(&self) {
        self.calls_to_hand_off.store(PENALTY, Relaxed);
    }
}

/// False when it is at zero.
fn count_down(left: &AtomicU32) -> bool {
    left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1))
        .is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_route_is_handed_off_after_two_slow_calls_close_together() {
        let pace = Pace::default();
        pace.record(SLOW * 2);
        (0..SUSPICION).for_each(|_| pace.record(SLOW / 2));
        pace.record(SLOW * 2);
        assert!(pace.starts_in_place());
        pace.record(SLOW * 2);
        assert!((0..PENALTY).all(|_| !pace.starts_in_place()));
        assert!(pace.starts_in_place());
    }
}
