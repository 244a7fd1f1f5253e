//! The tool catalogs of real servers.

use mcpwright_contract::model::Contract;
use serde_json::Value;

use super::schema_suite::{entries, read};
use super::shared;

/// Each catalog as its server lists it, with the name of its file.
pub fn contracts() -> Vec<(String, Contract)> {
    let files = entries(&shared("contracts/real"))
        .into_iter()
        .filter(|(name, _)| name.ends_with(".json"));
    let contracts: Vec<_> = files
        .map(|(name, path)| (name, Contract::from_value(read(&path)).expect("a contract")))
        .collect();
    assert!(!contracts.is_empty(), "there are no catalogs");
    contracts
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
