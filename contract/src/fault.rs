//! What is wrong with a value.

use std::fmt;

use crate::text;

/// A longer pointer is cut when it is shown, as it may hold a huge key.
const LONGEST_POINTER: usize = 300;

/// One thing that is wrong with a value, and where.
// Boxed, so that a `Result` on the path of every call stays small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<Located>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Located {
    pointer: String,
    message: String,
}

impl Fault {
    /// A fault at a JSON Pointer. The empty pointer is the whole value.
    pub fn new(pointer: impl Into<String>, message: impl Into<String>) -> Self {
        Self(Box::new(Located {
            pointer: pointer.into(),
            message: message.into(),
        }))
    }

    /// The JSON Pointer of the offending value, or of where a missing one belongs.
    pub fn pointer(&self) -> &str {
        &self.0.pointer
    }

    /// What was expected, and what came.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The same fault, seen from the object or array that holds its value at `key`.
    #[cold]
    #[must_use]
    pub fn under(mut self, key: &str) -> Self {
        self.0.pointer = format!("/{}{}", text::pointer_segment(key), self.0.pointer);
        self
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_located(f, self.pointer(), self.message())
    }
}

pub(crate) fn write_located(
    f: &mut fmt::Formatter<'_>,
    pointer: &str,
    message: &str,
) -> fmt::Result {
    if !pointer.is_empty() {
        write!(
            f,
            "{}: ",
            text::printable(&text::cut(pointer, LONGEST_POINTER))
        )?;
    }
    f.write_str(&text::printable(message))
}

impl std::error::Error for Fault {}

/// The faults of a value, up to a cap. They are shown one a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Faults {
    pub(crate) listed: Vec<Fault>,
    pub(crate) has_more: bool,
}

impl Faults {
    /// The faults: at least one.
    pub fn iter(&self) -> std::slice::Iter<'_, Fault> {
        self.listed.iter()
    }

    /// Whether the value has more faults than these.
    pub fn has_more(&self) -> bool {
        self.has_more
    }
}

impl From<Fault> for Faults {
    fn from(fault: Fault) -> Self {
        Self {
            listed: vec![fault],
            has_more: false,
        }
    }
}

impl<'a> IntoIterator for &'a Faults {
    type Item = &'a Fault;
    type IntoIter = std::slice::Iter<'a, Fault>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_lines(f, &self.listed)?;
        if self.has_more {
            f.write_str("\nand more faults, not shown")?;
        }
        Ok(())
    }
}

pub(crate) fn write_lines(f: &mut fmt::Formatter<'_>, lines: &[impl fmt::Display]) -> fmt::Result {
    for (index, line) in lines.iter().enumerate() {
        write!(f, "{}{line}", if index == 0 { "" } else { "\n" })?;
    }
    Ok(())
}

impl std::error::Error for Faults {}
