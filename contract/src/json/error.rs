//! The parser's errors, in words.

use std::fmt;

use simd_json::ErrorType;

/// Why a text is not JSON that can be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError(String);

impl ParseError {
    #[cold]
    pub(super) fn new(error: &simd_json::Error, max_depth: usize) -> Self {
        let cause = match error.error() {
            ErrorType::DepthLimitExceeded => {
                return Self(format!("JSON nested more than {max_depth} deep"));
            }
            ErrorType::InputTooLarge => "the text is 4 GiB or longer",
            ErrorType::InvalidUtf8 => "the text is not valid UTF-8",
            ErrorType::Eof | ErrorType::NoStructure => "the text ends too soon",
            ErrorType::UnterminatedString => "a string is not closed",
            ErrorType::TrailingData => "more text follows the value",
            ErrorType::InvalidNumber | ErrorType::InvalidExponent | ErrorType::Overflow => {
                "a number is malformed or out of range"
            }
            ErrorType::InvalidEscape
            | ErrorType::InvalidUnicodeEscape
            | ErrorType::InvalidUnicodeCodepoint => "a string has a bad escape",
            ErrorType::ExpectedObjectColon => "expected `:`",
            ErrorType::ExpectedObjectKey | ErrorType::KeyMustBeAString => "expected a quoted key",
            ErrorType::ExpectedObjectContent => "expected a member, `,` or `}`",
            ErrorType::ExpectedArrayContent => "expected `,` or `]`",
            ErrorType::ExpectedTrue | ErrorType::ExpectedFalse | ErrorType::ExpectedNull => {
                "expected a value"
            }
            _ => "a character is out of place, or something is not closed",
        };
        Self(match error.index() {
            0 => format!("invalid JSON: {cause}"),
            index => format!("invalid JSON near byte {index}: {cause}"),
        })
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for ParseError {}
