//! What the suites on public data have in common.

pub mod catalogs;
pub mod schema_suite;

use std::path::{Path, PathBuf};

use serde_json::Value;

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

/// The names and paths in a folder, sorted.
pub fn entries(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = folder
        .read_dir()
        .expect("a folder")
        .map(|entry| entry.expect("an entry"));
    let mut entries: Vec<_> = entries
        .map(|entry| (entry.file_name().display().to_string(), entry.path()))
        .collect();
    entries.sort();
    entries
}

/// A JSON file.
pub fn read(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).expect("a file")).expect("JSON")
}
