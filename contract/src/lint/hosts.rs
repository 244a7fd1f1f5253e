//! Looking for the hazards that the named hosts have.

use super::constructs::{Listed, spots};
use super::finding::Finding;
use super::reports::{HAZARDS, Hazard, Report, Test};
use crate::model::{Contract, Definition, text};
use crate::text::{brief, unknown};

/// A program, or a model's API, that takes tools from MCP servers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Host(&'static str);

impl Host {
    /// The name of every host that there are reports about.
    pub const NAMES: [&str; 11] = [
        "claude",
        "openai",
        "gemini",
        "vscode",
        "cursor",
        "bedrock",
        "copilot-cli",
        "genkit",
        "kimi",
        "opencode",
        "typescript-sdk",
    ];

    /// The host of this name. An unknown name is an error.
    pub fn named(name: &str) -> Result<Self, String> {
        let known = Self::NAMES.into_iter().find(|known| *known == name);
        known
            .map(Self)
            .ok_or_else(|| unknown("host", name, Self::NAMES.into_iter()))
    }
}

pub(super) fn check(contract: &Contract, hosts: &[Host]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let server = contract
        .server_info
        .as_ref()
        .map_or("", |info| text(info, "name"));
    for (index, tool) in contract
        .tools
        .iter()
        .enumerate()
        .filter(|_| !hosts.is_empty())
    {
        let [input, output] = ["inputSchema", "outputSchema"]
            .map(|key| (key, tool.get(key).map(spots).unwrap_or_default()));
        for hazard in HAZARDS {
            let mut reports = hazard
                .reports
                .iter()
                .filter(|report| hosts.contains(&Host(report.host)))
                .collect::<Vec<_>>();
            let (schemas, test) = match hazard.test {
                _ if reports.is_empty() => continue,
                Test::Input(test) => (&[&input][..], test),
                Test::Output(test) => (&[&output][..], test),
                Test::Both(test) => (&[&input, &output][..], test),
                Test::Tool(member, test) => {
                    reports.retain(|report| {
                        test(&Listed {
                            tool,
                            index,
                            server,
                            host: report.host,
                        })
                    });
                    findings.extend(finding(
                        hazard,
                        &reports,
                        tool,
                        format!("/tools/{index}/{member}"),
                    ));
                    continue;
                }
            };
            for (key, spots) in schemas {
                for (spot, keyword) in spots.iter().filter_map(|spot| Some((spot, test(spot)?))) {
                    let slash = if keyword.is_empty() { "" } else { "/" };
                    findings.extend(finding(
                        hazard,
                        &reports,
                        tool,
                        format!("/tools/{index}/{key}{}{slash}{keyword}", spot.at),
                    ));
                }
            }
        }
    }
    findings
}

fn finding(
    hazard: &Hazard,
    reports: &[&Report],
    tool: &Definition,
    pointer: String,
) -> Option<Finding> {
    let effects: Vec<_> = reports.iter().map(|report| report.effect).collect();
    (!reports.is_empty()).then(|| Finding {
        rule: hazard.name,
        is_error: true,
        pointer,
        message: format!(
            "tool {}: {}: {}",
            brief(text(tool, "name")),
            hazard.construct,
            effects.join("; ")
        ),
        fix: hazard.fix.to_owned(),
        sources: reports.iter().map(|report| report.source).collect(),
    })
}
