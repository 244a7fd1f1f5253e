//! A handler's value as JSON. One walk gives its text, the tape to check, and what a quoted copy needs.

mod serializer;
#[cfg(test)]
mod tests;

use std::cell::Cell;

use mcpwright_contract::json::{Document, Json, ParseError, Recording};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::Error;

use super::spare::LARGE_BYTES;

/// The deepest output that is checked. Deeper ones are refused rather than risk the stack.
const OUTPUT_DEPTH: usize = 256;

thread_local! {
    /// Taken while in use, as a `Serialize` impl may itself make a result.
    static SPARE: Cell<Option<Box<Written>>> = const { Cell::new(None) };
}

/// One for the process, as each thread's would add up.
static LARGE_SPARE: Mutex<Option<Box<Written>>> = Mutex::new(None);

#[derive(Debug, Default)]
pub(crate) struct Written {
    /// One line, as serde_json would write it.
    text: Vec<u8>,
    /// Where the text has a quote or a backslash.
    marks: Vec<usize>,
    recording: Recording,
    /// The recording falls short of the text, which must be parsed instead.
    needs_parsing: bool,
    /// The next string is JSON already.
    expects_raw: bool,
    depth: usize,
}

impl Written {
    /// Fails on NaN and infinity, which serde_json would write as `null`.
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Result<Box<Self>, Error> {
        let spare = SPARE.take().or_else(|| LARGE_SPARE.lock().take());
        let mut written = spare.unwrap_or_default();
        value.serialize(&mut *written).map(|()| written)
    }

    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Shows `look` what a client will read from the text. It can be done once.
    pub fn inspect<T>(&mut self, look: impl FnOnce(Json<'_>) -> T) -> Result<T, ParseError> {
        if std::mem::replace(&mut self.needs_parsing, true) {
            Document::inspect(&self.text, OUTPUT_DEPTH, look)
        } else {
            Ok(self.recording.play(look))
        }
    }

    /// What [`Written::write_quoted`] appends.
    pub fn quoted_length(&self) -> usize {
        self.text.len() + self.marks.len() + 2
    }

    /// Appends the text as a JSON string. A general escaper is several times slower among so many quotes.
    pub fn write_quoted(&self, out: &mut Vec<u8>) {
        const BLOCK: usize = 32;
        let (start, mut copied) = (out.len(), 0);
        out.resize(start + self.quoted_length() + BLOCK, b'"');
        let (text, quoted) = (&self.text[..], &mut out[start + 1..]);
        for (added, &mark) in self.marks.iter().enumerate() {
            let rest = &mut quoted[copied + added..];
            // A copy of a fixed size needs no call. The next one overwrites its excess.
            match (
                text[copied..].first_chunk::<BLOCK>(),
                rest.first_chunk_mut(),
            ) {
                (Some(block), Some(place)) if mark - copied <= BLOCK => *place = *block,
                _ => copy_start(rest, &text[copied..mark]),
            }
            quoted[mark + added] = b'\\';
            copied = mark;
        }
        out.truncate(start + 1 + copied + self.marks.len());
        out.extend_from_slice(&self.text[copied..]);
        out.push(b'"');
    }

    /// Keeps the memory for the next result.
    pub fn recycle(mut self: Box<Self>) {
        self.text.clear();
        self.marks.clear();
        self.recording.clear();
        (self.needs_parsing, self.expects_raw, self.depth) = (false, false, 0);
        // The tape is at most twelve times the text.
        if self.text.capacity() <= LARGE_BYTES / 8 {
            SPARE.set(Some(self));
        } else {
            let _freed_after_the_lock = LARGE_SPARE.lock().replace(self);
        }
    }

    /// Frees what the last large result was written in.
    pub fn release_spare() {
        let _freed_after_the_lock = LARGE_SPARE.lock().take();
    }
}

/// Out of line, or the compiler makes one call of this and the fixed copy.
#[inline(never)]
fn copy_start(place: &mut [u8], bytes: &[u8]) {
    place[..bytes.len()].copy_from_slice(bytes);
}
