//! A tape that is laid out while its value is written, so that the text need not be parsed.

use simd_json::{Node, StaticNode, Tape};

use super::{Json, Number};

/// One value, told piece by piece in the order of its text.
#[derive(Debug, Default)]
pub struct Recording {
    tape: Vec<Node<'static>>,
    /// The strings that are not static, end to end.
    strings: String,
    /// Where each of those belongs on the tape, and its length.
    places: Vec<(usize, usize)>,
}

impl Recording {
    /// `null`.
    #[inline]
    pub fn null(&mut self) {
        self.tape.push(Node::Static(StaticNode::Null));
    }

    /// `true` or `false`.
    #[inline]
    pub fn flag(&mut self, flag: bool) {
        self.tape.push(Node::Static(StaticNode::Bool(flag)));
    }

    /// A finite number.
    #[inline]
    pub fn number(&mut self, number: Number) {
        self.tape.push(number.into());
    }

    /// A key or a string that need not be copied.
    #[inline]
    pub fn name(&mut self, name: &'static str) {
        self.tape.push(Node::String(name));
    }

    /// A key or a string.
    #[inline]
    pub fn text(&mut self, text: &str) {
        self.places.push((self.tape.len(), text.len()));
        self.strings.push_str(text);
        self.name("");
    }

    /// Takes back the last value, which is a number, a boolean or `null`.
    pub fn undo_literal(&mut self) {
        self.tape.pop();
    }

    /// Begins an array or an object, and gives the place to close it at.
    #[inline]
    pub fn open(&mut self) -> usize {
        self.null();
        self.tape.len() - 1
    }

    /// Ends the array of `len` items that began at `place`.
    #[inline]
    pub fn close_array(&mut self, place: usize, len: usize) {
        let count = self.tape.len() - place - 1;
        self.tape[place] = Node::Array { len, count };
    }

    /// Ends the object of `len` members that began at `place`.
    #[inline]
    pub fn close_object(&mut self, place: usize, len: usize) {
        let count = self.tape.len() - place - 1;
        self.tape[place] = Node::Object { len, count };
    }

    /// Shows the value to `look`, and forgets it.
    pub fn play<T>(&mut self, look: impl FnOnce(Json<'_>) -> T) -> T {
        let (mut tape, mut rest) = (Tape(std::mem::take(&mut self.tape)), &self.strings[..]);
        for &(place, length) in &self.places {
            let text;
            (text, rest) = rest.split_at(length);
            tape.0[place] = Node::String(text);
        }
        let seen = look(Json(&tape.0));
        self.tape = tape.reset().0;
        self.clear();
        seen
    }

    /// Forgets the value, and keeps the memory.
    pub fn clear(&mut self) {
        self.tape.clear();
        self.strings.clear();
        self.places.clear();
    }
}

/// As the parser has it, which signs only what is negative.
impl From<Number> for Node<'_> {
    #[inline]
    fn from(number: Number) -> Self {
        Node::Static(match number {
            Number::Signed(number @ 0..) => StaticNode::U64(number.unsigned_abs()),
            Number::Signed(number) => StaticNode::I64(number),
            Number::Unsigned(number) => StaticNode::U64(number),
            Number::Float(number) => StaticNode::F64(number),
        })
    }
}
