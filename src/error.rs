//! Why a server cannot be built or cannot go on.

use std::fmt::{self, Debug, Display};

/// Why a server cannot be built or cannot go on.
#[non_exhaustive]
pub enum Error {
    /// Every mistake in its routes and settings.
    Mistakes(Vec<String>),
    /// Its store cannot be opened.
    Store(String),
    /// Its transport failed.
    Io(std::io::Error),
}

impl Error {
    pub(crate) fn unless_empty(mistakes: Vec<String>) -> Result<(), Self> {
        if mistakes.is_empty() {
            Ok(())
        } else {
            Err(Self::Mistakes(mistakes))
        }
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mistakes(mistakes) => formatter.write_str(&mistakes.join("\n")),
            Self::Store(cause) => write!(formatter, "cannot open the store: {cause}"),
            Self::Io(error) => Display::fmt(error, formatter),
        }
    }
}

/// As [`Display`], so that returning it from `main` prints the message.
impl Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error)
    }
}
