//! `mcpwright call`

use mcpwright_contract::model::List;
use serde_json::Value;

use crate::client::Target;
use crate::outcome::{Outcome, Status};
use crate::report::Format;
use crate::{content, input, terminal};

/// Call a tool of a live server, and show the result
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mcpwright call lookup_weather --args '{\"city\": \"Oslo\"}'
  mcpwright call search --args @query.json http://127.0.0.1:8080/mcp
  mcpwright call read_graph --format json -- npx -y @modelcontextprotocol/server-memory")]
pub struct Call {
    /// The tool's name
    tool: String,

    /// The arguments: a JSON object, `@FILE`, or `-`
    #[arg(long, value_name = "JSON", default_value = "{}")]
    args: String,

    /// With `json`, the whole result as the server sent it
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    target: Target,
}

impl Call {
    pub fn run(self) -> Outcome {
        let arguments = input::arguments(&self.args)?.into();
        let result = self.target.run(true, async |session| {
            let tool = session.find(List::Tools, &self.tool).await?;
            session.call(&tool, &arguments).await
        })?;
        let is_error = result["isError"] == true;
        let structured = result
            .get("structuredContent")
            .filter(|value| !value.is_null());
        match (self.format, structured) {
            (Format::Json, _) => terminal::print_json(&result)?,
            (Format::Text, Some(structured))
                if blocks(&result).all(|block| is_copy(block, structured)) =>
            {
                terminal::print_json(structured)?
            }
            (Format::Text, None) if blocks(&result).all(|block| block["text"] == "") => {
                let outcome = if is_error { "failed" } else { "succeeded" };
                terminal::note(format_args!("the tool {outcome}, with no content"));
            }
            (Format::Text, structured) => {
                let shown = Vec::from_iter(blocks(&result).map(content::show));
                content::print(&shown)?;
                if let Some(structured) = structured
                    && !blocks(&result).any(|block| is_copy(block, structured))
                {
                    terminal::print_json(structured)?;
                }
            }
        }
        Ok(Status::finding_if(is_error))
    }
}

fn blocks(result: &Value) -> impl Iterator<Item = &Value> {
    result["content"].as_array().into_iter().flatten()
}

fn is_copy(block: &Value, structured: &Value) -> bool {
    block["text"].as_str().is_some_and(|text| {
        serde_json::from_str::<Value>(text).is_ok_and(|parsed| parsed == *structured)
    })
}
