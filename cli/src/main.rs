//! The `mcpwright` command.

mod client;
mod commands;
mod content;
mod input;
mod missing;
mod outcome;
mod report;
mod scaffold;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use self::outcome::{Failure, Status};

/// Scaffold, generate and inspect MCP servers and their contracts.
#[derive(Parser)]
#[command(name = "mcpwright", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const AFTER_HELP: &str = "\
Examples:
  mcpwright new weather                      Start a server from annotated functions
  mcpwright new weather --from tools.json    Start one from a contract
  mcpwright export -- npx some-server        Print the contract of any server

A FILE may be `-`, for standard input.
Exit status: 0 fine, 1 a finding, 2 could not run.";

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(Status::Fine) => ExitCode::SUCCESS,
        Ok(Status::Finding) => ExitCode::from(1),
        Err(Failure(error)) => {
            terminal::report(error.diagnostics());
            ExitCode::from(2)
        }
    }
}
