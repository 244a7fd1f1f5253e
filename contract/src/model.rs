//! A contract: what a server's list methods return, in one document.

use serde_json::{Map, Value};

/// A tool, resource, template or prompt, as it is listed.
///
/// It stays a JSON object, so that members this crate does not know survive.
pub type Definition = Map<String, Value>;

/// The member `key` of a definition; null if there is none.
#[cfg(any(feature = "diff", feature = "lint", feature = "reference"))]
pub(crate) fn member<'a>(definition: &'a Definition, key: &str) -> &'a Value {
    definition.get(key).unwrap_or(&Value::Null)
}

/// The member `key` of a definition; empty unless it is a string.
#[cfg(any(feature = "lint", feature = "reference"))]
pub(crate) fn text<'a>(definition: &'a Definition, key: &str) -> &'a str {
    member(definition, key).as_str().unwrap_or_default()
}

/// One of a contract's four lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum List {
    /// `tools`
    Tools,
    /// `resources`
    Resources,
    /// `resourceTemplates`
    ResourceTemplates,
    /// `prompts`
    Prompts,
}

impl List {
    /// Every list, in the order of the canonical document.
    pub const ALL: [Self; 4] = [
        Self::Tools,
        Self::Resources,
        Self::ResourceTemplates,
        Self::Prompts,
    ];

    /// The member of a contract that holds this list.
    pub fn key(self) -> &'static str {
        match self {
            Self::Tools => "tools",
            Self::Resources => "resources",
            Self::ResourceTemplates => "resourceTemplates",
            Self::Prompts => "prompts",
        }
    }

    /// The member of a definition by which a request names it.
    pub fn identity(self) -> &'static str {
        match self {
            Self::Tools | Self::Prompts => "name",
            Self::Resources => "uri",
            Self::ResourceTemplates => "uriTemplate",
        }
    }

    /// What a message calls one entry.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Tools => "tool",
            Self::Resources => "resource",
            Self::ResourceTemplates => "resource template",
            Self::Prompts => "prompt",
        }
    }
}

/// Everything that a server advertises.
///
/// ```
/// use mcpwright_contract::model::Contract;
/// use serde_json::json;
///
/// let document = json!({ "tools": [{ "name": "ping", "inputSchema": { "type": "object" } }] });
/// let contract = Contract::from_value(document.clone()).unwrap();
/// assert!(contract.tool("ping").is_some());
/// assert_eq!(contract.to_value(), document);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contract {
    /// The server's name, version and so on.
    pub server_info: Option<Map<String, Value>>,
    /// How a model should use the server.
    pub instructions: Option<String>,
    /// What `tools/list` returns.
    pub tools: Vec<Definition>,
    /// What `resources/list` returns.
    pub resources: Vec<Definition>,
    /// What `resources/templates/list` returns.
    pub resource_templates: Vec<Definition>,
    /// What `prompts/list` returns.
    pub prompts: Vec<Definition>,
}

impl Contract {
    /// The definitions of one list.
    pub fn list(&self, list: List) -> &[Definition] {
        match list {
            List::Tools => &self.tools,
            List::Resources => &self.resources,
            List::ResourceTemplates => &self.resource_templates,
            List::Prompts => &self.prompts,
        }
    }

    /// The definitions of one list, to change them.
    pub fn list_mut(&mut self, list: List) -> &mut Vec<Definition> {
        match list {
            List::Tools => &mut self.tools,
            List::Resources => &mut self.resources,
            List::ResourceTemplates => &mut self.resource_templates,
            List::Prompts => &mut self.prompts,
        }
    }

    /// The tool of this name.
    pub fn tool(&self, name: &str) -> Option<&Definition> {
        let is_named = |tool: &&Definition| tool.get("name").is_some_and(|own| own == name);
        self.tools.iter().find(is_named)
    }

    /// The canonical document. `tools` is always there; any other list only if it has entries.
    pub fn to_value(&self) -> Value {
        let mut document = Map::new();
        if let Some(info) = &self.server_info {
            document.insert("serverInfo".into(), info.clone().into());
        }
        if let Some(instructions) = &self.instructions {
            document.insert("instructions".into(), instructions.clone().into());
        }
        for list in List::ALL {
            if list == List::Tools || !self.list(list).is_empty() {
                document.insert(list.key().into(), self.list(list).to_vec().into());
            }
        }
        document.into()
    }

    /// Reads a canonical document. The error names the member that has the wrong type.
    pub fn from_value(document: Value) -> Result<Self, String> {
        let Value::Object(mut document) = document else {
            return Err("a contract must be an object".into());
        };
        let mut contract = Self {
            server_info: take(&mut document, "serverInfo")?,
            instructions: take(&mut document, "instructions")?,
            ..Self::default()
        };
        for list in List::ALL {
            *contract.list_mut(list) = take(&mut document, list.key())?.unwrap_or_default();
        }
        Ok(contract)
    }
}

fn take<T: serde::de::DeserializeOwned>(
    document: &mut Map<String, Value>,
    key: &str,
) -> Result<Option<T>, String> {
    serde_json::from_value(document.remove(key).unwrap_or_default())
        .map_err(|error| format!("`{key}`: {error}"))
}
