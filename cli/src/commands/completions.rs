//! `mcpwright completions`

use clap::CommandFactory;
use clap_complete::Shell;

use crate::outcome::{Outcome, Status};
use crate::{Cli, terminal};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(mcpwright completions bash)
  mcpwright completions fish > ~/.config/fish/completions/mcpwright.fish")]
pub struct Completions {
    /// The shell to complete in
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "mcpwright", &mut script);
        terminal::print(String::from_utf8_lossy(&script).trim_end())?;
        Ok(Status::Fine)
    }
}
