//! `mcpwright lint`

use std::collections::HashSet;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use mcpwright_codegen::load::{self, Loaded, UnknownMember};
use mcpwright_codegen::{Diagnostic, Severity};
use mcpwright_contract::lint::{Finding, Host, Linter};
use mcpwright_contract::model::Contract;
use serde_json::{Value, json};

use crate::outcome::{Failure, Outcome, Status};
use crate::report::{self, Format};
use crate::{input, terminal};

/// Find mistakes in a contract, and what hosts will refuse
#[derive(clap::Args)]
#[command(override_usage = "mcpwright lint <FILE> [OPTIONS]")]
#[command(after_help = "\
FILE comes first, as --host and --allow take every word after them.
Errors, and findings for a named host, exit 1. Warnings alone do not.

Examples:
  mcpwright lint contract.json
  mcpwright lint contract.json --host claude openai --allow default
  mcpwright export -- npx some-server | mcpwright lint - --host all")]
pub struct Lint {
    /// The contract
    file: PathBuf,
    /// Also find what these hosts are reported to refuse
    #[arg(long, value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Host::NAMES.into_iter().chain(["all"])))]
    host: Vec<String>,
    /// Turn these rules off
    #[arg(long, value_name = "RULE", num_args = 1.., value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Linter::rule_names().chain([UnknownMember::RULE])))]
    allow: Vec<String>,
    /// The size, as compact JSON, above which the list of tools is too large
    #[arg(long, value_name = "BYTES", default_value_t = Linter::MAX_CATALOG_BYTES)]
    max_catalog_bytes: usize,
    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Lint {
    pub fn run(self) -> Outcome {
        let linter = self.linter().map_err(Failure::new)?;
        let mut loaded = load::contract_to_inspect(&[input::open(&self.file)?])?;
        // A mend, or a warning that has a rule, is told as a finding, which can be allowed.
        let mended: HashSet<_> = loaded.mends.iter().map(|mend| &mend.message).collect();
        loaded
            .warnings
            .retain(|warning| warning.rule.is_none() && !mended.contains(&warning.message));
        terminal::report(&loaded.warnings);
        if self.allow.iter().any(|rule| rule == UnknownMember::RULE) {
            loaded.unknown_members.clear();
        }
        let unknown = &loaded.unknown_members;
        let findings = linter.lint_mended(&loaded.value, &loaded.mends);
        let errors = findings.iter().filter(|finding| finding.is_error).count();
        let warnings = unknown.len() + findings.len() - errors;
        if self.format == Format::Json {
            let findings = findings.iter().map(|finding| entry(finding, &loaded));
            let findings = Value::from_iter(unknown.iter().map(member_entry).chain(findings));
            terminal::print_json(
                &json!({"errors": errors, "warnings": warnings, "findings": findings}),
            )?;
        } else {
            unknown
                .iter()
                .map(|member| member.warning.clone())
                .chain(findings.iter().map(|finding| diagnostic(finding, &loaded)))
                .try_for_each(|diagnostic| report::print_diagnostic(&diagnostic))?;
            terminal::print(format_args!(
                "{}, {}",
                report::counted(errors, "error"),
                report::counted(warnings, "warning")
            ))?;
        }
        Ok(Status::finding_if(errors > 0))
    }

    fn linter(&self) -> Result<Linter, String> {
        let mut linter = Linter::new().max_catalog_bytes(self.max_catalog_bytes);
        for name in Host::NAMES {
            if self
                .host
                .iter()
                .any(|named| named == name || named == "all")
            {
                linter = linter.host(Host::named(name)?);
            }
        }
        self.allow
            .iter()
            .filter(|rule| *rule != UnknownMember::RULE)
            .try_fold(linter, |linter, rule| linter.allow(rule))
    }
}

fn diagnostic(finding: &Finding, loaded: &Loaded<Contract>) -> Diagnostic {
    let severity = if finding.is_error {
        Severity::Error
    } else {
        Severity::Warning
    };
    let help = match finding.sources.as_slice() {
        [] => finding.fix.clone(),
        sources => format!("{} (reported in {})", finding.fix, sources.join(", ")),
    };
    Diagnostic::new(severity, &finding.message)
        .rule(finding.rule)
        .help(help)
        .at(loaded.place(&finding.pointer))
}

fn entry(finding: &Finding, loaded: &Loaded<Contract>) -> Value {
    let Finding {
        rule,
        pointer,
        message,
        fix,
        sources,
        ..
    } = finding;
    let severity = if finding.is_error { "error" } else { "warning" };
    let fields = json!({"rule": rule, "severity": severity, "message": message, "fix": fix, "sources": sources, "pointer": pointer});
    report::located(fields, loaded.place(pointer))
}

fn member_entry(member: &UnknownMember) -> Value {
    let Diagnostic {
        rule,
        message,
        help,
        place,
        ..
    } = &member.warning;
    let fields = json!({"rule": rule, "severity": "warning", "message": message, "fix": help, "sources": [], "pointer": member.pointer});
    report::located(fields, place.clone())
}
