//! Runs the validator's benchmark, which is a program of its own so that the driver stays small.

use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::report::{Table, median};
use crate::{Options, crates};

pub fn run(options: &Options) -> Result<()> {
    let folder = (options.contracts.clone())
        .unwrap_or_else(|| crates::benches().join("../../shared/contracts/real"));
    let mut command = Command::new(crates::build("validator", options)?);
    let output = command
        .arg(folder)
        .arg(options.rounds().to_string())
        .stderr(Stdio::inherit())
        .output()?;
    let mut report: Value =
        serde_json::from_slice(&output.stdout).context("the validator's benchmark failed")?;
    let rounds: Vec<[f64; 3]> = serde_json::from_value(report["rounds"].take())?;
    let caption = format!(
        "From bytes to a validated typed value: {} generated instances, of {} bytes on average, of {} of {} input schemas.",
        report["instances"], report["meanBytes"], report["used"], report["schemas"]
    );
    let mut table = Table::new(&caption, &["Path", "ns for an instance", "× our time"]);
    for (path, name) in [
        "mcpwright",
        "jsonschema on a `Value`",
        "jsonschema on JSON text",
    ]
    .into_iter()
    .enumerate()
    {
        let (times, ratios) = (
            rounds.iter().map(|round| round[path]),
            rounds.iter().map(|round| round[path] / round[0]),
        );
        table.row(name, [median(times), median(ratios)]);
    }
    table.save("validator")
}
