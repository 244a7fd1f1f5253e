//! Finds the definitions in a file, whichever accepted form it has.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use mcpwright_contract::model::List;
use serde_json::Value;

use super::Loader;
use super::bundle::local_path;
use super::source::Site;
use crate::diagnostic::Diagnostic;
use crate::pointer;

const SCHEMA_MARKS: [&str; 9] = [
    "$schema",
    "type",
    "properties",
    "$ref",
    "$defs",
    "definitions",
    "allOf",
    "anyOf",
    "oneOf",
];

/// The other keywords that validate. They are too weak to tell a schema from an entry.
const ASSERTIONS: &str = "$dynamicRef $recursiveRef additionalItems additionalProperties const \
    contains contentEncoding contentMediaType contentSchema dependencies dependentRequired \
    dependentSchemas else enum exclusiveMaximum exclusiveMinimum format if items maxContains \
    maximum maxItems maxLength maxProperties minContains minimum minItems minLength \
    minProperties multipleOf not pattern patternProperties prefixItems propertyNames required \
    then unevaluatedItems unevaluatedProperties uniqueItems";

/// What replies hold beside their lists, and where shared schemas live.
const OTHER_MEMBERS: [&str; 11] = [
    "capabilities",
    "protocolVersion",
    "supportedVersions",
    "nextCursor",
    "next_cursor",
    "resultType",
    "ttlMs",
    "cacheScope",
    "meta",
    "definitions",
    "components",
];

enum Form {
    Many,
    Message,
    Contract,
    Entry(List),
    Schema,
    Unknown,
}

fn list_named(key: &str) -> Option<List> {
    let key = if key == "resource_templates" {
        "resourceTemplates"
    } else {
        key
    };
    List::ALL.into_iter().find(|list| list.key() == key)
}

fn form_of(value: &Value) -> Form {
    let has = |keys: &[&str]| keys.iter().any(|key| value.get(key).is_some());
    let mut keys = value
        .as_object()
        .into_iter()
        .flat_map(|members| members.keys());
    if value.is_array() {
        Form::Many
    } else if has(&["jsonrpc"]) || value["result"].is_object() {
        Form::Message
    } else if has(&["inputSchema", "input_schema"]) {
        Form::Entry(List::Tools)
    } else if keys.any(|key| list_named(key).is_some())
        || has(&["serverInfo", "server_info", "instructions"])
    {
        Form::Contract
    } else if has(&["uriTemplate", "uri_template"]) {
        Form::Entry(List::ResourceTemplates)
    } else if has(&["uri"]) {
        Form::Entry(List::Resources)
    } else if has(&["name"]) && value["arguments"].is_array() {
        Form::Entry(List::Prompts)
    } else if has(&["function", "parameters"]) {
        Form::Unknown
    } else if has(&SCHEMA_MARKS) {
        Form::Schema
    } else if has(&["name"]) {
        Form::Entry(List::Tools)
    } else {
        Form::Unknown
    }
}

/// Any object is a schema in law, but one with no keyword would pass every value unnoticed.
pub(super) fn is_bare_schema(value: &Value) -> bool {
    let mut keywords = SCHEMA_MARKS.into_iter().chain(ASSERTIONS.split(' '));
    may_hold_schemas(value)
        && value.as_object().is_none_or(|members| {
            members.is_empty() || keywords.any(|keyword| members.contains_key(keyword))
        })
}

fn may_hold_schemas(value: &Value) -> bool {
    matches!(form_of(value), Form::Schema | Form::Unknown)
        && (value.is_object() || value.is_boolean())
}

impl Loader {
    pub(super) fn open_folder(&mut self, folder: &Path) -> Vec<Site> {
        let paths = self.sources.list(folder);
        let mut files = Vec::new();
        for path in self.keep(paths).into_iter().flatten() {
            let file = self.sources.read(&path);
            files.extend(self.keep(file));
        }
        files
    }

