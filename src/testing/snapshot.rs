//! Holds a server to the contract that it has published.

use std::error::Error;
use std::path::Path;

use mcpwright_contract::diff;
use mcpwright_contract::model::Contract;

use crate::Server;

/// Asserts that the server's contract has no breaking change against a committed one.
///
/// ```no_run
/// # fn server() -> mcpwright::Server { mcpwright::Server::new("notes", "1.0.0") }
/// mcpwright::testing::assert_compatible(&server(), "contract.json");
/// ```
///
/// # Panics
///
/// With the list of changes, when one is breaking or possibly breaking; and when the file cannot be read.
#[track_caller]
pub fn assert_compatible(server: &Server, snapshot: impl AsRef<Path>) {
    let (path, remedy) = (
        snapshot.as_ref().display(),
        "write it with `cargo run -- --contract`",
    );
    let published = read(snapshot.as_ref())
        .unwrap_or_else(|error| panic!("cannot read the snapshot {path}: {error}; {remedy}"));
    let changes = diff(
        &published,
        &server
            .checked_contract()
            .unwrap_or_else(|error| panic!("the server has mistakes:\n{error}")),
    );
    assert!(
        !changes.is_breaking(),
        "the contract breaks callers of {path}:\n{changes}\nIf that is meant, {remedy}."
    );
}

fn read(path: &Path) -> Result<Contract, Box<dyn Error>> {
    let text = std::fs::read_to_string(path)?;
    Ok(Contract::from_value(serde_json::from_str(
        text.trim_start_matches('\u{feff}'),
    )?)?)
}
