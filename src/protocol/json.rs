//! Appends JSON to a byte buffer.

use serde::Serialize;
use serde_json::{Map, Value};

/// The escaper reserves six times its input, so a long text goes in pieces.
const PIECE_BYTES: usize = 4096;

/// From this length, fresh pages for a copy of a text cost more than escaping it.
const LONG_BYTES: usize = 128 << 10;

/// Appends a value of our own, whose serialization cannot fail.
pub(crate) fn write_json(out: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    serde_json::to_writer(out, value).expect("the runtime's own values have string keys");
}

/// The room that [`write_text`] usually needs, so that a buffer is allocated once.
pub(crate) fn room_for_text(bytes: usize) -> usize {
    bytes + bytes / 4 + bytes.min(PIECE_BYTES) * 6 + 64
}

/// As [`write_json`], and several times faster on a long string.
pub(crate) fn write_text(out: &mut Vec<u8>, mut text: &str) {
    out.reserve(room_for_text(text.len()));
    out.push(b'"');
    while !text.is_empty() {
        let (piece, rest) = text.split_at(text.floor_char_boundary(PIECE_BYTES));
        append_escaped(out, piece);
        text = rest;
    }
    out.push(b'"');
}

/// As [`write_text`]. A long text keeps its buffer: it moves up, and is escaped down into the gap.
fn move_text(out: &mut Vec<u8>, text: String) {
    if text.len() < LONG_BYTES.max(out.len()) {
        return write_text(out, &text);
    }
    let (mut buffer, mut escaped) = (text.into_bytes(), std::mem::take(out));
    escaped.push(b'"');
    let (mut written, mut read) = (0, 0);
    while read < buffer.len() {
        let piece = &buffer[read..buffer.len().min(read + PIECE_BYTES)];
        let piece = str::from_utf8(piece)
            .or_else(|cut| str::from_utf8(&piece[..cut.valid_up_to()]))
            .expect("it was a string");
        append_escaped(&mut escaped, piece);
        read += piece.len();
        if written + escaped.len() > read {
            let (end, gap) = (buffer.len(), escaped.len() + (buffer.len() - read) / 8);
            buffer.reserve_exact(gap + PIECE_BYTES);
            buffer.resize(end + gap, 0);
            buffer.copy_within(read..end, read + gap);
            read += gap;
        }
        // The last byte stays, as the joint for the next piece.
        let done = escaped.len() - 1;
        buffer[written..][..done].copy_from_slice(&escaped[..done]);
        written += done;
        escaped.drain(..done);
    }
    buffer.truncate(written);
    buffer.extend([escaped[0], b'"']);
    *out = buffer;
}

/// The escaper adds quotes. The first lands on the last byte so far, which is then put back.
fn append_escaped(out: &mut Vec<u8>, piece: &str) {
    let (joint, last) = (out.len() - 1, out.pop().unwrap_or_default());
    json_escape_simd::escape_into(piece, out);
    out[joint] = last;
    out.pop();
}

/// Appends an object whose strings may be long.
pub(crate) fn write_object(out: &mut Vec<u8>, object: Map<String, Value>) {
    out.push(b'{');
    for (name, value) in object {
        write_json(out, &name);
        out.push(b':');
        match value {
            Value::String(text) => move_text(out, text),
            Value::Object(inner) => write_object(out, inner),
            other => write_json(out, &other),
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

    #[test]
    fn a_long_text_is_escaped_within_its_buffer() {
        let units = ["a", "\u{1}", "é😀\"", "A line with \"quotes\".\n"];
        for (first, second) in units
            .into_iter()
            .flat_map(|first| units.map(|second| (first, second)))
        {
            let text = [first, second]
                .map(|unit| unit.repeat(LONG_BYTES / unit.len()))
                .concat();
            let mut out = b"[1,".to_vec();
            move_text(&mut out, text.clone());
            assert!(
                out == format!("[1,{}", Value::from(text)).as_bytes(),
                "{first:?} then {second:?}"
            );
        }
    }
}