    /// Adds what these files define. A file that only serves the others' references is no tool.
    pub(super) fn add_files(&mut self, files: &[Site]) {
        let mut referred = HashSet::new();
        if files.len() > 1 {
            files
                .iter()
                .for_each(|file| collect_referred(file, file.value(), &mut referred));
        }
        let mut added = HashSet::new();
        for file in files.iter().filter(|file| added.insert(file.identity())) {
            let is_referred = file
                .source
                .path
                .canonicalize()
                .is_ok_and(|path| referred.contains(&path));
            let is_library =
                may_hold_schemas(file.value()) && (is_referred || only_defines(file.value()));
            if !is_library || files.len() == 1 {
                self.add(file);
            }
        }
    }

    fn add(&mut self, site: &Site) {
        match form_of(site.value()) {
            Form::Many => items(site).for_each(|item| self.add(&item)),
            Form::Message => self.add_message(site),
            Form::Contract => self.add_contract(site),
            Form::Entry(list) => self.add_definition(list, site),
            Form::Schema if only_defines(site.value()) => {
                let error = Diagnostic::error(
                    "this schema has definitions only, so it describes no tool's input",
                );
                self.report(
                    site,
                    error.help("generate its types alone, with `--types-only`"),
                );
            }
            Form::Schema => self.add_bare_schema(site),
            Form::Unknown => {
                let error = Diagnostic::error("this is not a contract, a tool or a JSON Schema");
                self.report(
                    site,
                    error.help(
                        r#"a contract looks like {"tools": [{"name": "…", "inputSchema": {…}}]}"#,
                    ),
                );
            }
        }
    }

    fn add_message(&mut self, site: &Site) {
        let (result, error) = (site.child("result"), site.child("error"));
        if !error.value().is_null() {
            self.report(
                &error,
                Diagnostic::error("this reply is an error, and lists nothing"),
            );
        } else if result.value().is_object() {
            self.add_contract(&result);
        } else if site.pointer.is_empty() {
            self.report(
                site,
                Diagnostic::error("this JSON-RPC message has no `result`"),
            );
        }
    }

    fn add_contract(&mut self, site: &Site) {
        for (key, value) in site.value().as_object().into_iter().flatten() {
            let member = site.child(key);
            match (key.as_str(), value, list_named(key)) {
                (_, Value::Null, _) => {}
                (_, Value::Array(_), Some(list)) => {
                    items(&member).for_each(|item| self.add_definition(list, &item))
                }
                (_, _, Some(_)) => self.report(
                    &member,
                    Diagnostic::error(format!("`{key}` must be an array")),
                ),
                ("serverInfo" | "server_info", ..) => self.set_server_info(&member),
                ("instructions", Value::String(text), _) => {
                    self.origins.insert("/instructions".into(), member);
                    self.contract.instructions = Some(text.clone());
                }
                ("instructions", ..) => self.report(
                    &member,
                    Diagnostic::error("`instructions` must be a string"),
                ),
                _ if key.starts_with(['$', '_'])
                    || key.starts_with("x-")
                    || OTHER_MEMBERS.contains(&key.as_str()) => {}
                _ => self.report_left_out(key, &member),
            }
        }
    }
}

fn items(site: &Site) -> impl Iterator<Item = Site> {
    (0..site.value().as_array().map_or(0, Vec::len)).map(|index| site.child(index))
}

fn only_defines(schema: &Value) -> bool {
    let has = |key: &str| schema.get(key).is_some();
    (has("$defs") || has("definitions"))
        && !["type", "properties", "$ref", "allOf", "anyOf", "oneOf"]
            .into_iter()
            .any(has)
}

fn collect_referred(file: &Site, value: &Value, referred: &mut HashSet<PathBuf>) {
    if let Some(reference) = value["$ref"].as_str()
        && !reference.starts_with('#')
        && let Ok(path) = local_path(file, &pointer::split_reference(reference).0)
        && path != file.source.path
    {
        referred.extend(path.canonicalize());
    }
    let members = value
        .as_object()
        .into_iter()
        .flat_map(|members| members.values());
    for child in members.chain(value.as_array().into_iter().flatten()) {
        collect_referred(file, child, referred);
    }
}
