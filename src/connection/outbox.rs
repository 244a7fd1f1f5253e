//! Messages that wait for a client, one a line.

use parking_lot::Mutex;
use tokio::sync::Notify;

pub(crate) struct Outbox {
    queue: Mutex<Queue>,
    /// Past this many bytes it is full: writers wait, and progress and log messages are dropped.
    capacity: usize,
    filled: Notify,
    drained: Notify,
}

#[derive(Default)]
struct Queue {
    lines: Vec<u8>,
    closed: bool,
}

impl Outbox {
    pub fn new(capacity: usize) -> Self {
        Self {
            queue: Mutex::default(),
            capacity,
            filled: Notify::new(),
            drained: Notify::new(),
        }
    }

    /// Adds a message without waking the consumer, for a writer that will send it itself.
    pub fn append(&self, write: impl FnOnce(&mut Vec<u8>)) -> bool {
        let mut queue = self.queue.lock();
        if !queue.closed {
            write(&mut queue.lines);
            queue.lines.push(b'\n');
        }
        !queue.closed
    }

    /// Adds a message, however full. False when the client has gone.
    pub fn push(&self, write: impl FnOnce(&mut Vec<u8>)) -> bool {
        let open = self.append(write);
        self.wake_consumer();
        open
    }

    pub fn wake_consumer(&self) {
        self.filled.notify_one();
    }

    /// Adds a message that may be lost, unless the client is behind.
    pub fn offer(&self, write: impl FnOnce(&mut Vec<u8>)) {
        if !self.is_full() {
            self.push(write);
        }
    }

    /// Adds a message once there is room. False when the client has gone.
    pub async fn send(&self, write: impl FnOnce(&mut Vec<u8>)) -> bool {
        self.room().await;
        self.push(write)
    }

    pub async fn room(&self) {
        while self.is_full() {
            let drained = self.drained.notified();
            if self.is_full() {
                drained.await;
            }
        }
    }

    pub fn is_full(&self) -> bool {
        self.unsent_bytes() > self.capacity
    }

    pub fn unsent_bytes(&self) -> usize {
        self.queue.lock().lines.len()
    }

    /// Moves the waiting lines into `lines`, whose allocation is reused. False when there are none.
    pub fn take(&self, lines: &mut Vec<u8>) -> bool {
        self.take_within(usize::MAX, lines)
    }

    /// As [`Outbox::take`], but takes nothing if more than `bytes` wait.
    pub fn take_within(&self, bytes: usize, lines: &mut Vec<u8>) -> bool {
        lines.clear();
        let mut queue = self.queue.lock();
        if queue.lines.len() <= bytes {
            std::mem::swap(&mut queue.lines, lines);
        }
        drop(queue);
        if lines.len() > self.capacity {
            self.drained.notify_waiters();
        }
        !lines.is_empty()
    }

    /// Waits for something to take. False once it is closed. For one consumer only.
    pub async fn filled(&self) -> bool {
        loop {
            match &*self.queue.lock() {
                Queue { closed: true, .. } => return false,
                Queue { lines, .. } if !lines.is_empty() => return true,
                _ => {}
            }
            self.filled.notified().await;
        }
    }

    /// Discards what waits, and all that comes later.
    pub fn close(&self) {
        *self.queue.lock() = Queue {
            lines: Vec::new(),
            closed: true,
        };
        self.filled.notify_one();
        self.drained.notify_waiters();
    }
}
