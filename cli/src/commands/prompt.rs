//! `mcpwright prompt`

use mcpwright_contract::model::List;
use serde_json::{Value, json};

use crate::client::Target;
use crate::outcome::Outcome;
use crate::report::Format;
use crate::{content, input};

/// Get a prompt of a live server, and show its messages
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mcpwright prompt review --args '{\"code\": \"fn main() {}\"}'
  mcpwright prompt review --args @review.json --format json http://127.0.0.1:8080/mcp")]
pub struct Prompt {
    /// The prompt's name
    name: String,

    /// The arguments: a JSON object, `@FILE`, or `-`
    #[arg(long, value_name = "JSON", default_value = "{}")]
    args: String,

    /// With `json`, the whole result as the server sent it
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    target: Target,
}

impl Prompt {
    pub fn run(self) -> Outcome {
        let mut arguments = input::arguments(&self.args)?;
        // The protocol has only strings for a prompt's arguments.
        arguments.retain(|_, value| !value.is_null());
        for value in arguments.values_mut().filter(|value| !value.is_string()) {
            *value = value.to_string().into();
        }
        let params = json!({ "name": self.name, "arguments": arguments });
        let answer = self.target.run(true, async |session| {
            session.find(List::Prompts, &self.name).await?;
            session.converse("prompts/get", params).await
        })?;
        content::print_answer(answer, self.format, "messages", show)
    }
}

fn show(message: &Value) -> String {
    let role = message["role"].as_str().unwrap_or_default();
    format!("{role}: {}", content::show(&message["content"]))
}
