//! JSON Pointers.

use mcpwright_contract::text::pointer_segment;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const UNSAFE_IN_FRAGMENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'$')
    .remove(b'_')
    .remove(b'-')
    .remove(b'.')
    .remove(b'~');

/// The pointer to a member or an item.
pub fn child(parent: &str, segment: impl ToString) -> String {
    format!("{parent}/{}", pointer_segment(&segment.to_string()))
}

pub fn segments(pointer: &str) -> impl Iterator<Item = String> {
    pointer
        .split('/')
        .skip(1)
        .map(|segment| segment.replace("~1", "/").replace("~0", "~"))
}

/// The pointer itself, then each one around it, up to the root.
pub fn ancestors(pointer: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(pointer), |pointer| Some(pointer.rsplit_once('/')?.0))
}

/// The `$ref` that points there.
pub fn reference(pointer: &str) -> String {
    format!("#{}", utf8_percent_encode(pointer, UNSAFE_IN_FRAGMENT))
}

/// A reference's address and its fragment, both decoded.
pub fn split_reference(reference: &str) -> (String, String) {
    let (address, fragment) = reference.split_once('#').unwrap_or((reference, ""));
    let decode = |text| {
        percent_encoding::percent_decode_str(text)
            .decode_utf8_lossy()
            .into_owned()
    };
    (decode(address), decode(fragment))
}
