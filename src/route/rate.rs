//! A route's rate limit, kept for each caller.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

use crate::Caller;

/// Rounds that answer a call's questions have their own allowance, as each can be sent again and again.
const ROUNDS_PER_CALL: usize = 16;

pub(crate) struct RateLimit {
    calls: u32,
    period: Duration,
    /// When each caller's calls, and their later rounds, came in the last period.
    recent: Mutex<HashMap<(String, bool), VecDeque<Instant>>>,
}

impl RateLimit {
    pub fn new(calls: u32, period: Duration) -> Self {
        Self {
            calls,
            period,
            recent: Mutex::default(),
        }
    }

    /// Counts a call, or says when to try again.
    pub fn admit(&self, caller: &Caller, is_later_round: bool) -> Result<(), String> {
        let now = Instant::now();
        let lapsed = |call: &Instant| now.duration_since(*call) >= self.period;
        let mut recent = self.recent.lock();
        // Before the table grows, forget the callers who have gone quiet.
        if recent.len() == recent.capacity() {
            recent.retain(|_, calls| !calls.back().is_none_or(lapsed));
        }
        let calls = recent.entry((caller.owner(), is_later_round)).or_default();
        while calls.pop_front_if(|call| lapsed(call)).is_some() {}
        let allowed = self.calls as usize * if is_later_round { ROUNDS_PER_CALL } else { 1 };
        if calls.len() < allowed {
            calls.push_back(now);
            return Ok(());
        }
        let wait = self.period
            - calls
                .front()
                .map_or(Duration::ZERO, |oldest| now.duration_since(*oldest));
        let period = humantime::format_duration(self.period);
        Err(format!(
            "Rate limit reached: {} calls in {period}. Try again in {} s.",
            self.calls,
            wait.as_secs() + 1
        ))
    }
}
