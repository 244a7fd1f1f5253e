//! `mcpwright validate`

use std::path::{Path, PathBuf};

use mcpwright_codegen::Diagnostic;
use mcpwright_codegen::load::{self, Input, Loaded};
use mcpwright_contract::json::Document;
use mcpwright_contract::model::Contract;
use mcpwright_contract::schema::{Faults, Validator};
use mcpwright_contract::text::{nearest, printable};
use serde_json::{Value, json};

use crate::outcome::{Failure, Outcome, Status};
use crate::report::{self, Format};
use crate::{input, terminal};

/// Check JSON files against a schema, or against a tool's input, with no repairs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mcpwright validate order.schema.json order.json
  echo '{\"city\": \"Oslo\"}' | mcpwright validate contract.json --tool lookup_weather -")]
pub struct Validate {
    /// A JSON Schema, or a contract
    file: PathBuf,
    /// The tool whose input to check against; needed if the contract has several
    #[arg(long, value_name = "NAME")]
    tool: Option<String>,
    /// The values to check, one a file: plain JSON, or YAML in a `.yaml` file
    #[arg(required = true, value_name = "INSTANCE")]
    instances: Vec<PathBuf>,
    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// The faults of an invalid file, and the file, to place them in.
type Refusal = Option<(Faults, Loaded<Value>)>;

impl Validate {
    pub fn run(self) -> Outcome {
        let validator =
            Validator::new(&self.schema()?).map_err(|errors| Failure::new(errors.to_string()))?;
        let (mut entries, mut has_finding) = (Vec::new(), false);
        for path in &self.instances {
            let refusal = check(&validator, input::open(path)?)?;
            has_finding |= refusal.is_some();
            match self.format {
                Format::Text => print(path, &refusal)?,
                Format::Json => entries.push(entry(path, &refusal)),
            }
        }
        if self.format == Format::Json {
            terminal::print_json(&json!({"valid": !has_finding, "instances": entries}))?;
        }
        Ok(Status::finding_if(has_finding))
    }

    fn schema(&self) -> Result<Value, Failure> {
        let input = input::open(&self.file)?;
        if self.tool.is_none()
            && let Some(schema) = load::schema(&input)?
        {
            terminal::report(&schema.warnings);
            return Ok(schema.value);
        }
        let contract = load::contract(&[input])?;
        terminal::report(&contract.warnings);
        input_schema(&contract.value, self.tool.as_deref())
    }
}

fn input_schema(contract: &Contract, name: Option<&str>) -> Result<Value, Failure> {
    let tool = match (name, contract.tools.as_slice()) {
        (Some(name), _) => contract.tool(name),
        (None, [only]) => Some(only),
        (None, _) => None,
    };
    tool.and_then(|tool| tool.get("inputSchema"))
        .cloned()
        .ok_or_else(|| {
            let names: Vec<_> = contract
                .tools
                .iter()
                .filter_map(|tool| tool.get("name")?.as_str())
                .collect();
            let error = Diagnostic::error(match name {
                Some(name) => format!("the contract has no tool `{name}`"),
                None => format!(
                    "the contract has {}; name one with --tool",
                    report::counted(names.len(), "tool")
                ),
            });
            match name.and_then(|name| nearest(name, names.iter().copied())) {
                Some(meant) => error.help(format!("did you mean `{meant}`?")),
                None if names.is_empty() => error,
                None => error.help(format!("its tools are {}", names.join(", "))),
            }
            .into()
        })
}

fn check(validator: &Validator, mut input: Input) -> Result<Refusal, Failure> {
    if let Input::Path(path) = &input {
        input = input::read(path).unwrap_or(input);
    }
    // Plain JSON that is valid needs no places, which are most of the cost of loading.
    if let Input::Bytes { bytes, .. } = &input
        && Document::parse(bytes.clone(), Validator::DEFAULT_DEPTH)
            .is_ok_and(|plain| validator.is_valid(plain.root()))
    {
        return Ok(None);
    }
    let loaded = load::instance(&input)?;
    Ok(validator
        .check_value(&loaded.value)
        .err()
        .map(|faults| (faults, loaded)))
}

fn print(path: &Path, refusal: &Refusal) -> Result<(), Failure> {
    let mut verdict = "valid".to_owned();
    if let Some((faults, loaded)) = refusal {
        for fault in faults {
            report::print_diagnostic(
                &Diagnostic::error(fault.to_string()).at(loaded.place(fault.pointer())),
            )?;
        }
        let more = if faults.has_more() { "more than " } else { "" };
        verdict = format!(
            "invalid, with {more}{}",
            report::counted(faults.iter().len(), "fault")
        );
    }
    terminal::print(format_args!(
        "{}: {verdict}",
        printable(&path.to_string_lossy())
    ))
}

fn entry(path: &Path, refusal: &Refusal) -> Value {
    let faults = refusal.iter().flat_map(|(faults, loaded)| {
        faults.iter().map(|fault| {
            report::located(
                json!({"pointer": fault.pointer(), "message": fault.message()}),
                loaded.place(fault.pointer()),
            )
        })
    });
    json!({
        "file": path.to_string_lossy(),
        "valid": refusal.is_none(),
        "faults": Value::from_iter(faults),
        "hasMore": refusal.as_ref().is_some_and(|(faults, _)| faults.has_more()),
    })
}
