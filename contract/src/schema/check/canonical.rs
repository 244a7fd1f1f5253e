//! Equality of values, in which the order of members and the spelling of numbers do not count.

use std::fmt::Write;

use crate::json::{Json, Shape};

/// JSON text that is the same for equal values.
pub(crate) fn canonical_text(value: Json<'_>) -> String {
    let mut text = String::new();
    write_canonical(value, &mut text);
    text
}

fn write_canonical(value: Json<'_>, text: &mut String) {
    let close = |text: &mut String, bracket| {
        if text.ends_with(',') {
            text.pop();
        }
        text.push(bracket);
    };
    match value.shape() {
        Shape::Array(_) => {
            text.push('[');
            for item in value.items() {
                write_canonical(item, text);
                text.push(',');
            }
            close(text, ']');
        }
        Shape::Object(_) => {
            let mut members: Vec<_> = value.keys().zip(value.members()).collect();
            members.sort_unstable_by_key(|(_, (name, _))| *name);
            text.push('{');
            for (key, (_, member)) in members {
                write_canonical(key, text);
                text.push(':');
                write_canonical(member, text);
                text.push(',');
            }
            close(text, '}');
        }
        Shape::Number(number) => write!(text, "{number}").expect("a string takes any text"),
        _ => write!(text, "{value:?}").expect("a string takes any text"),
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identity<'a> {
    Integer(i128),
    String(&'a str),
    Other(String),
}

/// The indexes of two equal items, if `value` is an array that has any.
#[inline(never)]
pub(crate) fn equal_items(value: Json<'_>) -> Option<(usize, usize)> {
    value.items().nth(1)?;
    let identities = value.items().map(|item| {
        (item.as_str().map(Identity::String))
            .or_else(|| item.as_number()?.whole().map(Identity::Integer))
            .unwrap_or_else(|| Identity::Other(canonical_text(item)))
    });
    let mut sorted: Vec<_> = identities.zip(0..).collect();
    sorted.sort_unstable();
    let pair = sorted.windows(2).find(|pair| pair[0].0 == pair[1].0)?;
    Some((pair[0].1, pair[1].1))
}
