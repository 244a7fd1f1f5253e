//! Hosts and mailboxes. International names are checked for their shape, not against the IDNA tables.

use std::net::{Ipv4Addr, Ipv6Addr};

pub(super) fn is_ipv4(text: &str) -> bool {
    text.parse::<Ipv4Addr>().is_ok()
}

pub(super) fn is_ipv6(text: &str) -> bool {
    text.parse::<Ipv6Addr>().is_ok()
}

pub(super) fn is_hostname(text: &str) -> bool {
    text.chars().count() <= 253 && text.split(['.', '。', '．', '｡']).all(is_label)
}

fn is_label(label: &str) -> bool {
    let is_allowed = |c: char| match c {
        '-' => true,
        _ if c.is_ascii() => c.is_ascii_alphanumeric(),
        _ => !c.is_whitespace() && !c.is_control(),
    };
    (1..=63).contains(&label.chars().count())
        && !label.starts_with('-')
        && !label.ends_with('-')
        && label.chars().all(is_allowed)
}

/// A mailbox of RFC 5321, with the non-ASCII characters of RFC 6531.
pub(super) fn is_email(text: &str) -> bool {
    let Some((local, domain)) = text.rsplit_once('@') else {
        return false;
    };
    let is_local = match between(local, '"', '"') {
        Some(quoted) => is_quoted(quoted),
        None => local.split('.').all(is_atom),
    };
    is_local
        && match between(domain, '[', ']') {
            Some(address) => address
                .strip_prefix("IPv6:")
                .map_or(is_ipv4(address), is_ipv6),
            None => is_hostname(domain),
        }
}

fn between(text: &str, open: char, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

fn is_atom(atom: &str) -> bool {
    let is_allowed = |byte: u8| {
        byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"!#$%&'*+-/=?^_`{|}~".contains(&byte)
    };
    !atom.is_empty() && atom.bytes().all(is_allowed)
}

fn is_quoted(text: &str) -> bool {
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        let is_allowed = match byte {
            b'\\' => matches!(bytes.next(), Some(b' '..=b'~')),
            b'"' => false,
            _ => !byte.is_ascii_control(),
        };
        if !is_allowed {
            return false;
        }
    }
    true
}
