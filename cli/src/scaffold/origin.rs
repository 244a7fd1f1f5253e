//! Where a new crate takes mcpwright from: the place that this command came from.

use std::path::{Path, PathBuf};

use reqwest::Url;
use serde_json::Value;

use crate::outcome::Failure;

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Debug, PartialEq)]
pub enum Origin {
    Checkout(PathBuf),
    Git {
        url: String,
        revision: String,
    },
    /// With the index of any registry but the default one.
    Registry(Option<String>),
}

impl Origin {
    pub fn given(path: &Path) -> Result<Self, Failure> {
        let refusal = || Failure::new(format!("{} is not a checkout of mcpwright", path.display()));
        Self::checkout(path).ok_or_else(refusal)
    }

    pub fn of_this_command() -> Result<Self, Failure> {
        let origin = match installed_source() {
            Some(source) => Self::from_source(&source),
            None => Path::new(env!("CARGO_MANIFEST_DIR"))
                .parent()
                .and_then(Self::checkout),
        };
        let advice = "pass `--runtime-path DIR`, where DIR is a checkout of mcpwright";
        origin.ok_or_else(|| {
            Failure::new(format!(
                "cannot tell where this command was installed from; {advice}"
            ))
        })
    }

    fn checkout(path: &Path) -> Option<Self> {
        let codegen = std::fs::read_to_string(path.join("codegen/Cargo.toml")).ok()?;
        dunce::canonicalize(path)
            .ok()
            .filter(|_| codegen.contains("\"mcpwright-codegen\""))
            .map(Self::Checkout)
    }

    /// Reads one of cargo's source ids.
    fn from_source(source: &str) -> Option<Self> {
        match source.split_once('+')? {
            ("path", url) => Self::checkout(Url::parse(url).ok()?.to_file_path().ok()?.parent()?),
            ("git", url) => {
                let (url, revision) = url.rsplit_once('#')?;
                Some(Self::Git {
                    url: url.split('?').next()?.to_owned(),
                    revision: revision.to_owned(),
                })
            }
            ("registry", url) if url.ends_with("/rust-lang/crates.io-index") => {
                Some(Self::Registry(None))
            }
            ("registry", url) => Some(Self::Registry(Some(url.to_owned()))),
            ("sparse", _) => Some(Self::Registry(Some(source.to_owned()))),
            _ => None,
        }
    }

    /// The TOML value of a dependency on the package in `folder` of the workspace.
    pub fn dependency(&self, folder: &str, features: &[&str]) -> String {
        let version = format!("={VERSION}");
        let mut table = toml_edit::InlineTable::from_iter(match self {
            Self::Checkout(root) if folder.is_empty() => vec![("path", root.display().to_string())],
            Self::Checkout(root) => vec![("path", root.join(folder).display().to_string())],
            Self::Git { url, revision } => vec![("git", url.clone()), ("rev", revision.clone())],
            Self::Registry(None) => vec![("version", version)],
            Self::Registry(Some(index)) => {
                vec![("version", version), ("registry-index", index.clone())]
            }
        });
        if !features.is_empty() {
            table.insert("features", features.iter().copied().collect());
        }
        table.to_string()
    }
}

/// `cargo install` records each package's source in the folder above `bin`.
fn installed_source() -> Option<String> {
    let program = std::env::current_exe().ok()?.canonicalize().ok()?;
    let record: Value = serde_json::from_slice(
        &std::fs::read(program.parent()?.parent()?.join(".crates2.json")).ok()?,
    )
    .ok()?;
    let prefix = format!("{} {VERSION} (", env!("CARGO_PKG_NAME"));
    let mut packages = record["installs"].as_object()?.keys();
    packages
        .find_map(|package| package.strip_prefix(&prefix)?.strip_suffix(')'))
        .map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dependency(source: &str) -> Option<String> {
        Origin::from_source(source).map(|origin| origin.dependency("", &[]))
    }

    #[test]
    fn a_git_install_pins_its_revision() {
        let written = dependency("git+https://example.com/m.git?branch=main#abc").unwrap();
        assert_eq!(
            written,
            r#"{ git = "https://example.com/m.git", rev = "abc" }"#
        );
    }

    #[test]
    fn the_default_registry_pins_this_version() {
        let written = dependency("registry+https://example.com/rust-lang/crates.io-index").unwrap();
        assert_eq!(written, format!(r#"{{ version = "={VERSION}" }}"#));
    }

    #[test]
    fn another_registry_is_named_by_its_index() {
        let written = dependency("sparse+https://example.com/index/").unwrap();
        assert!(
            written.ends_with(r#"registry-index = "sparse+https://example.com/index/" }"#),
            "{written}"
        );
    }

    #[test]
    fn a_checkout_that_is_gone_is_no_origin() {
        assert_eq!(dependency("path+file:///nowhere/cli"), None);
    }
}
