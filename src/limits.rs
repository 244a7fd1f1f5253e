//! The bounds that keep one client from exhausting a server.

use std::time::Duration;

/// A server's limits. Set them with [`Server::limits`](crate::Server::limits).
///
/// ```
/// # use mcpwright::Server;
/// Server::new("notes", "1.0.0").limits(|limits| limits.message_bytes = 1 << 20);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// The largest message taken. Default: 32 MiB.
    pub message_bytes: usize,
    /// The deepest nesting of arrays and objects in a message. Default: 128.
    pub depth: usize,
    /// The largest definition of one tool, resource or prompt, schemas included. Default: 4 MiB.
    pub definition_bytes: usize,
    /// Requests being served at once. Default: 16,384.
    pub calls_in_flight: usize,
    /// Open HTTP connections. Keep it above calls and streams together, or a cancellation finds none. Default: 65,536.
    pub connections: usize,
    /// Handshake-era HTTP sessions for each caller. Past it the longest idle are ended. Default: 100,000.
    pub sessions_per_caller: usize,
    /// Open notification streams. Default: 16,384.
    pub streams: usize,
    /// Resources and tasks that one stream or session watches. Default: 1,000.
    pub subscriptions: usize,
    /// Tasks that one caller has running in one process. Default: 10,000.
    pub tasks_per_caller: usize,
    /// Tasks that the store keeps for one caller, finished ones included. Default: 100,000.
    pub stored_tasks_per_caller: usize,
    /// Calls with questions whose outcomes the store keeps for one caller, in case of a resend. Default: 100,000.
    pub answered_calls_per_caller: usize,
    /// Output that may wait for a client before the server stops reading from it. Default: 4 MiB.
    pub unsent_bytes: usize,
    /// Entries in one page of a list. Default: 1,000, as some hosts read only the first page.
    pub page_size: usize,
    /// How long an HTTP client may take to send headers or a body, or go without reading. Default: 60 s.
    pub slow_client: Duration,
    /// How long an unused handshake-era HTTP session is kept. Default: 24 hours.
    pub session_idle: Duration,
    /// How long a call's questions can be answered, and its result fetched again. Default: 30 minutes.
    pub answer_time: Duration,
    /// How long a task is kept, from its creation, unless the client asks for less. Default: 24 hours.
    pub task_ttl: Duration,
    /// How long calls in flight get to finish at shutdown. Default: 25 s.
    pub shutdown: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            message_bytes: 32 << 20,
            depth: 128,
            definition_bytes: 4 << 20,
            calls_in_flight: 16_384,
            connections: 65_536,
            sessions_per_caller: 100_000,
            streams: 16_384,
            subscriptions: 1_000,
            tasks_per_caller: 10_000,
            stored_tasks_per_caller: 100_000,
            answered_calls_per_caller: 100_000,
            unsent_bytes: 4 << 20,
            page_size: 1_000,
            slow_client: Duration::from_secs(60),
            session_idle: Duration::from_hours(24),
            answer_time: Duration::from_mins(30),
            task_ttl: Duration::from_hours(24),
            shutdown: Duration::from_secs(25),
        }
    }
}
