//! The mistakes in definitions, outside their schemas.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde_json::Value;

use super::finding::Finding;
use super::rules::{self, Findings};
use super::schemas;
use crate::header::mirrored_parameters;
use crate::model::{Contract, Definition, List, member, text};
use crate::name::check_tool_name;
use crate::secret::looks_secret;
use crate::text::{brief, pointer_segment};
use crate::uri_template::UriTemplate;

pub(super) fn check(contract: &Contract, max_catalog_bytes: usize) -> Vec<Finding> {
    let mut all = Vec::new();
    for list in List::ALL {
        let mut seen = HashSet::new();
        for (index, definition) in contract.list(list).iter().enumerate() {
            let (identity, at) = (
                text(definition, list.identity()),
                format!("/{}", list.identity()),
            );
            let subject = format!("{} {}", list.noun(), brief(identity));
            let mut findings = Findings {
                all: &mut all,
                subject,
                pointer: format!("/{}/{index}", list.key()),
            };
            if let Err((rule, message)) = check_identity(list, identity) {
                findings.add(rule, &at, message);
            }
            if !seen.insert(identity) {
                findings.add(&rules::DUPLICATE_NAME, &at, "it is defined twice");
            }
            if text(definition, "description").trim().is_empty() {
                findings.add(&rules::NO_DESCRIPTION, &at, "it has no description");
            }
            match list {
                List::Tools => check_tool(definition, &mut findings),
                List::Prompts => check_arguments(definition, &mut findings),
                _ => {}
            }
        }
    }
    all.extend(check_size(&contract.tools, max_catalog_bytes));
    all
}

fn check_identity(list: List, identity: &str) -> Result<(), (&'static rules::Rule, String)> {
    match list {
        List::Tools => check_tool_name(identity).map_err(|message| (&rules::BAD_NAME, message)),
        List::Prompts if identity.trim().is_empty() => {
            Err((&rules::BAD_NAME, "its name is empty".to_owned()))
        }
        List::Prompts => Ok(()),
        List::Resources => fluent_uri::Iri::parse(identity)
            .map(drop)
            .map_err(|error| (&rules::BAD_URI, format!("this is not a URI: {error}"))),
        List::ResourceTemplates => UriTemplate::parse(identity)
            .map(drop)
            .map_err(|message| (&rules::BAD_URI, message)),
    }
}

fn check_arguments(prompt: &Definition, findings: &mut Findings<'_>) {
    let mut seen = HashSet::new();
    for (index, argument) in prompt
        .get("arguments")
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .enumerate()
    {
        if !seen.insert(argument["name"].as_str()) {
            let message = format!("the argument {} is defined twice", brief(&argument["name"]));
            findings.add(
                &rules::DUPLICATE_NAME,
                &format!("/arguments/{index}/name"),
                message,
            );
        }
    }
}

fn check_tool(tool: &Definition, findings: &mut Findings<'_>) {
    if let Some(hints) = tool.get("annotations")
        && hints["readOnlyHint"] == true
        && hints["destructiveHint"] == true
    {
        findings.add(
            &rules::CONTRADICTORY_HINTS,
            "/annotations/destructiveHint",
            "it is both read-only and destructive",
        );
    }
    let input = member(tool, "inputSchema");
    if input["type"] != "object" {
        findings.add(
            &rules::INVALID_SCHEMA,
            "/inputSchema",
            r#"its input needs `"type": "object"`"#,
        );
    }
    for key in ["inputSchema", "outputSchema"] {
        if let Some(schema) = tool.get(key) {
            schemas::check(schema, key, findings);
        }
    }
    check_headers(input, findings);
}

fn check_headers(input: &Value, findings: &mut Findings<'_>) {
    let mirrored = mirrored_parameters(input).unwrap_or_else(|mistakes| {
        for (pointer, message) in mistakes {
            findings.add(
                &rules::BAD_HEADER,
                &format!("/inputSchema{pointer}"),
                message,
            );
        }
        Vec::new()
    });
    for parameter in mirrored {
        let pointer: String = parameter
            .path
            .iter()
            .map(|name| format!("/properties/{}", pointer_segment(name)))
            .collect();
        let schema = input.pointer(&pointer).unwrap_or(&Value::Null);
        if parameter
            .path
            .last()
            .into_iter()
            .chain([&parameter.header])
            .any(|name| looks_secret(name, schema))
        {
            let message = format!(
                "the header {} would carry a secret",
                brief(&parameter.header)
            );
            findings.add(
                &rules::SECRET_HEADER,
                &format!("/inputSchema{pointer}/x-mcp-header"),
                message,
            );
        }
    }
}

fn check_size(tools: &[Definition], limit: usize) -> Option<Finding> {
    let size = |tool| serde_json::to_vec(tool).map_or(0, |text| text.len());
    let mut sizes: Vec<_> = tools.iter().map(size).enumerate().collect();
    let total: usize = sizes.iter().map(|(_, size)| size).sum();
    sizes.sort_by_key(|&(_, size)| Reverse(size));
    let &(largest, _) = sizes.first().filter(|_| total > limit)?;
    let share = |&(index, size): &(usize, usize)| {
        format!(
            "{} {:.1}%",
            text(&tools[index], "name"),
            size as f64 * 100.0 / total as f64
        )
    };
    let message = format!(
        "the {} tools take {total} bytes, more than {limit}",
        tools.len()
    );
    let mut finding = rules::LARGE_CATALOG.finding(format!("/tools/{largest}/name"), message);
    finding.fix += &format!(
        ". Shares: {}",
        sizes.iter().map(share).collect::<Vec<_>>().join(", ")
    );
    Some(finding)
}
