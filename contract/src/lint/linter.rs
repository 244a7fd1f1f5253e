//! The linter's settings, and one run of it.

use super::{Finding, Host, definitions, hosts, reports, rules};
use crate::mend::{Flaw, Mend};
use crate::model::Contract;
use crate::text;

/// Checks contracts against named rules.
///
/// ```
/// use mcpwright_contract::lint::{Host, Linter};
/// use mcpwright_contract::model::Contract;
///
/// let input = serde_json::json!({"type": "object", "additionalProperties": false});
/// let tool = serde_json::json!({"name": "ping", "description": "Answers.", "inputSchema": input});
/// let contract = Contract::from_value(serde_json::json!({"tools": [tool]}))?;
/// assert!(Linter::new().lint(&contract).is_empty());
///
/// let findings = Linter::new().host(Host::named("openai")?).lint(&contract);
/// assert_eq!(findings[0].rule, "object-without-properties");
/// assert_eq!(findings[0].pointer, "/tools/0/inputSchema");
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Linter {
    hosts: Vec<Host>,
    allowed: Vec<&'static str>,
    max_catalog_bytes: usize,
}

impl Default for Linter {
    fn default() -> Self {
        Self::new()
    }
}

impl Linter {
    /// The size of `tools` above which a catalog is large: about 10,000 tokens.
    pub const MAX_CATALOG_BYTES: usize = 40_000;

    /// A linter for the contract's own mistakes, and for no host.
    pub fn new() -> Self {
        Self {
            hosts: Vec::new(),
            allowed: Vec::new(),
            max_catalog_bytes: Self::MAX_CATALOG_BYTES,
        }
    }

    /// Also finds what `host` is reported to refuse.
    pub fn host(mut self, host: Host) -> Self {
        self.hosts.push(host);
        self
    }

    /// Turns a rule off. An unknown name is an error.
    pub fn allow(mut self, rule: &str) -> Result<Self, String> {
        let mut names = Self::rule_names();
        self.allowed.push(
            names
                .find(|name| *name == rule)
                .ok_or_else(|| text::unknown("rule", rule, Self::rule_names()))?,
        );
        Ok(self)
    }

    /// The size, as compact JSON, above which the list of tools is too large.
    pub fn max_catalog_bytes(mut self, limit: usize) -> Self {
        self.max_catalog_bytes = limit;
        self
    }

    /// The name of every rule.
    pub fn rule_names() -> impl Iterator<Item = &'static str> + Clone {
        rules::ALL
            .iter()
            .map(|rule| rule.name)
            .chain(reports::HAZARDS.iter().map(|hazard| hazard.name))
    }

    /// The findings: the contract's own, and then the hosts'.
    pub fn lint(&self, contract: &Contract) -> Vec<Finding> {
        self.lint_mended(contract, &[])
    }

    /// As [`lint`](Self::lint), for a contract that needed `mends` to load. Each is a finding.
    pub fn lint_mended(&self, contract: &Contract, mends: &[Mend]) -> Vec<Finding> {
        let mut findings = Vec::from_iter(mends.iter().map(|mend| {
            let rule = match mend.flaw {
                Flaw::RootType => rules::NO_ROOT_TYPE,
                Flaw::Dialect => rules::OLD_DIALECT,
                Flaw::Keyword => rules::MALFORMED_KEYWORD,
            };
            let tool = text::brief(mend.within(contract).0);
            rule.finding(
                mend.pointer.clone(),
                format!("tool {tool}: {}", mend.message),
            )
        }));
        findings.extend(definitions::check(contract, self.max_catalog_bytes));
        findings.extend(hosts::check(contract, &self.hosts));
        findings.retain(|finding| !self.allowed.contains(&finding.rule));
        findings
    }
}
