//! `mcpwright diff`

use std::path::PathBuf;

use mcpwright_codegen::{Diagnostic, Severity};
use mcpwright_contract::diff::{Change, Impact, Place, diff_mended};
use mcpwright_contract::text::printable;
use serde_json::{Value, json};

use crate::outcome::{Outcome, Status};
use crate::report::{self, Format};
use crate::{input, terminal};

/// Classify every change between two contracts, and fail on a breaking one
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mcpwright diff old.json new.json
  git show main:contract.json | mcpwright diff - contract.json
  mcpwright export | mcpwright diff contract.json - --fail-on description")]
pub struct Diff {
    /// The contract that callers rely on
    old: PathBuf,
    /// The contract that is to replace it
    new: PathBuf,
    /// The mildest class of change that exits 1
    #[arg(long, value_name = "CLASS", value_enum, default_value_t = Class::PossiblyBreaking)]
    fail_on: Class,
    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Class {
    Breaking,
    PossiblyBreaking,
    Description,
    Safe,
}

impl Diff {
    pub fn run(self) -> Outcome {
        let (old, new) = (input::contract(&self.old)?, input::contract(&self.new)?);
        let found = diff_mended((&old.value, &old.mends), (&new.value, &new.mends));
        let mildest = match self.fail_on {
            Class::Breaking => Impact::Breaking,
            Class::PossiblyBreaking => Impact::PossiblyBreaking,
            Class::Description => Impact::Description,
            Class::Safe => Impact::Safe,
        };
        let place = |change: &Change| match &change.place {
            Place::Old(pointer) => old.place(pointer),
            Place::New(pointer) => new.place(pointer),
        };
        if self.format == Format::Json {
            let changes = found
                .changes()
                .iter()
                .map(|change| report::located(entry(change), place(change)));
            terminal::print_json(
                &json!({"breaking": found.is_breaking(), "changes": Value::from_iter(changes)}),
            )?;
        } else {
            for change in found.changes() {
                match change.impact {
                    Impact::Safe | Impact::Description => terminal::print(change)?,
                    impact => report::print_diagnostic(
                        &diagnostic(change, impact >= mildest).at(place(change)),
                    )?,
                }
            }
            terminal::print(found.summary())?;
        }
        let fails = |change: &Change| change.impact >= mildest;
        Ok(Status::finding_if(found.changes().iter().any(fails)))
    }
}

fn diagnostic(change: &Change, fails: bool) -> Diagnostic {
    let severity = if fails {
        Severity::Error
    } else {
        Severity::Warning
    };
    let message = format!("{}: {}", change.subject, change.message);
    let mut diagnostic =
        Diagnostic::new(severity, printable(&message)).rule(change.impact.to_string());
    diagnostic.help = change
        .shown_example()
        .map(|example| format!("a value that shows it: {example}"));
    diagnostic
}

fn entry(change: &Change) -> Value {
    let Change {
        impact,
        subject,
        message,
        example,
        ..
    } = change;
    let mut entry = json!({"class": impact.to_string(), "subject": subject, "message": message});
    if let Some(example) = example {
        entry["example"] = example.clone();
    }
    entry
}
