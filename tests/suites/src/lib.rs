//! What the suites on public data have in common.

pub mod catalogs;
pub mod schema_suite;

use std::path::{Path, PathBuf};

/// A path in the shared folder: `MCPWRIGHT_SHARED`, or `shared` beside the checkout.
///
/// # Panics
///
/// When the path is missing, so that a suite cannot pass without its input.
pub fn shared(path: &str) -> PathBuf {
    let path = shared_folder().join(path);
    assert!(path.exists(), "this suite needs {}", path.display());
    path
}

/// The shared folder, which may be missing.
pub fn shared_folder() -> PathBuf {
    let beside_checkout = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    std::env::var_os("MCPWRIGHT_SHARED").map_or_else(beside_checkout, PathBuf::from)
}
