//! A route's rate limit, kept for each caller.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

use crate::Caller;

pub(crate) struct RateLimit {
    calls: u32,
    period: Duration,
    /// When each caller's calls of the last period came.
    recent: Mutex<HashMap<String, VecDeque<Instant>>>,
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
    pub fn admit(&self, caller: &Caller) -> Result<(), String> {
        let now = Instant::now();
        let lapsed = |call: &Instant| now.duration_since(*call) >= self.period;
        let mut recent = self.recent.lock();
        // Before the table grows, forget the callers who have gone quiet.
        if recent.len() == recent.capacity() {
            recent.retain(|_, calls| !calls.back().is_none_or(lapsed));
        }
        let calls = recent.entry(caller.owner()).or_default();
        while calls.pop_front_if(|call| lapsed(call)).is_some() {}
        if calls.len() < self.calls as usize {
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
