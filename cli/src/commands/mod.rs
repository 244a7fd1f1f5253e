//! One module for each command.

mod call;
mod completions;
mod diff;
mod docs;
mod export;
mod generate;
mod lint;
mod new;
mod prompt;
mod read;
mod validate;

use crate::outcome::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    New(new::New),
    Generate(generate::Generate),
    Validate(validate::Validate),
    Export(export::Export),
    Call(call::Call),
    Read(read::Read),
    Prompt(prompt::Prompt),
    Lint(lint::Lint),
    Diff(diff::Diff),
    Docs(docs::Docs),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::New(command) => command.run(),
            Self::Generate(command) => command.run(),
            Self::Validate(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Call(command) => command.run(),
            Self::Read(command) => command.run(),
            Self::Prompt(command) => command.run(),
            Self::Lint(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Docs(command) => command.run(),
            Self::Completions(command) => command.run(),
        }
    }
}
