//! What a tool, a resource or a prompt returned, for a person to read.

use mcpwright_codegen::{Diagnostic, printable_lines};
use serde_json::{Value, json};

use crate::client::Answer;
use crate::outcome::{Failure, Outcome, Status};
use crate::report::Format;
use crate::terminal;

/// Text as it is; anything else as a line that says what it is.
pub fn show(block: &Value) -> String {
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

pub fn print(shown: &[String]) -> Result<(), Failure> {
    shown
        .iter()
        .try_for_each(|text| terminal::print(printable_lines(text)))
}

/// Prints each item of the list `key` in a result. A resource or a prompt has no `isError`, so its
/// JSON-RPC error is the finding.
pub fn print_answer(
    answer: Answer,
    format: Format,
    key: &str,
    show: fn(&Value) -> String,
) -> Outcome {
    match (&answer, format) {
        (Ok(result), Format::Json) => terminal::print_json(result)?,
        (Ok(result), Format::Text) => {
            let shown = Vec::from_iter(result[key].as_array().into_iter().flatten().map(show));
            if shown.iter().all(String::is_empty) {
                terminal::note(format_args!("the result has no {key}"));
            } else {
                print(&shown)?;
            }
        }
        (Err(error), Format::Json) => terminal::print_json(&json!({ "error": error }))?,
        (Err(error), Format::Text) => {
            let message = format!("{} ({})", error.message, error.code.0);
            terminal::report(&[Diagnostic::error(message)]);
        }
    }
    Ok(Status::finding_if(answer.is_err()))
}
