//! The owner of a parsed message.

use std::cell::{Cell, RefCell};
use std::fmt;

use self_cell::{MutBorrow, self_cell};
use serde::Serialize;
use serde_json::Value;
use simd_json::{Buffers, ErrorType, Node, Tape};

use super::Json;

/// Scratch space for a longer text is freed, so that one huge message does not stay in memory.
const LONGEST_REUSED: usize = 1 << 20;
/// The parser fixes the depth limit in its buffers, so each limit in use has its own.
const LIMITS_REUSED: usize = 4;

thread_local! {
    static SCRATCH: RefCell<Vec<(usize, Buffers)>> = const { RefCell::new(Vec::new()) };
    /// The empty tape of a dropped document.
    static SPARE_TAPE: Cell<Vec<Node<'static>>> = const { Cell::new(Vec::new()) };
    /// Taken while in use, as a `Deserialize` impl may itself parse.
    static SPARE_WORKSPACE: Cell<Option<Box<Workspace>>> = const { Cell::new(None) };
}

/// Room to parse a text that is only borrowed.
#[derive(Default)]
struct Workspace {
    text: Vec<u8>,
    tape: Vec<Node<'static>>,
}

self_cell!(
    struct Parsed {
        owner: MutBorrow<Vec<u8>>,
        #[covariant]
        dependent: Tape,
    }
);

/// A JSON text and its parsed form.
pub struct Document(Parsed);

impl Document {
    /// With this much spare capacity, the bytes given to [`parse`](Self::parse) are never moved.
    pub const PADDING: usize = simd_json::INPUT_PADDING;

    /// Parses `bytes`, in which arrays and objects may nest `max_depth` deep.
    pub fn parse(bytes: Vec<u8>, max_depth: usize) -> Result<Self, ParseError> {
        Parsed::try_new(MutBorrow::new(bytes), |bytes| {
            let bytes = bytes.borrow_mut();
            let mut tape = Tape(spare_tape(bytes.len()));
            fill(&mut tape, bytes, max_depth).map(|()| tape)
        })
        .map(Self)
    }

    /// Parses `text` for as long as `look` takes, in memory that the thread reuses.
    pub fn inspect<T>(
        text: &[u8],
        max_depth: usize,
        look: impl FnOnce(Json<'_>) -> T,
    ) -> Result<T, ParseError> {
        let mut room = SPARE_WORKSPACE.take().unwrap_or_default();
        room.text.clear();
        room.text.reserve(text.len() + Self::PADDING);
        room.text.extend_from_slice(text);
        let mut tape = Tape(std::mem::take(&mut room.tape));
        fill(&mut tape, &mut room.text, max_depth)?;
        let seen = look(Json(&tape.0));
        room.tape = tape.reset().0;
        if text.len() + size_of::<Node<'_>>() * room.tape.capacity() <= LONGEST_REUSED {
            SPARE_WORKSPACE.set(Some(room));
        }
        Ok(seen)
    }

    /// A document that holds a copy of `value`.
    ///
    /// # Panics
    ///
    /// When the text of `value` is 4 GiB or longer.
    pub fn from_value(value: &Value) -> Self {
        Self::from_json(value)
    }

    /// For values that are JSON already, and so cannot fail to serialize.
    pub(crate) fn from_json(value: &impl Serialize) -> Self {
        let text = serde_json::to_vec(value).expect("JSON serializes");
        Self::parse(text, usize::MAX).expect("serialized JSON parses")
    }

    /// The value at the top.
    #[inline]
    pub fn root(&self) -> Json<'_> {
        Json(&self.0.borrow_dependent().0)
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.0.with_dependent_mut(|_, tape| {
            if size_of::<Node<'_>>() * tape.0.capacity() <= LONGEST_REUSED {
                let empty = Tape(std::mem::take(&mut tape.0)).reset().0;
                // This fails only while the thread ends, when there is nothing to keep it for.
                let _ = SPARE_TAPE.try_with(|spare| spare.set(empty));
            }
        });
    }
}

/// A tape is reused only for a text of about its size, as a document may be kept for long.
fn spare_tape<'a>(length: usize) -> Vec<Node<'a>> {
    let tape = SPARE_TAPE.take();
    if tape.capacity() <= length + 256 {
        tape
    } else {
        Vec::new()
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.root().fmt(f)
    }
}

/// Strings are unescaped within `text`.
fn fill<'a>(
    tape: &mut Tape<'a>,
    text: &'a mut Vec<u8>,
    max_depth: usize,
) -> Result<(), ParseError> {
    let length = text.len();
    text.reserve_exact(Document::PADDING);
    text.extend_from_slice(&[b' '; Document::PADDING]);
    with_scratch(length, max_depth, |scratch| {
        simd_json::fill_tape_padded(text, length, scratch, tape)
    })
    .map_err(|error| ParseError::new(&error, max_depth))
}

fn with_scratch<T>(length: usize, max_depth: usize, parse: impl FnOnce(&mut Buffers) -> T) -> T {
    let fresh = || Buffers::with_max_depth(length, max_depth);
    if length > LONGEST_REUSED {
        return parse(&mut fresh());
    }
    SCRATCH.with_borrow_mut(|kept| {
        let found = kept.iter().position(|(limit, _)| *limit == max_depth);
        let index = found.unwrap_or_else(|| {
            kept.truncate(LIMITS_REUSED - 1);
            kept.push((max_depth, fresh()));
            kept.len() - 1
        });
        parse(&mut kept[index].1)
    })
}

/// Why a text is not JSON that can be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError(String);

impl ParseError {
    #[cold]
    fn new(error: &simd_json::Error, max_depth: usize) -> Self {
        let cause = match error.error() {
            ErrorType::DepthLimitExceeded => {
                return Self(format!("JSON nested more than {max_depth} deep"));
            }
            ErrorType::InputTooLarge => "the text is 4 GiB or longer",
            ErrorType::InvalidUtf8 => "the text is not valid UTF-8",
            ErrorType::Eof | ErrorType::NoStructure => "the text ends too soon",
            ErrorType::UnterminatedString => "a string is not closed",
            ErrorType::TrailingData => "more text follows the value",
            ErrorType::InvalidNumber | ErrorType::InvalidExponent | ErrorType::Overflow => {
                "a number is malformed or out of range"
            }
            ErrorType::InvalidEscape
            | ErrorType::InvalidUnicodeEscape
            | ErrorType::InvalidUnicodeCodepoint => "a string has a bad escape",
            ErrorType::ExpectedObjectColon => "expected `:`",
            ErrorType::ExpectedObjectKey | ErrorType::KeyMustBeAString => "expected a quoted key",
            ErrorType::ExpectedObjectContent => "expected a member, `,` or `}`",
            ErrorType::ExpectedArrayContent => "expected `,` or `]`",
            ErrorType::ExpectedTrue | ErrorType::ExpectedFalse | ErrorType::ExpectedNull => {
                "expected a value"
            }
            _ => "a character is out of place, or something is not closed",
        };
        Self(match error.index() {
            0 => format!("invalid JSON: {cause}"),
            index => format!("invalid JSON near byte {index}: {cause}"),
        })
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ParseError {}
