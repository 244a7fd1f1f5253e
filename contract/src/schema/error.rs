//! What is wrong with a schema.

use std::fmt;

use crate::fault::{write_lines, write_located};

/// One mistake in a schema.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SchemaError {
    /// The JSON Pointer of the offending keyword. In another document, it follows that document's
    /// URI and `#`.
    pub pointer: String,
    /// What is wrong there.
    pub message: String,
}

impl fmt::Display for SchemaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_located(f, &self.pointer, &self.message)
    }
}

/// The mistakes in a schema, up to a cap. They are shown one a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SchemaErrors(pub(super) Vec<SchemaError>);

impl SchemaErrors {
    /// The mistakes: at least one.
    pub fn iter(&self) -> std::slice::Iter<'_, SchemaError> {
        self.0.iter()
    }
}

impl<'a> IntoIterator for &'a SchemaErrors {
    type Item = &'a SchemaError;
    type IntoIter = std::slice::Iter<'a, SchemaError>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for SchemaErrors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_lines(f, &self.0)
    }
}

impl std::error::Error for SchemaErrors {}
