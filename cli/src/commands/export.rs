//! `mcpwright export`

use mcpwright_contract::model::{Contract, List};
use mcpwright_contract::uri_template::{Matcher, UriTemplate};
use serde_json::Value;

use crate::client::Target;
use crate::outcome::{Outcome, Status};
use crate::{report, terminal};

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

    /// Keep the listed resources that match one of the server's templates
    #[arg(long)]
    all_resources: bool,

    #[command(flatten)]
    target: Target,
}

impl Export {
    pub fn run(self) -> Outcome {
        let mut contract = self
            .target
            .run(false, async |session| session.contract().await)?;
        if !self.all_resources {
            leave_out_instances(&mut contract);
        }
        for list in List::ALL.into_iter().filter(|_| self.sort) {
            contract
                .list_mut(list)
                .sort_by_cached_key(|entry| entry.get(list.identity()).map(ToString::to_string));
        }
        terminal::print_json(&contract.to_value())?;
        Ok(Status::Fine)
    }
}

/// What a template lists is the server's data, which changes while its code does not.
fn leave_out_instances(contract: &mut Contract) {
    let templates: Vec<_> = (contract.resource_templates.iter())
        .filter_map(|template| UriTemplate::parse(template.get("uriTemplate")?.as_str()?).ok())
        .map(Matcher::new)
        .collect();
    let is_instance = |uri: &str| {
        templates
            .iter()
            .any(|template| template.variables(uri).is_some())
    };
    let listed = contract.resources.len();
    contract.resources.retain(|resource| {
        !resource
            .get("uri")
            .and_then(Value::as_str)
            .is_some_and(is_instance)
    });
    if contract.resources.len() < listed {
        terminal::note(format_args!(
            "left out {} matching a template; `--all-resources` keeps every one",
            report::counted(listed - contract.resources.len(), "resource")
        ));
    }
}
