//! `mcpwright docs`

use std::path::PathBuf;

use mcpwright_contract::reference;

use crate::outcome::{Outcome, Status};
use crate::{input, terminal};

/// Write a Markdown reference for a contract, to standard output
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mcpwright docs contract.json > REFERENCE.md
  mcpwright export -- npx some-server | mcpwright docs -")]
pub struct Docs {
    /// The contract
    file: PathBuf,
}

impl Docs {
    pub fn run(self) -> Outcome {
        let contract = input::contract(&self.file)?;
        terminal::print(reference::markdown(&contract.value).trim_end())?;
        Ok(Status::Fine)
    }
}
