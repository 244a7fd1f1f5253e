//! Other people's text, made safe for a terminal or a source file.

use mcpwright_contract::text::printable;

/// Text from a contract or a server, safe for a terminal, with its lines and its tabs.
pub fn printable_lines(text: &str) -> String {
    let line = |line: &str| {
        line.split('\t')
            .map(printable)
            .collect::<Vec<_>>()
            .join("\t")
    };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// The same JSON, with an escape for each control or invisible character in its strings.
pub fn visible_json(json: &str) -> String {
    let mut visible = String::with_capacity(json.len());
    for character in json.chars() {
        if character.is_ascii_graphic() || character == '\n' || character.escape_debug().len() == 1
        {
            visible.push(character);
        } else {
            visible.extend(
                character
                    .encode_utf16(&mut [0; 2])
                    .iter()
                    .map(|unit| format!("\\u{unit:04x}")),
            );
        }
    }
    visible
}

/// A name from the contract, for a sentence of ours.
pub fn quoted(name: &str) -> String {
    format!("`{}`", name.replace(['`', '\n', '\r'], " "))
}
