//! Splits the input into messages, without keeping what is over the limit.

use std::fs::File;
use std::io::{self, BufRead, BufReader};

use mcpwright_contract::json::Document;

use super::streams;

pub(super) enum Line {
    Whole(Vec<u8>),
    TooLong,
}

pub(super) struct Lines {
    input: BufReader<File>,
    limit: usize,
    /// The rest of a line that was too long. It is skipped after its refusal has been sent.
    in_long_line: bool,
}

impl Lines {
    pub fn new(input: File, limit: usize) -> Self {
        Self {
            input: BufReader::with_capacity(64 << 10, input),
            limit,
            in_long_line: false,
        }
    }

    /// Whether `next` will return without waiting.
    pub fn has_line(&self) -> bool {
        !self.in_long_line
            && memchr::memchr(b'\n', self.input.buffer().trim_ascii_start()).is_some()
    }

    /// The next line, if the client has already sent all of it.
    pub fn next_if_sent(&mut self) -> Option<Line> {
        let has_bytes = streams::has_bytes(self.input.get_ref()) && self.input.fill_buf().is_ok();
        (has_bytes && self.has_line()).then(|| self.next())?
    }

    /// `None` at the end of the input.
    pub fn next(&mut self) -> Option<Line> {
        self.read().unwrap_or_else(|error| {
            crate::log::error(&format_args!("cannot read standard input: {error}"));
            None
        })
    }

    fn read(&mut self) -> io::Result<Option<Line>> {
        if std::mem::take(&mut self.in_long_line) {
            self.input.skip_until(b'\n')?;
        }
        let mut line = Vec::new();
        loop {
            let buffered = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                buffered => buffered?,
            };
            let end = memchr::memchr(b'\n', buffered);
            let part = &buffered[..end.unwrap_or(buffered.len())];
            if line.len() + part.len() > self.limit {
                self.in_long_line = true;
                return Ok(Some(Line::TooLong));
            }
            line.reserve(part.len() + Document::PADDING);
            line.extend_from_slice(part);
            let taken = part.len() + usize::from(end.is_some());
            self.input.consume(taken);
            match (end, taken) {
                (None, 1..) => {}
                _ if !line.trim_ascii_start().is_empty() => return Ok(Some(Line::Whole(line))),
                (_, 0) => return Ok(None),
                _ => line.clear(),
            }
        }
    }
}
