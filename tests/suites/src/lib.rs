//! What the suites on public data have in common.

pub mod schema_suite;

use std::path::{Path, PathBuf};

/// A path in the shared folder: `MCPWRIGHT_SHARED`, or `shared` beside the checkout.
///
/// # Panics
///
/// When the path is missing, so that a suite cannot pass without its input.
pub fn shared(path: &str) -> PathBuf {
    let beside_checkout = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    let folder = std::env::var_os("MCPWRIGHT_SHARED").map_or_else(beside_checkout, PathBuf::from);
    let path = folder.join(path);
    assert!(path.exists(), "this suite needs {}", path.display());
    path
}
