//! What had to be mended in a contract as it was written.

/// A change that was made to a schema while it was loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mend {
    /// What was wrong.
    pub flaw: Flaw,
    /// A JSON Pointer into the contract, or into a schema that was loaded alone.
    pub pointer: String,
    /// What was done there.
    pub message: String,
}

/// Why a schema needed a [`Mend`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flaw {
    /// Its root lacks `"type": "object"`.
    RootType,
    /// It names a dialect other than 2020-12 and draft-07.
    Dialect,
    /// A keyword has a form that those dialects refuse.
    Keyword,
}

impl Mend {
    /// The tool's name, and the rest of the pointer. Both outlast a reordering of the tools.
    #[cfg(any(feature = "lint", feature = "diff"))]
    pub(crate) fn within<'a>(&'a self, contract: &'a crate::model::Contract) -> (&'a str, &'a str) {
        let find = || {
            let (index, rest) = self.pointer.strip_prefix("/tools/")?.split_once('/')?;
            let tool = contract.tools.get(index.parse::<usize>().ok()?)?;
            Some((tool.get("name")?.as_str()?, rest))
        };
        find().unwrap_or(("", &self.pointer))
    }
}
