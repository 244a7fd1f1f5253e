//! The memory that a thread parses in, kept from one text to the next.

use std::cell::Cell;

use simd_json::{Buffers, INPUT_PADDING, Node, Tape};

use super::{Json, ParseError};

/// Scratch space for a longer text is freed, so that one huge message does not stay in memory.
pub(super) const LONGEST_REUSED: usize = 1 << 20;
/// The parser fixes the depth limit in its buffers, so each limit in use has its own.
const LIMITS_REUSED: usize = 4;

thread_local! {
    /// Each is taken while in use, as a `Deserialize` impl may itself parse.
    static KEPT: [Cell<Option<Box<Scratch>>>; LIMITS_REUSED] = const { [const { Cell::new(None) }; LIMITS_REUSED] };
}

pub(super) struct Scratch {
    max_depth: usize,
    buffers: Buffers,
    /// For a text that is only borrowed: its copy, and its tape.
    text: Vec<u8>,
    tape: Vec<Node<'static>>,
}

impl Scratch {
    #[inline]
    pub fn take(length: usize, max_depth: usize) -> Box<Self> {
        match KEPT.with(|kept| kept[place(max_depth)].take()) {
            Some(kept) if kept.max_depth == max_depth => kept,
            _ => Self::new(length, max_depth),
        }
    }

    #[cold]
    fn new(length: usize, max_depth: usize) -> Box<Self> {
        Box::new(Self {
            max_depth,
            buffers: Buffers::with_max_depth(length, max_depth),
            text: Vec::new(),
            tape: Vec::new(),
        })
    }

    #[inline]
    pub fn keep(self: Box<Self>, length: usize) {
        if length + size_of::<Node<'_>>() * self.tape.capacity() <= LONGEST_REUSED {
            KEPT.with(|kept| kept[place(self.max_depth)].set(Some(self)));
        }
    }

    /// Strings are unescaped within `text`.
    pub fn parse<'a>(
        &mut self,
        text: &'a mut Vec<u8>,
        tape: &mut Tape<'a>,
    ) -> Result<(), ParseError> {
        let length = text.len();
        text.reserve_exact(INPUT_PADDING);
        text.extend_from_slice(&[0; INPUT_PADDING]);
        fill(tape, text, length, &mut self.buffers, self.max_depth)
    }

    #[inline]
    pub fn inspect<T>(
        &mut self,
        text: &[u8],
        look: impl FnOnce(Json<'_>) -> T,
    ) -> Result<T, ParseError> {
        if self.text.len() < text.len() + INPUT_PADDING {
            self.text = vec![0; text.len() + text.len() / 8 + INPUT_PADDING];
        }
        self.text[..text.len()].copy_from_slice(text);
        let mut tape = Tape(std::mem::take(&mut self.tape));
        fill(
            &mut tape,
            &mut self.text,
            text.len(),
            &mut self.buffers,
            self.max_depth,
        )?;
        let seen = look(Json(&tape.0));
        self.tape = tape.reset().0;
        Ok(seen)
    }
}

/// The usual limits, 128, 256 and none, each get a place of their own.
#[inline]
fn place(max_depth: usize) -> usize {
    (max_depth / 128) % LIMITS_REUSED
}

fn fill<'a>(
    tape: &mut Tape<'a>,
    padded: &'a mut [u8],
    length: usize,
    buffers: &mut Buffers,
    max_depth: usize,
) -> Result<(), ParseError> {
    simd_json::fill_tape_padded(padded, length, buffers, tape)
        .map_err(|error| ParseError::new(&error, max_depth))
}
