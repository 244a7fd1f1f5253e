//! Moves the outbox to standard output, from whichever thread is at hand.

use std::fs::File;
use std::io::Write;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::runtime::Handle;

use super::streams;
use crate::ServerHandle;
use crate::connection::Outbox;
use crate::protocol::spare::{LARGE_BYTES, Reusable};

pub(super) struct Writer {
    output: Mutex<(File, Vec<u8>)>,
    outbox: Arc<Outbox>,
    server: ServerHandle,
}

impl Writer {
    pub fn new(output: File, outbox: Arc<Outbox>, server: ServerHandle) -> Self {
        Self {
            output: Mutex::new((output, Vec::new())),
            outbox,
            server,
        }
    }

    /// Writes what other threads add, until the outbox closes.
    pub fn write_as_filled(&self, runtime: &Handle) {
        while runtime.block_on(self.outbox.filled()) {
            self.flush();
        }
    }

    pub fn flush(&self) {
        self.drain(&mut self.output.lock(), usize::MAX);
        self.flush_unless_busy();
    }

    /// Leaves it to a thread that is already writing, as each one looks again after it lets go.
    pub fn flush_unless_busy(&self) {
        while self.outbox.unsent_bytes() > 0
            && let Some(mut output) = self.output.try_lock()
        {
            self.drain(&mut output, usize::MAX);
        }
    }

    /// For a thread that must not block. False when something is left for another.
    pub fn flush_without_waiting(&self) -> bool {
        if let Some(mut output) = self.output.try_lock() {
            let room = streams::room_in(&output.0);
            self.drain(&mut output, room);
        }
        self.outbox.unsent_bytes() == 0
    }

    pub fn finish(&self) {
        let mut output = self.output.lock();
        self.drain(&mut output, usize::MAX);
        self.outbox.close();
    }

    fn drain(&self, (file, lines): &mut (File, Vec<u8>), room: usize) {
        self.outbox.take_within(room, lines);
        if lines.len() > LARGE_BYTES {
            streams::widen(file);
        }
        if file.write_all(lines).is_err() {
            // The client has gone.
            self.outbox.close();
            self.server.shut_down();
        }
        if lines.capacity() > LARGE_BYTES {
            drop(Reusable(std::mem::take(lines)));
        }
    }
}
