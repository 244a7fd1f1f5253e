//! One module for each command.

mod completions;
mod diff;
mod docs;
mod lint;
mod validate;

use crate::outcome::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    Validate(validate::Validate),
    Lint(lint::Lint),
    Diff(diff::Diff),
    Docs(docs::Docs),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Validate(command) => command.run(),
            Self::Lint(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Docs(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
