//! `mcpwright new`

use std::path::PathBuf;

use mcpwright_contract::text::printable;

use crate::outcome::{Outcome, Status};
use crate::scaffold::{self, Folder, Origin};
use crate::{input, terminal};

/// Start a server crate, from a contract or from annotated functions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mcpwright new notes
  mcpwright new weather --from weather.json
  mcpwright export -- npx some-server | mcpwright new port --from -")]
pub struct New {
    /// The folder to make. If it exists, it must be empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Contract files or folders, which together make one contract
    #[arg(long, value_name = "FILE", num_args = 1..)]
    from: Vec<PathBuf>,

    /// The name of the package and its binary, if not the folder's
    #[arg(long)]
    name: Option<String>,

    /// Depend on this checkout of mcpwright, not on where this command came from
    #[arg(long, value_name = "DIR")]
    runtime_path: Option<PathBuf>,
}

impl New {
    pub fn run(self) -> Outcome {
        let folder = Folder::empty(&self.folder)?;
        let name = folder.package_name(self.name)?;
        let origin = self
            .runtime_path
            .as_deref()
            .map_or_else(Origin::of_this_command, Origin::given)?;
        folder.write(&scaffold::files(
            &folder,
            &name,
            &origin,
            &input::open_all(&self.from)?,
        )?)?;
        let start = if self.from.is_empty() {
            "src/main.rs"
        } else {
            "src/handlers.rs"
        };
        let path = self.folder.to_string_lossy();
        terminal::note(format_args!(
            "Created `{name}` in {}. There, run `cargo test`, and edit {start}.",
            printable(&path)
        ));
        Ok(Status::Fine)
    }
}
