//! The whole grammar of RFC 6570. A template that a server routes on must meet stricter rules.

pub(super) fn is_uri_template(text: &str) -> bool {
    let escapes_are_whole = text.split('%').skip(1).all(|escape| {
        escape
            .get(..2)
            .is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
    });
    let mut pieces = text.split('{');
    escapes_are_whole
        && pieces.next().is_some_and(is_literal)
        && pieces.all(|piece| {
            piece
                .split_once('}')
                .is_some_and(|(inside, after)| is_expression(inside) && is_literal(after))
        })
}

fn is_literal(text: &str) -> bool {
    !text.contains(|c: char| c.is_control() || " \"<>\\^`|}".contains(c))
}

fn is_expression(inside: &str) -> bool {
    let variables = inside
        .strip_prefix(|c| "+#./;?&=,!@|".contains(c))
        .unwrap_or(inside);
    variables
        .split(',')
        .all(|variable| match variable.split_once(':') {
            Some((name, length)) => {
                is_name(name)
                    && !length.starts_with(['0', '+'])
                    && matches!(length.parse(), Ok(1..=9999u16))
            }
            None => is_name(variable.strip_suffix('*').unwrap_or(variable)),
        })
}

fn is_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'%');
    name.split('.')
        .all(|part| !part.is_empty() && part.bytes().all(is_allowed))
}
