//! Appends JSON to a byte buffer, and reads back what this runtime wrote.

use mcpwright_contract::json::Document;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::spare;
use crate::Fault;

/// The escaper reserves six times its input, so a long text goes in pieces.
const PIECE_BYTES: usize = 4096;

/// Appends a value of our own, whose serialization cannot fail.
pub(crate) fn write_json(out: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    serde_json::to_writer(out, value).expect("the runtime's own values have string keys");
}

/// It has no limit on depth: a record holds a client's answer some levels deeper than the message did.
pub(crate) fn read_own<T: DeserializeOwned>(text: impl AsRef<[u8]>) -> Result<T, Fault> {
    Document::inspect(text.as_ref(), usize::MAX, |json| json.read())
        .map_err(|error| Fault::new("", error.to_string()))?
}

/// As [`write_json`], and several times faster on a long string.
#[inline]
pub(super) fn write_text(out: &mut Vec<u8>, text: &str) {
    if text.len() <= PIECE_BYTES {
        json_escape_simd::escape_into(text, out);
    } else {
        write_in_pieces(out, text);
    }
}

fn write_in_pieces(out: &mut Vec<u8>, mut text: &str) {
    // What is usually enough, so that the buffer is allocated once.
    spare::reserve(out, text.len() + text.len() / 4 + PIECE_BYTES * 7);
    out.push(b'"');
    while !text.is_empty() {
        let (piece, rest) = text.split_at(text.floor_char_boundary(PIECE_BYTES));
        // Each piece comes in quotes. The first lands on the last byte so far, which is then put back.
        let (joint, last) = (out.len() - 1, out.pop().unwrap_or_default());
        json_escape_simd::escape_into(piece, out);
        out[joint] = last;
        out.pop();
        text = rest;
    }
    out.push(b'"');
}

/// Appends an object whose strings may be long.
pub(crate) fn write_object(out: &mut Vec<u8>, object: &Map<String, Value>) {
    out.push(b'{');
    for (name, value) in object {
        write_json(out, name);
        out.push(b':');
        match value {
            Value::String(text) => write_text(out, text),
            Value::Object(inner) => write_object(out, inner),
            other => write_json(out, other),
        }
        out.push(b',');
    }
    close(out, b'}');
}

/// Ends an object or an array, each of whose parts was followed by a comma.
pub(super) fn close(out: &mut Vec<u8>, bracket: u8) {
    out.pop_if(|last| *last == b',');
    out.push(bracket);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn text_is_written_as_serde_json_writes_it(unit in "[\"\\\\\\x00-\\x1f,aé😀]{0,7}", times in 0..3000_usize) {
            let (text, mut out) = (unit.repeat(times), b"[".to_vec());
            write_text(&mut out, &text);
            prop_assert_eq!(String::from_utf8(out).unwrap(), format!("[{}", Value::from(text)));
        }
    }
}
