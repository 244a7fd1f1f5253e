//! One module for each command.

mod completions;

use crate::outcome::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Completions(command) => command.run(),
        }
    }
}
