//! Members that the protocol does not define, and that were probably meant to be ones that it does.

use mcpwright_contract::lint::ignored::meant;
use serde_json::{Map, Value};

use super::Loader;
use super::source::Site;
use crate::diagnostic::Diagnostic;
use crate::pointer;

/// A member that is left out of the contract, or that looks like a slip for a known one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UnknownMember {
    /// A JSON Pointer to where it is in the contract, or would be.
    pub pointer: String,
    /// What is said of it.
    pub warning: Diagnostic,
}

impl UnknownMember {
    /// The name of the rule that finds these.
    pub const RULE: &str = "unknown-member";
}

const CONTRACT_MEMBERS: [&str; 7] = [
    "tools",
    "resources",
    "resourceTemplates",
    "prompts",
    "serverInfo",
    "instructions",
    "$defs",
];

impl Loader {
    pub(super) fn report_left_out(&mut self, key: &str, member: &Site) {
        let advice = meant(key, CONTRACT_MEMBERS.into_iter())
            .map(|meant| format!("; did you mean `{meant}`?"))
            .unwrap_or_default();
        let message = format!("`{key}` is no part of a contract, and is left out{advice}");
        self.report_unknown(pointer::child("", key), member, message);
    }

    /// `known` is the schema of the object at `site`, which has `members`.
    pub(super) fn check_unknown(
        &mut self,
        key: &str,
        members: &Map<String, Value>,
        known: &Value,
        site: &Site,
        at: &str,
    ) {
        let absent = names(known).filter(|name| !members.contains_key(*name));
        let misplaced = || {
            names(known).find_map(|holder| {
                let inner = names(&known["properties"][holder]);
                let held = members.get(holder).unwrap_or(&Value::Null);
                let name = meant(key, inner.filter(|name| held.get(name).is_none()))?;
                Some(format!("{holder}.{name}"))
            })
        };
        if let Some(meant) = meant(key, absent).map(str::to_owned).or_else(misplaced) {
            let message = format!("`{key}` means nothing to MCP; did you mean `{meant}`?");
            self.report_unknown(pointer::child(at, key), &site.child(key), message);
        }
    }

    fn report_unknown(&mut self, pointer: String, member: &Site, message: String) {
        let warning = Diagnostic::warning(message)
            .rule(UnknownMember::RULE)
            .help("write what is meant; begin a name of your own with `x-`")
            .at(member.place());
        self.diagnostics.push(warning.clone());
        self.unknown_members
            .push(UnknownMember { pointer, warning });
    }
}

fn names(schema: &Value) -> impl Iterator<Item = &str> + Clone {
    let properties = schema["properties"].as_object();
    properties
        .into_iter()
        .flat_map(Map::keys)
        .map(String::as_str)
}
