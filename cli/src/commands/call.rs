//! `mcpwright call`

use std::path::Path;

use mcpwright_codegen::load::{self, Input};
use mcpwright_codegen::printable_lines;
use mcpwright_contract::model::{Contract, List};
use serde_json::Value;

use crate::client::Target;
use crate::outcome::{Failure, Outcome, Status};
use crate::report::Format;
use crate::{input, terminal};

/// How many of a server's tools an error names.
const MOST_NAMES: usize = 10;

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
        let arguments = match self
            .args
            .strip_prefix('@')
            .or((self.args == "-").then_some("-"))
        {
            Some(path) => input::open(Path::new(path))?,
            None => Input::bytes("--args", self.args),
        };
        let arguments = load::document(&arguments)?.value;
        if !arguments.is_object() {
            return Err(Failure::new(
                r#"`--args` must be an object, such as {"city": "Oslo"}"#,
            ));
        }
        let result = self.target.run(true, async |session| {
            let listed = Contract {
                tools: session.list(List::Tools).await?,
                ..Contract::default()
            };
            session
                .call(
                    listed
                        .tool(&self.tool)
                        .ok_or_else(|| no_such_tool(&self.tool, &listed))?,
                    &arguments,
                )
                .await
        })?;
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
            (Format::Text, structured) => {
                blocks(&result)
                    .try_for_each(|block| terminal::print(printable_lines(&show(block))))?;
                if let Some(structured) = structured
                    && !blocks(&result).any(|block| is_copy(block, structured))
                {
                    terminal::print_json(structured)?;
                }
            }
        }
        Ok(Status::finding_if(result["isError"] == true))
    }
}

fn no_such_tool(name: &str, listed: &Contract) -> String {
    let mut names: Vec<_> = listed
        .tools
        .iter()
        .filter_map(|tool| tool.get("name")?.as_str())
        .collect();
    names.sort_by_cached_key(|other| strsim::levenshtein(name, other));
    let more = if names.len() > MOST_NAMES {
        ", …"
    } else {
        ""
    };
    names.truncate(MOST_NAMES);
    match names.is_empty() {
        true => "the server has no tools".to_owned(),
        false => format!(
            "the server has no tool `{name}`; it has {}{more}",
            names.join(", ")
        ),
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

/// Text as it is; anything else as a line that says what it is.
fn show(block: &Value) -> String {
    let part = block.get("resource").unwrap_or(block);
    if let Some(text) = part["text"].as_str() {
        return text.to_owned();
    }
    let encoded = part["data"].as_str().or(part["blob"].as_str());
    let size =
        encoded.map(|base64| format!("{} bytes", base64.trim_end_matches('=').len() * 3 / 4));
    let facts = [
        block["type"].as_str(),
        part["uri"].as_str(),
        part["mimeType"].as_str(),
        size.as_deref(),
    ];
    format!(
        "[{}]",
        facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    )
}
