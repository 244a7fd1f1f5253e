//! Splits the input into messages, without keeping what is over the limit.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

pub(super) enum Line {
    Whole(Vec<u8>),
    TooLong,
    End,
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

    pub fn next(&mut self) -> Line {
        self.read().unwrap_or_else(|error| {
            crate::log::error(&format_args!("cannot read standard input: {error}"));
            Line::End
        })
    }

    fn read(&mut self) -> io::Result<Line> {
        if std::mem::take(&mut self.in_long_line) {
            self.input.skip_until(b'\n')?;
        }
        loop {
            let mut line = Vec::new();
            if self
                .input
                .by_ref()
                .take((self.limit as u64).saturating_add(1))
                .read_until(b'\n', &mut line)?
                == 0
            {
                return Ok(Line::End);
            }
            if line.len() > self.limit && line.last() != Some(&b'\n') {
                self.in_long_line = true;
                return Ok(Line::TooLong);
            }
            if !line.trim_ascii_start().is_empty() {
                return Ok(Line::Whole(line));
            }
        }
    }
}
