//! `mcpwright export`

use mcpwright_contract::model::List;

use crate::client::Target;
use crate::outcome::{Outcome, Status};
use crate::terminal;

/// Print the contract of a live server
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mcpwright export > contract.json
  mcpwright export https://example.com/mcp -H \"Authorization: Bearer $TOKEN\"
  mcpwright export -- npx -y @modelcontextprotocol/server-memory | mcpwright new port --from -")]
pub struct Export {
    /// Sort each list, for a server whose order changes between runs
    #[arg(long)]
    sort: bool,

    #[command(flatten)]
    target: Target,
}

impl Export {
    pub fn run(self) -> Outcome {
        let mut contract = self
            .target
            .run(false, async |session| session.contract().await)?;
        for list in List::ALL.into_iter().filter(|_| self.sort) {
            contract
                .list_mut(list)
                .sort_by_cached_key(|entry| entry.get(list.identity()).map(ToString::to_string));
        }
        terminal::print_json(&contract.to_value())?;
        Ok(Status::Fine)
    }
}
