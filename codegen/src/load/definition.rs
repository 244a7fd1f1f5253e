//! One tool, resource, template or prompt: tidied, checked and added to the contract.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::LazyLock;

use heck::{ToLowerCamelCase, ToSnakeCase};
use mcpwright_contract::mend::{Flaw, Mend};
use mcpwright_contract::model::{Definition, List};
use mcpwright_contract::schema::Validator;
use serde_json::{Map, Value};

use super::source::Site;
use super::{Loader, mend, syntax};
use crate::diagnostic::Diagnostic;
use crate::pointer;

/// For each kind of definition, the members that the protocol gives it.
static MEMBERS: LazyLock<HashMap<String, (Value, Validator)>> = LazyLock::new(|| {
    let kinds = syntax::parse_yaml(include_str!("members.yaml")).map(|tree| tree.value);
    let Ok(Value::Object(kinds)) = kinds else {
        unreachable!("members.yaml holds an object");
    };
    let compile = |(kind, schema): (String, Value)| {
        let validator = Validator::new(&schema).expect("a valid schema");
        (kind, (schema, validator))
    };
    kinds.into_iter().map(compile).collect()
});

impl Loader {
    pub(super) fn add_definition(&mut self, list: List, site: &Site) {
        let at = self.next_pointer(list);
        let mut definition = self.read_members(list.key(), site, &at);
        if list == List::Tools {
            for key in ["inputSchema", "outputSchema"] {
                if let Some(schema) = definition.get_mut(key).filter(|schema| schema.is_object()) {
                    let at = pointer::child(&at, key);
                    let written = self.origins.site(&at).unwrap_or_else(|| site.child(key));
                    *schema = self.tool_schema(&written, &at, key);
                }
            }
        }
        self.push(list, definition, site);
    }

    /// A bare schema is the input of one tool, named by its title or its file.
    pub(super) fn add_bare_schema(&mut self, site: &Site) {
        let at = self.next_pointer(List::Tools);
        self.origins.insert(at.clone(), site.clone());
        let schema = self.tool_schema(site, &pointer::child(&at, "inputSchema"), "inputSchema");
        let title = schema["title"]
            .as_str()
            .filter(|title| title.contains(char::is_alphanumeric))
            .map_or_else(|| site.file_stem(), str::to_owned);
        let is_legal = mcpwright_contract::name::check_tool_name(&title).is_ok();
        let mut definition = Definition::new();
        definition.insert(
            "name".into(),
            if is_legal {
                title
            } else {
                title.to_snake_case()
            }
            .into(),
        );
        if let Some(description) = schema.get("description") {
            definition.insert("description".into(), description.clone());
        }
        definition.insert("inputSchema".into(), schema);
        self.push(List::Tools, definition, site);
    }

    pub(super) fn set_server_info(&mut self, site: &Site) {
        self.contract.server_info = Some(self.read_members("serverInfo", site, "/serverInfo"));
    }

    fn next_pointer(&self, list: List) -> String {
        format!("/{}/{}", list.key(), self.contract.list(list).len())
    }

    fn read_members(&mut self, kind: &str, site: &Site, at: &str) -> Map<String, Value> {
        let (known, validator) = &MEMBERS[kind];
        let mut value = site.value().clone();
        self.origins.insert(at.to_owned(), site.clone());
        self.tidy(&mut value, known, site, at);
        for fault in validator
            .check_value(&value)
            .err()
            .iter()
            .flat_map(|faults| faults.iter())
        {
            let member = pointer::segments(fault.pointer())
                .last()
                .unwrap_or_else(|| kind.to_owned());
            let error = Diagnostic::error(format!("`{member}`: {}", fault.message()));
            self.report_at(&format!("{at}{}", fault.pointer()), error);
        }
        match value {
            Value::Object(members) => members,
            _ => Map::new(),
        }
    }

    /// Undoes what a dump of another language's objects does: snake case, and `null` for absent.
    /// Any other slip in a name gets a warning.
    fn tidy(&mut self, value: &mut Value, known: &Value, site: &Site, at: &str) {
        for (index, item) in value.as_array_mut().into_iter().flatten().enumerate() {
            self.tidy(
                item,
                &known["items"],
                &site.child(index),
                &pointer::child(at, index),
            );
        }
        let Some(members) = value.as_object_mut() else {
            return;
        };
        for key in members.keys().cloned().collect::<Vec<_>>() {
            let proper = match key.as_str() {
                "meta" => "_meta".to_owned(),
                _ if key.starts_with(char::is_alphabetic) => key.to_lower_camel_case(),
                _ => key.clone(),
            };
            let Some(known) = known["properties"].get(&proper) else {
                self.check_unknown(&key, members, known, site, at);
                continue;
            };
            if members[&key].is_null() {
                members.shift_remove(&key);
                continue;
            }
            if key != proper && members.get(&proper).is_some_and(|other| !other.is_null()) {
                continue;
            }
            let (site, at) = (site.child(&key), pointer::child(at, &proper));
            if key != proper {
                mend::rename(members, &key, &proper);
                self.origins.insert(at.clone(), site.clone());
            }
            self.tidy(&mut members[&proper], known, &site, &at);
        }
    }

    fn tool_schema(&mut self, site: &Site, at: &str, key: &str) -> Value {
        let reported = self.diagnostics.len();
        let mut schema = self.schema(site, at).unwrap_or_default();
        if self.has_error_since(reported) {
            return schema;
        }
        let is_input = key == "inputSchema";
        let allows_object = |types: &Value| {
            types
                .as_array()
                .is_some_and(|types| types.contains(&"object".into()))
        };
        let mendable = match schema.get("type") {
            Some(kind) if kind == "object" => return schema,
            Some(types) => is_input && allows_object(types),
            None => is_input || schema.get("properties").is_some(),
        };
        if mendable && let Some(members) = schema.as_object_mut() {
            members.shift_insert(0, "type".into(), "object".into());
            let message = format!(
                r#"clients need `"type": "object"` at the root of `{key}`; it is served with that"#
            );
            self.report_mend(Mend {
                flaw: Flaw::RootType,
                pointer: at.to_owned(),
                message,
            });
        } else if is_input {
            let error =
                Diagnostic::error("a tool's arguments are an object, and this schema allows none");
            self.report_at(
                &format!("{at}/type"),
                error.help("make it a property of an object schema"),
            );
        }
        schema
    }

    fn push(&mut self, list: List, definition: Definition, site: &Site) {
        if let Some(identity) = definition.get(list.identity()).and_then(Value::as_str) {
            let site = site.child(list.identity());
            match self.identities.entry((list, identity.to_owned())) {
                Entry::Vacant(vacant) => drop(vacant.insert(site)),
                Entry::Occupied(first) => {
                    let message = format!("the {} `{identity}` is defined twice", list.noun());
                    let found = if self.allows_duplicates {
                        Diagnostic::warning(message)
                    } else {
                        Diagnostic::error(message)
                    };
                    let found = found.help(format!("the first is at {}", first.get().place()));
                    self.report(&site, found);
                }
            }
        }
        self.contract.list_mut(list).push(definition);
    }
}
