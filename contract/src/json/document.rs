//! The owner of a parsed message.

use std::cell::Cell;
use std::fmt;

use self_cell::{MutBorrow, self_cell};
use serde::Serialize;
use serde_json::Value;
use simd_json::{Node, StaticNode, Tape};

use super::scratch::{LONGEST_REUSED, Scratch};
use super::{Json, Number, ParseError};

thread_local! {
    /// The empty tape of a dropped document.
    static SPARE_TAPE: Cell<Vec<Node<'static>>> = const { Cell::new(Vec::new()) };
}

/// What a tape's strings point into. One of the two is empty.
struct Source {
    text: MutBorrow<Vec<u8>>,
    value: Value,
}

self_cell!(
    struct Parsed {
        owner: Source,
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
        let length = bytes.len();
        let source = Source {
            text: MutBorrow::new(bytes),
            value: Value::Null,
        };
        Parsed::try_new(source, |source| {
            let (mut tape, mut scratch) =
                (Tape(spare_tape(length)), Scratch::take(length, max_depth));
            let parsed = scratch.parse(source.text.borrow_mut(), &mut tape);
            scratch.keep(length);
            parsed.map(|()| tape)
        })
        .map(Self)
    }

    /// Parses `text` for as long as `look` takes, in memory that the thread reuses.
    #[inline]
    pub fn inspect<T>(
        text: &[u8],
        max_depth: usize,
        look: impl FnOnce(Json<'_>) -> T,
    ) -> Result<T, ParseError> {
        let mut scratch = Scratch::take(text.len(), max_depth);
        let seen = scratch.inspect(text, look);
        scratch.keep(text.len());
        seen
    }

    /// A document that holds a copy of `value`.
    pub fn from_value(value: &Value) -> Self {
        value.clone().into()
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

impl From<Value> for Document {
    fn from(value: Value) -> Self {
        let source = Source {
            text: MutBorrow::new(Vec::new()),
            value,
        };
        Self(Parsed::new(source, |source| {
            let mut tape = spare_tape(0);
            lay_out(&source.value, &mut tape);
            Tape(tape)
        }))
    }
}

/// Appends the nodes that parsing the text of `value` would give.
fn lay_out<'a>(value: &'a Value, tape: &mut Vec<Node<'a>>) {
    let start = tape.len();
    tape.push(Node::Static(StaticNode::Null));
    tape[start] = match value {
        Value::Null => return,
        Value::Bool(flag) => Node::Static(StaticNode::Bool(*flag)),
        Value::Number(number) => Number::from(number).into(),
        Value::String(text) => Node::String(text),
        Value::Array(items) => {
            items.iter().for_each(|item| lay_out(item, tape));
            Node::Array {
                len: items.len(),
                count: tape.len() - start - 1,
            }
        }
        Value::Object(members) => {
            for (key, member) in members {
                tape.push(Node::String(key));
                lay_out(member, tape);
            }
            Node::Object {
                len: members.len(),
                count: tape.len() - start - 1,
            }
        }
    };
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
