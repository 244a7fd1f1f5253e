//! Sees what the server sends: keeps each result whole, and notices silence.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::Value;
use tokio::sync::Notify;
use tokio::time::Instant;

/// The largest message that is read.
pub const LARGEST_MESSAGE: usize = 64 << 20;

pub struct Watch {
    timeout: Duration,
    state: Mutex<State>,
    changed: Notify,
}

struct State {
    /// Requests go one at a time, so this belongs to the latest.
    result: Option<Value>,
    heard: Instant,
    /// How many questions wait for a person, who may take any time.
    pauses: usize,
    failure: Option<String>,
}

impl Watch {
    pub fn new(timeout: Duration) -> Self {
        let state = State {
            result: None,
            heard: Instant::now(),
            pauses: 0,
            failure: None,
        };
        Self {
            timeout,
            state: Mutex::new(state),
            changed: Notify::new(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Only an answer or progress shows that the work goes on. A server that hangs may still log.
    pub fn see(&self, message: &Value) {
        let mut state = self.state();
        if let Some(result) = message.get("result") {
            state.result = Some(result.clone());
        }
        if message.get("result").is_some() || message["method"] == "notifications/progress" {
            state.heard = Instant::now();
        }
    }

    pub fn take_result(&self) -> Value {
        self.state().result.take().unwrap_or_default()
    }

    pub fn fail(&self, reason: String) {
        self.state().failure.get_or_insert(reason);
        self.changed.notify_one();
    }

    pub fn failure(&self) -> Option<String> {
        self.state().failure.clone()
    }

    pub fn is_overdue(&self) -> bool {
        self.state().heard.elapsed() >= self.timeout
    }

    pub async fn paused<T>(&self, waiting: impl Future<Output = T>) -> T {
        self.state().pauses += 1;
        let value = waiting.await;
        let mut state = self.state();
        state.pauses -= 1;
        state.heard = Instant::now();
        value
    }

    /// Resolves, with the reason, when it is time to give up.
    pub async fn alarm(&self) -> String {
        let mut interrupted = std::pin::pin!(futures_util::FutureExt::fuse(interruption()));
        loop {
            let deadline = {
                let state = self.state();
                if let Some(failure) = &state.failure {
                    return failure.clone();
                }
                if state.pauses > 0 {
                    Instant::now() + self.timeout
                } else {
                    state.heard + self.timeout
                }
            };
            if deadline <= Instant::now() {
                return format!(
                    "the server did not answer for {} s; `--timeout` allows more",
                    self.timeout.as_secs()
                );
            }
            tokio::select! {
                () = tokio::time::sleep_until(deadline) => {}
                () = self.changed.notified() => {}
                Ok(()) = &mut interrupted => return "interrupted".to_owned(),
            }
        }
    }
}

/// A child has a process group of its own, so no signal to this process reaches it.
#[cfg(unix)]
async fn interruption() -> std::io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut terminate, mut hangup) = (
        signal(SignalKind::terminate())?,
        signal(SignalKind::hangup())?,
    );
    tokio::select! {
        _ = terminate.recv() => Ok(()),
        _ = hangup.recv() => Ok(()),
        interrupted = tokio::signal::ctrl_c() => interrupted,
    }
}

#[cfg(not(unix))]
async fn interruption() -> std::io::Result<()> {
    tokio::signal::ctrl_c().await
}
