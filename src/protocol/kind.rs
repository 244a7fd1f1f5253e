//! The three things that a server offers.

use serde::{Deserialize, Serialize};

/// What a route serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A tool, known by its name.
    Tool,
    /// A prompt, known by its name.
    Prompt,
    /// A resource or a resource template, known by its URI or template.
    Resource,
}

impl Kind {
    pub(crate) const ALL: [Self; 3] = [Self::Tool, Self::Prompt, Self::Resource];

    pub(crate) fn noun(self) -> &'static str {
        ["tool", "prompt", "resource"][self as usize]
    }

    /// The name of its capability, and the start of its methods' names.
    pub(crate) fn plural(self) -> &'static str {
        ["tools", "prompts", "resources"][self as usize]
    }
}
