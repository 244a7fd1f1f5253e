//! `mcpwright read`

use serde_json::json;

use crate::client::Target;
use crate::content;
use crate::outcome::Outcome;
use crate::report::Format;

/// Read a resource of a live server, and show its contents
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mcpwright read notes://1
  mcpwright read files:///logo.png --format json http://127.0.0.1:8080/mcp")]
pub struct Read {
    /// The resource's URI
    uri: String,

    /// With `json`, the whole result as the server sent it
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    target: Target,
}

impl Read {
    pub fn run(self) -> Outcome {
        let params = json!({ "uri": self.uri });
        let answer = self.target.run(true, async |session| {
            session.converse("resources/read", params).await
        })?;
        content::print_answer(answer, self.format, "contents", content::show)
    }
}
