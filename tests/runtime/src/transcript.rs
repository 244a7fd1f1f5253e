//! Keeps each test's messages, for `.ci/suites/wire-schema.sh` to check against MCP's schemas.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use mcpwright::Value;
use mcpwright::testing::Client;

/// Under load the same few messages come over and over, so only the first of them are kept.
const MOST_MESSAGES: usize = 500;

/// One connection's messages. They are written, one a line, when it is dropped.
#[derive(Default)]
pub struct Transcript(Mutex<Vec<String>>);

impl Transcript {
    /// Adds a message from either side.
    pub fn add(&self, message: &Value) {
        self.add_all([message]);
    }

    /// Adds messages with no other between them.
    pub fn add_all<'a>(&self, messages: impl IntoIterator<Item = &'a Value>) {
        let mut lines = self.0.lock().unwrap();
        if lines.len() < MOST_MESSAGES {
            lines.extend(messages.into_iter().map(Value::to_string));
        }
    }
}

impl Drop for Transcript {
    fn drop(&mut self) {
        static WRITTEN: AtomicUsize = AtomicUsize::new(0);
        // The test binary is in `target/<profile>/deps`.
        let folder: PathBuf = std::env::current_exe()
            .unwrap()
            .ancestors()
            .nth(3)
            .unwrap()
            .join("transcripts");
        let test = std::thread::current()
            .name()
            .unwrap_or("test")
            .replace("::", ".");
        std::fs::create_dir_all(&folder).unwrap();
        let file = folder.join(format!(
            "{test}.{}.jsonl",
            WRITTEN.fetch_add(1, Ordering::Relaxed)
        ));
        std::fs::write(file, self.0.lock().unwrap().join("\n")).unwrap();
    }
}

/// An in-process client whose messages are kept.
pub struct Recorded(pub Client);

impl std::ops::Deref for Recorded {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.0
    }
}

impl Drop for Recorded {
    fn drop(&mut self) {
        let transcript = Transcript::default();
        self.0
            .transcript()
            .iter()
            .for_each(|message| transcript.add(message));
    }
}
