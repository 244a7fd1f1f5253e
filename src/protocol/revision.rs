//! The revisions of MCP, and what each one can do.

use serde::{Deserialize, Serialize};

/// A revision of the Model Context Protocol. Later ones compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
#[non_exhaustive]
pub enum Revision {
    /// 2024-11-05.
    V2024_11_05,
    /// 2025-03-26: tool hints, audio and batches.
    V2025_03_26,
    /// 2025-06-18: structured output and elicitation.
    V2025_06_18,
    /// 2025-11-25: tasks and icons. The last with a handshake.
    V2025_11_25,
    /// 2026-07-28: stateless.
    V2026_07_28,
}

impl Revision {
    /// Every revision that is served, newest first.
    pub const ALL: [Self; 5] = [
        Self::V2026_07_28,
        Self::V2025_11_25,
        Self::V2025_06_18,
        Self::V2025_03_26,
        Self::V2024_11_05,
    ];
    /// The newest revision.
    pub const LATEST: Self = Self::V2026_07_28;

    /// The date that names it on the wire.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::V2024_11_05 => "2024-11-05",
            Self::V2025_03_26 => "2025-03-26",
            Self::V2025_06_18 => "2025-06-18",
            Self::V2025_11_25 => "2025-11-25",
            Self::V2026_07_28 => "2026-07-28",
        }
    }

    /// Whether each request stands alone, with no `initialize` before it.
    pub fn is_stateless(self) -> bool {
        self >= Self::V2026_07_28
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|revision| revision.as_str() == text)
    }

    /// What `initialize` settles on: the client's choice, or else the newest with a handshake.
    pub(crate) fn negotiate(requested: &str) -> Self {
        Self::parse(requested)
            .filter(|revision| !revision.is_stateless())
            .unwrap_or(Self::V2025_11_25)
    }

    pub(crate) fn has_batches(self) -> bool {
        self == Self::V2025_03_26
    }

    pub(crate) fn has_tasks(self) -> bool {
        self >= Self::V2025_11_25
    }

    /// Whether `includeContext` needs a capability of its own.
    pub(crate) fn has_sampling_context(self) -> bool {
        self >= Self::V2025_11_25
    }

    pub(crate) fn has_progress_messages(self) -> bool {
        self >= Self::V2025_03_26
    }

    /// Whether a result may carry `structuredContent`, given whether that is an object.
    pub(crate) fn takes_structured(self, is_object: bool) -> bool {
        self >= if is_object {
            Self::V2025_06_18
        } else {
            Self::V2026_07_28
        }
    }

    pub(crate) fn resource_not_found_code(self) -> i64 {
        if self.is_stateless() { -32602 } else { -32002 }
    }
}

impl std::fmt::Display for Revision {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl From<Revision> for &str {
    fn from(revision: Revision) -> Self {
        revision.as_str()
    }
}

impl TryFrom<String> for Revision {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text).ok_or_else(|| format!("{text:?} is not a revision of MCP"))
    }
}
