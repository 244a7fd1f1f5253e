//! Roots: the folders that the user is working in.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::{FromAnswer, Manner, Posed};
use crate::{Context, path};

/// Asks the client for its roots. It is asked on every call, so they are never stale.
///
/// MCP 2026-07-28 deprecates roots in favour of passing paths as arguments; they still work there.
#[derive(Clone, Copy, Debug)]
pub struct ListRoots;

/// The client's roots. Any that is not a local `file://` URI is left out.
///
/// A root is a hint of scope, and no authorization: a client can name any folder, `/` included.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Roots(Vec<Root>);

/// One of the client's roots.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Root {
    /// Its path, decoded from its URI.
    pub path: PathBuf,
    /// A name for people.
    pub name: Option<String>,
}

impl Roots {
    /// The real path of `target`, a path or a `file://` URI, if it lies within a root.
    ///
    /// `..`, percent-encoding in a URI and symbolic links are resolved first, and the path need not exist.
    /// A relative path starts from the first root. Use the path that is returned, not the one that was given.
    pub fn resolve(&self, target: impl AsRef<Path>) -> Option<PathBuf> {
        let target = target.as_ref();
        let target = match target.to_str().filter(|text| path::is_file_uri(text)) {
            Some(uri) => path::from_file_uri(uri)?,
            None => self.0.first()?.path.join(target),
        };
        let real = path::normalize(&target).ok()?;
        self.0
            .iter()
            .any(|root| path::normalize(&root.path).is_ok_and(|root| path::is_within(&real, &root)))
            .then_some(real)
    }
}

impl std::ops::Deref for Roots {
    type Target = [Root];

    fn deref(&self) -> &[Root] {
        &self.0
    }
}

/// Unnamed roots, for calling a handler from a test.
impl<P: Into<PathBuf>> FromIterator<P> for Roots {
    fn from_iter<I: IntoIterator<Item = P>>(paths: I) -> Self {
        Self(
            paths
                .into_iter()
                .map(|path| Root {
                    path: path.into(),
                    name: None,
                })
                .collect(),
        )
    }
}

impl FromAnswer for Roots {
    type Question = ListRoots;

    const MANNER: Manner = Manner::Roots;

    fn pose(_: ListRoots) -> Result<Posed<Self>, String> {
        Ok(Posed::Ask(Map::new()))
    }

    fn read(_: &Map<String, Value>, result: &Value, _: &Context) -> Option<Self> {
        let roots = result["roots"]
            .as_array()
            .filter(|roots| roots.iter().all(|root| root["uri"].is_string()))?;
        let local = |root: &Value| {
            Some(Root {
                path: path::from_file_uri(root["uri"].as_str()?)?,
                name: root["name"].as_str().map(str::to_owned),
            })
        };
        Some(Self(roots.iter().filter_map(local).collect()))
    }
}
