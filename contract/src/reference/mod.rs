//! A contract as a Markdown reference.

mod cases;
mod escape;
mod table;

use serde_json::Value;

use self::escape::{code, inline, paragraphs};
use crate::model::{self, Contract, Definition, List, member};
use crate::uri_template::UriTemplate;

/// Writes the reference. Text from the contract stays text: only its code spans become markup.
///
/// ```
/// use mcpwright_contract::{model::Contract, reference};
///
/// let input = serde_json::json!({"type": "object", "properties": {"city": {"type": "string"}}});
/// let tool = serde_json::json!({"name": "weather", "inputSchema": input});
/// let contract = Contract::from_value(serde_json::json!({"tools": [tool]}))?;
/// assert!(reference::markdown(&contract).contains("| `city` | string | no |"));
/// # Ok::<(), String>(())
/// ```
pub fn markdown(contract: &Contract) -> String {
    let unnamed = Definition::new();
    let server = contract.server_info.as_ref().unwrap_or(&unnamed);
    let name = text(server, "title")
        .or(text(server, "name"))
        .unwrap_or("Server reference");
    let mut blocks = vec![format!("# {}", inline(name))];
    blocks.extend(text(server, "version").map(|version| format!("Version {}", inline(version))));
    blocks.extend(
        text(server, "description")
            .into_iter()
            .chain(contract.instructions.as_deref())
            .map(paragraphs),
    );
    for list in List::ALL
        .into_iter()
        .filter(|&list| !contract.list(list).is_empty())
    {
        let noun = list.noun();
        blocks.push(format!("## {}{}s", noun[..1].to_uppercase(), &noun[1..]));
        for definition in contract.list(list) {
            add_entry(list, definition, &mut blocks);
        }
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn text<'a>(definition: &'a Definition, key: &str) -> Option<&'a str> {
    Some(model::text(definition, key)).filter(|text| !text.trim().is_empty())
}

fn add_entry(list: List, definition: &Definition, blocks: &mut Vec<String>) {
    let member = |key| member(definition, key);
    let identity = text(definition, list.identity()).unwrap_or_default();
    blocks.push(format!("### {}", code(identity)));
    let is_news = |text: &&str| *text != identity && !text.trim().is_empty();
    let name = text(definition, "name").filter(is_news);
    blocks.extend(name.map(|name| format!("Name: {}", code(name))));
    let title = text(definition, "title").or(member("annotations")["title"].as_str());
    blocks.extend(
        title
            .filter(is_news)
            .map(|title| format!("Title: {}", inline(title))),
    );
    blocks.extend(text(definition, "description").map(paragraphs));
    blocks.extend(text(definition, "mimeType").map(|media| format!("Media type: {}", code(media))));
    match list {
        List::Tools => {
            blocks.push(behaviour(member("annotations"), member("execution")));
            blocks.push(
                table::of_schema("Argument", member("inputSchema"))
                    .unwrap_or_else(|| "No arguments are declared.".to_owned()),
            );
            blocks.extend(
                definition
                    .get("outputSchema")
                    .and_then(|schema| table::of_schema("Result", schema)),
            );
        }
        List::Prompts => {
            let row = |argument: &Value| {
                let [name, description] =
                    ["name", "description"].map(|key| argument[key].as_str().unwrap_or_default());
                [
                    code(name),
                    table::yes_or_no(argument["required"] == true),
                    inline(description),
                ]
            };
            let arguments = member("arguments").as_array().into_iter().flatten();
            blocks.extend(table::of_rows(
                ["Argument", "Required", "Description"],
                arguments.map(row),
            ));
        }
        List::ResourceTemplates => {
            let template = UriTemplate::parse(identity).ok();
            let variables = template.iter().flat_map(|template| template.variables());
            let rows = variables.map(|variable| {
                [
                    code(&variable.name),
                    table::yes_or_no(!variable.optional),
                    table::yes_or_no(variable.list),
                ]
            });
            blocks.extend(table::of_rows(["Variable", "Required", "List"], rows));
        }
        List::Resources => {}
    }
}

fn behaviour(hints: &Value, execution: &Value) -> String {
    let wordings = [
        ("readOnlyHint", "read-only", "may change things"),
        ("destructiveHint", "destructive", "not destructive"),
        ("idempotentHint", "idempotent", "not idempotent"),
        ("openWorldHint", "open world", "closed world"),
    ];
    let mut facts: Vec<_> = wordings
        .iter()
        .filter_map(|&(hint, yes, no)| Some(if hints[hint].as_bool()? { yes } else { no }))
        .collect();
    facts.extend(match execution["taskSupport"].as_str() {
        Some("optional") => Some("may run as a task"),
        Some("required") => Some("runs only as a task"),
        _ => None,
    });
    if facts.is_empty() {
        String::new()
    } else {
        format!("Behaviour: {}.", facts.join(", "))
    }
}
