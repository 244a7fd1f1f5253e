//! Descriptions as doc comments. None can become a doctest, a link, HTML or a lint.

use proc_macro2::TokenStream;
use quote::quote;

use crate::text::printable_lines;

const FENCES: [&str; 2] = ["```", "~~~"];

pub fn doc(text: Option<&str>) -> TokenStream {
    let lines = lines(text.unwrap_or_default())
        .into_iter()
        .map(|line| format!(" {line}").trim_end().to_owned());
    quote!(#(#[doc = #lines])*)
}

fn lines(text: &str) -> Vec<String> {
    let text = printable_lines(
        &text
            .replace("\r\n", "\n")
            .replace(['\r', '\u{2028}', '\u{2029}'], "\n")
            .replace('\t', "    "),
    );
    let mut lines: Vec<String> = Vec::new();
    let (mut in_block, mut in_list) = (false, false);
    for line in text.trim().lines() {
        let words = line.split_whitespace().collect::<Vec<_>>().join(" ");
        if FENCES.iter().any(|fence| {
            words.starts_with(fence) && !words[3..].trim_start_matches(['`', '~']).contains('`')
        }) {
            separate(&mut lines, !in_block);
            lines.push(if in_block { "```" } else { "```text" }.to_owned());
            (in_block, in_list) = (!in_block, false);
        } else if in_block {
            lines.push(line.replace("```", "` ` `"));
        } else {
            let is_item = is_list_item(&words);
            separate(&mut lines, words.is_empty() || is_item != in_list);
            in_list = is_item;
            lines.extend((!words.is_empty()).then(|| escape(&words)));
        }
    }
    lines.extend(in_block.then(|| "```".to_owned()));
    lines
}

fn separate(lines: &mut Vec<String>, is_needed: bool) {
    if is_needed && lines.last().is_some_and(|last| !last.is_empty()) {
        lines.push(String::new());
    }
}

fn is_list_item(line: &str) -> bool {
    let marker = line.split(' ').next().unwrap_or_default();
    let number = marker
        .strip_suffix(['.', ')'])
        .filter(|number| !number.is_empty());
    matches!(marker, "-" | "*" | "+")
        || number.is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Simple code spans stay; elsewhere, what Markdown would act on is escaped.
fn escape(line: &str) -> String {
    let keeps_spans = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    let mut escaped = String::with_capacity(line.len());
    let (mut in_span, mut at_start) = (false, true);
    for character in line.chars() {
        in_span ^= keeps_spans && character == '`';
        let is_special = match character {
            '`' => !keeps_spans,
            '[' | ']' | '<' | '\\' | '~' => true,
            '>' | '#' | '=' => at_start,
            _ => false,
        };
        if is_special && !in_span {
            escaped.push('\\');
        }
        at_start &= character.is_ascii_digit() || " -*+.)".contains(character);
        escaped.push(character);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::lines;

    #[test]
    fn code_becomes_text() {
        assert_eq!(
            lines("Run:\n```rust\n  boom()\n"),
            ["Run:", "", "```text", "  boom()", "```"]
        );
        assert_eq!(lines("Run:\n\n    boom()"), ["Run:", "", "boom()"]);
        assert_eq!(lines("- ```\n> ~~~"), [r"- \`\`\`", "", r"\> \~\~\~"]);
    }

    #[test]
    fn markup_is_escaped_outside_code_spans() {
        assert_eq!(lines("[a] <b> `[c]`"), [r"\[a\] \<b> `[c]`"]);
        assert_eq!(lines("a\u{202e}\r\nb"), [r"a\\u{202e}", "b"]);
    }
}
