//! The files that `mcpwright new` writes, as Jinja templates.
//!
//! Each is stored under a name that ends in `.tmpl`, since `cargo package` would leave out a folder
//! that holds a `Cargo.toml`.

/// One file of a new crate.
#[derive(Clone, Copy, Debug)]
pub struct Template {
    /// Where it goes, from the crate's root.
    pub path: &'static str,
    /// The template.
    pub text: &'static str,
}

macro_rules! templates {
    ($($path:literal from $stored:literal),* $(,)?) => {
        &[$(Template { path: $path, text: include_str!(concat!("../", $stored, ".tmpl")) }),*]
    };
}

/// What every new crate has.
pub const COMMON: &[Template] = templates![
    ".gitignore" from "common/gitignore",
    "Cargo.toml" from "common/Cargo.toml",
    "README.md" from "common/README.md",
];

/// A server of annotated functions.
pub const ANNOTATED: &[Template] = templates![
    "src/main.rs" from "annotated/main.rs",
    "src/tests.rs" from "annotated/tests.rs",
];

/// A server of a contract file.
pub const FROM_CONTRACT: &[Template] = templates![
    "build.rs" from "contract/build.rs",
    "src/handlers.rs" from "contract/handlers.rs",
    "src/main.rs" from "contract/main.rs",
    "src/tests.rs" from "contract/tests.rs",
];
