//! Doc comments as descriptions: links to Rust items mean nothing to a model.

use std::borrow::Cow;

/// What rustdoc takes before the `@` of a link such as `[fn@run]`.
const DISAMBIGUATORS: &str = "const constant derive enum field fn function macro method mod module \
    prim primitive static struct trait tyalias type typealias union value variant";

/// Replaces each link to a Rust item by its text. Web links and code stay as they are.
pub(crate) fn without_rustdoc_links(docs: &str) -> Cow<'_, str> {
    if !docs.contains('[') {
        return Cow::Borrowed(docs);
    }
    let definitions: Vec<_> = docs.lines().filter_map(definition).collect();
    let mut text = String::with_capacity(docs.len());
    let mut is_fenced = false;
    for line in docs.lines() {
        is_fenced ^= line.trim_start().starts_with("```");
        if is_fenced {
            text.push_str(line);
        } else if definition(line).is_some_and(|(_, target)| is_rust_path(target)) {
            continue;
        } else {
            unlink(line, &definitions, &mut text);
        }
        text.push('\n');
    }
    text.truncate(text.trim_end().len());
    Cow::Owned(text)
}

/// The label and target of a line such as `[label]: target`.
fn definition(line: &str) -> Option<(&str, &str)> {
    let (label, target) = line.trim().strip_prefix('[')?.split_once("]: ")?;
    Some((label, target.trim())).filter(|(_, target)| !target.contains(' '))
}

fn unlink(mut line: &str, definitions: &[(&str, &str)], text: &mut String) {
    while let Some(start) = line.find(['[', '`']) {
        let (before, rest) = line.split_at(start);
        text.push_str(before);
        let is_index = text.ends_with(|c: char| c.is_alphanumeric() || c == '\\');
        let (kept, after) = match rest.strip_prefix('`') {
            Some(code) => rest.split_at(code.find('`').map_or(1, |end| end + 2)),
            None => (link(rest, definitions).filter(|_| !is_index)).unwrap_or(rest.split_at(1)),
        };
        text.push_str(kept);
        line = after;
    }
    text.push_str(line);
}

/// The text of the link to a Rust item that starts `line`, and what follows the link.
fn link<'a>(line: &'a str, definitions: &[(&str, &str)]) -> Option<(&'a str, &'a str)> {
    let (label, rest) = line[1..].split_once(']')?;
    if let Some(rest) = rest.strip_prefix('(') {
        let end = rest.find("())").map(|call| call + 2);
        let end = end.filter(|&end| is_rust_path(&rest[..end]));
        let (target, rest) = rest.split_at(end.or_else(|| rest.find(')'))?);
        return is_rust_path(target).then(|| (label, &rest[1..]));
    }
    let (reference, rest) = match rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some(("", rest)) => (label, rest),
        Some(named) => named,
        None => (label, rest),
    };
    let is_link = match definitions.iter().find(|(name, _)| *name == reference) {
        Some((_, target)) => is_rust_path(target),
        None => is_rust_path(reference) && looks_like_an_item(reference),
    };
    let shown = label.split_once('@').filter(|_| label == reference);
    is_link.then(|| {
        (
            shown.map_or(label, |(kind, name)| unprefixed(label, kind, name)),
            rest,
        )
    })
}

/// Drops a disambiguator such as `fn@`, unless that would leave half of a pair of backticks.
fn unprefixed<'a>(label: &'a str, kind: &str, name: &'a str) -> &'a str {
    match kind.starts_with('`') {
        true => name.strip_suffix('`').unwrap_or(label),
        false => name,
    }
}

fn is_rust_path(target: &str) -> bool {
    let path = target.trim_matches('`');
    let path = match path.split_once('@') {
        Some((kind, path)) if DISAMBIGUATORS.split(' ').any(|known| known == kind) => path,
        _ => path,
    };
    let path = path.split_once('<').map_or(path, |(path, _)| path);
    let path = path.trim_end_matches("()").trim_end_matches('!');
    path.split("::").all(|segment| {
        segment.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && segment.chars().all(|c| c.is_alphanumeric() || c == '_')
    })
}

/// Tells `[Config]` and `` [`run`] `` from `[optional]` and `[BETA]`.
fn looks_like_an_item(name: &str) -> bool {
    let is_camel_case = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    is_camel_case || name.contains(['`', ':', '(', '_', '@'])
}

#[cfg(test)]
mod tests {
    use super::without_rustdoc_links;

    #[test]
    fn links_to_rust_items_become_their_text() {
        for (docs, expected) in [
            ("See [`Unit`].", "See `Unit`."),
            ("See [Unit] and [a::b].", "See Unit and a::b."),
            ("A [`Vec<T>`] or [`run()`]", "A `Vec<T>` or `run()`"),
            ("See [it](crate::Unit) (now).", "See it (now)."),
            ("See [it](run()) now.", "See it now."),
            ("See [it][`Unit`], [fn@run].", "See it, run."),
            ("See [this].\n\n[this]: crate::Unit", "See this."),
        ] {
            assert_eq!(without_rustdoc_links(docs), expected);
        }
    }

    #[test]
    fn other_brackets_stay() {
        for docs in [
            "In [0, 1], as rows[Index] is. [optional] [BETA] [",
            "See [the site](https://example.com/a) and [é](a.md).",
            "See [the feed](https://example.com/@notes), as [user@host].",
            "See [Site].\n\n[Site]: https://example.com",
            "Write `[Unit]` or [a-z] or ` [",
            "```\nlet a = [Unit];\n```",
        ] {
            assert_eq!(without_rustdoc_links(docs), docs);
        }
    }
}
