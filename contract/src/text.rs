//! Other people's text, made short and safe to show.

use std::borrow::Cow;
use std::io::Write;

use serde::Serialize;

const LONGEST_VALUE: usize = 80;

/// At most `limit` characters of `text`, and an ellipsis if there were more.
pub(crate) fn cut(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// The start of a value's JSON. The rest is never written.
pub(crate) fn brief(value: &(impl Serialize + ?Sized)) -> String {
    let mut buffer = [0; LONGEST_VALUE];
    let mut free = &mut buffer[..];
    let is_whole = serde_json::to_writer(free.by_ref(), value).is_ok();
    let written = LONGEST_VALUE - free.len();
    let start = buffer[..written].utf8_chunks().next();
    let start = start.map_or("", |chunk| chunk.valid());
    format!("{start}{}", if is_whole { "" } else { "…" })
}

/// `text` on one line, with escapes for all that could steer a terminal or reorder what it shows.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(steers) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown.into()
}

/// `key` as one segment of a JSON Pointer.
pub fn pointer_segment(key: &str) -> Cow<'_, str> {
    if key.contains(['~', '/']) {
        key.replace('~', "~0").replace('/', "~1").into()
    } else {
        key.into()
    }
}

/// The name in `known` that `given` is most likely a slip for.
pub fn nearest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Case and separators are the commonest slips, and cost nothing.
    let plain = |name: &str| -> String {
        let letters = name
            .chars()
            .take(LONGEST_VALUE)
            .filter(|c| !matches!(c, '_' | '-' | ' '));
        letters.flat_map(char::to_lowercase).collect()
    };
    let given = plain(given);
    let scored = known.into_iter().filter_map(|name| {
        let candidate = plain(name);
        let (shorter, longer) = (
            given.len().min(candidate.len()),
            given.len().max(candidate.len()),
        );
        let is_part = shorter >= 3 && (candidate.contains(&given) || given.contains(&candidate));
        let allowed = if is_part { longer * 2 / 3 } else { longer / 3 };
        let distance =
            (longer - shorter <= allowed).then(|| strsim::osa_distance(&given, &candidate))?;
        (distance <= allowed).then_some((distance, name))
    });
    scored
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

/// Says that `given` is not among the `known` names of a kind, and what to write.
#[cfg(feature = "lint")]
pub(crate) fn unknown<'a>(
    noun: &str,
    given: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> String {
    let advice = match nearest(given, known.clone()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("there are {}", known.collect::<Vec<_>>().join(", ")),
    };
    format!("there is no {noun} {}; {advice}", brief(given))
}
