//! Text that stays text in Markdown, with GitHub's extensions.

use crate::text::printable;

/// For a heading, a table cell or the middle of a line.
pub(super) fn inline(text: &str) -> String {
    let lines: Vec<_> = text
        .trim()
        .lines()
        .map(|line| escaped(line.trim()))
        .collect();
    lines.join("<br>")
}

/// Whole paragraphs, with their line breaks kept.
pub(super) fn paragraphs(text: &str) -> String {
    let lines: Vec<_> = text
        .lines()
        .map(|line| at_line_start(escaped(line.trim())))
        .collect();
    let runs = lines.split(String::is_empty).filter(|run| !run.is_empty());
    runs.map(|run| run.join("\\\n"))
        .collect::<Vec<_>>()
        .join("\n\n")
}

/// A code span, whose fence is longer than any run of backticks in it.
pub(super) fn code(text: &str) -> String {
    let text = printable(text);
    let longest = text
        .split(|character| character != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    let pad = if longest > 0 || text.is_empty() {
        " "
    } else {
        ""
    };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A table is split at its pipes before anything else is read, in a code span too.
pub(super) fn cell(markdown: &str) -> String {
    markdown.replace('|', "\\|")
}

/// Code spans are kept, if there is no doubt where each one starts and ends.
fn escaped(line: &str) -> String {
    let line = line.replace('\t', " ");
    let pieces: Vec<_> = line.split('`').collect();
    // A bare URL would take in the backtick after it, and leave the span's text as markup.
    let may_open = |before: &[&str]| {
        let last_word = before[0].rsplit(' ').next().unwrap_or_default();
        before.len() == 1 || !last_word.contains(char::is_alphanumeric)
    };
    if pieces.len() % 2 == 0 || line.contains("``") || !pieces.chunks(2).all(may_open) {
        return literal(&line);
    }
    let written = |(index, piece)| {
        if index % 2 == 0 {
            literal(piece)
        } else {
            code(piece)
        }
    };
    pieces.into_iter().enumerate().map(written).collect()
}

fn literal(text: &str) -> String {
    let characters: Vec<_> = printable(text).chars().collect();
    let is_in_word = |index: usize| {
        index > 0
            && [index - 1, index + 1]
                .iter()
                .all(|&at| characters.get(at).is_some_and(|c| c.is_alphanumeric()))
    };
    let mut escaped = String::new();
    for (index, &character) in characters.iter().enumerate() {
        match character {
            '|' => escaped.push_str("&#124;"),
            '_' if is_in_word(index) => escaped.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '#' | '~' | '$' => {
                escaped.extend(['\\', character])
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Keeps a line from starting a list, or from underlining the one before.
fn at_line_start(mut line: String) -> String {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let markers: &[char] = if digits == 0 {
        &['-', '+', '=', ':']
    } else {
        &['.', ')']
    };
    if line[digits..].starts_with(markers) {
        line.insert(digits, '\\');
    }
    line
}
