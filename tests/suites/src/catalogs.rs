//! The tool catalogs of real servers.

use std::path::PathBuf;

use mcpwright_contract::model::Contract;
use serde_json::Value;

use super::{entries, read, shared};

/// The name and the path of each catalog's file.
pub fn files() -> Vec<(String, PathBuf)> {
    let mut files = entries(&shared("contracts/real"));
    files.retain(|(name, _)| name.ends_with(".json"));
    assert!(!files.is_empty(), "there are no catalogs");
    files
}

/// Each catalog as its server lists it, with the name of its file.
pub fn contracts() -> Vec<(String, Contract)> {
    let contract =
        |(name, path): (_, PathBuf)| (name, Contract::from_value(read(&path)).expect("a contract"));
    files().into_iter().map(contract).collect()
}

/// Every input and output schema, with a label that says whose it is.
pub fn schemas() -> Vec<(String, Value)> {
    let mut schemas = Vec::new();
    for (file, contract) in contracts() {
        for mut tool in contract.tools {
            for key in ["inputSchema", "outputSchema"] {
                let schema = tool.remove(key).filter(|schema| !schema.is_null());
                schemas.extend(
                    schema.map(|schema| (format!("{file} {} {key}", tool["name"]), schema)),
                );
            }
        }
    }
    schemas
}
