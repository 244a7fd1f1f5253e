//! Builds the benchmark's servers, drives them, and writes tables of what they cost.

mod cells;
mod chart;
mod commands;
mod costs;
mod crates;
mod features;
mod issuer;
mod link;
mod load;
mod measure;
mod report;
mod request;
mod scenarios;
mod server;
mod usage;
mod validator;
mod workloads;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{Parser, ValueEnum};

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    // First, while the driver is small: a child's peak memory never reads lower than its parent's.
    /// Each command of the CLI at two sizes
    Commands,
    /// Server CPU for a call in the ten cells, beside tuned rmcp
    Cells,
    /// Every other feature at two sizes, beside rmcp where it has it
    Features,
    /// Bytes to a validated value, beside the jsonschema crate
    Validator,
    /// Build, rebuild, binary, memory and first reply, beside rmcp
    Costs,
}

/// Benchmarks mcpwright. Tables go to standard output, and with the chart to benches/target/results.
#[derive(Parser)]
struct Options {
    /// What to run [default: all]
    parts: Vec<Part>,
    /// Only the rows whose names contain this; may be repeated
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// Leave out a server, such as generated; may be repeated
    #[arg(long, value_parser = ["annotated", "generated", "peer"])]
    without: Vec<String>,
    /// Rounds to take the median of
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Milliseconds for each measurement [default: 700; 150 for features]
    #[arg(long)]
    millis: Option<u64>,
    /// Speak 2025-11-25 in the cells, not 2026-07-28
    #[arg(long)]
    handshake: bool,
    /// Also time tasks in this PostgreSQL database
    #[arg(long, value_name = "URL")]
    postgres: Option<String>,
    /// Catalogs for the validator [default: shared/contracts/real beside the checkout]
    #[arg(long, value_name = "FOLDER")]
    contracts: Option<PathBuf>,
    /// Build without optimization, to try the benchmark itself. The figures then mean nothing
    #[arg(long)]
    debug: bool,
}

impl Options {
    fn selects(&self, row: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|text| row.contains(text))
    }

    fn has_server(&self, name: &str) -> bool {
        !self.without.iter().any(|other| other == name)
    }

    fn rounds(&self) -> usize {
        self.rounds.into()
    }

    fn time(&self, usual_millis: u64) -> Duration {
        Duration::from_millis(self.millis.unwrap_or(usual_millis))
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let options = Options::parse();
    usage::allow_many_sockets();
    let parts = match options.parts.as_slice() {
        [] => Part::value_variants(),
        chosen => chosen,
    };
    for part in parts {
        match part {
            Part::Cells => cells::run(&options).await?,
            Part::Features => features::run(&options).await?,
            Part::Commands => commands::run(&options)?,
            Part::Validator => validator::run(&options)?,
            Part::Costs => costs::run(&options).await?,
        }
    }
    Ok(())
}
