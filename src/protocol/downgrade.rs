//! Rewrites what the server sends so that an older revision gets only what it understands.

use serde_json::{Map, Value, json};

use super::Revision::{self, V2025_03_26, V2025_06_18, V2025_11_25};

type Object = Map<String, Value>;

impl Revision {
    /// Removes each member that is newer than this revision.
    fn prune(self, object: &mut Object, introduced: &[(&str, Revision)]) {
        for (member, _) in introduced.iter().filter(|(_, since)| self < *since) {
            object.shift_remove(*member);
        }
    }

    /// Fits the members that resources, prompts, tools and content have in common.
    pub(crate) fn fit_metadata(self, object: &mut Object) {
        self.prune(
            object,
            &[
                ("title", V2025_06_18),
                ("_meta", V2025_06_18),
                ("icons", V2025_11_25),
            ],
        );
        if let Some(Value::Object(annotations)) = object.get_mut("annotations") {
            self.prune(annotations, &[("lastModified", V2025_06_18)]);
        }
        if let Some(Value::Array(arguments)) = object.get_mut("arguments") {
            arguments
                .iter_mut()
                .filter_map(Value::as_object_mut)
                .for_each(|argument| self.fit_metadata(argument));
        }
    }

    pub(crate) fn fit_tool(self, tool: &mut Object) {
        self.fit_metadata(tool);
        self.prune(
            tool,
            &[("annotations", V2025_03_26), ("execution", V2025_11_25)],
        );
        if tool
            .get("outputSchema")
            .is_some_and(|schema| !self.takes_structured(schema["type"] == "object"))
        {
            tool.shift_remove("outputSchema");
        }
        if self.is_stateless() {
            return;
        }
        // Before 2026-07-28 a top-level property's schema had to be an object.
        for member in ["inputSchema", "outputSchema"] {
            let properties = tool
                .get_mut(member)
                .and_then(|schema| schema.get_mut("properties")?.as_object_mut());
            for property in properties.into_iter().flat_map(Map::values_mut) {
                if let Value::Bool(allowed) = *property {
                    *property = if allowed {
                        json!({})
                    } else {
                        json!({"not": {}})
                    };
                }
            }
        }
    }

    /// A block of a kind that the revision lacks becomes text that says what it was.
    pub(crate) fn fit_content(self, block: &mut Object) {
        let text = |member: &str| {
            block
                .get(member)
                .and_then(Value::as_str)
                .unwrap_or_default()
        };
        let stand_in = match text("type") {
            "audio" if self < V2025_03_26 => Some(format!(
                "[{} audio, which MCP {self} cannot carry]",
                text("mimeType")
            )),
            "resource_link" if self < V2025_06_18 => {
                Some(format!("{}: {}", text("name"), text("uri")))
            }
            _ => None,
        };
        if let Some(text) = stand_in {
            *block =
                Object::from_iter([("type".into(), "text".into()), ("text".into(), text.into())]);
        }
        self.fit_metadata(block);
        if let Some(Value::Object(contents)) = block.get_mut("resource") {
            self.fit_metadata(contents);
        }
    }

    pub(crate) fn fit_server_info(self, info: &mut Object) {
        self.fit_metadata(info);
        self.prune(
            info,
            &[("description", V2025_11_25), ("websiteUrl", V2025_11_25)],
        );
    }

    pub(crate) fn fit_capabilities(self, capabilities: &mut Object) {
        self.prune(
            capabilities,
            &[("completions", V2025_03_26), ("tasks", V2025_11_25)],
        );
        capabilities.shift_remove(if self.is_stateless() {
            "tasks"
        } else {
            "extensions"
        });
    }

    /// Fits the parameters of a question. False when this revision cannot express it.
    pub(crate) fn fit_question(self, params: &mut Object) -> bool {
        if self.is_stateless() {
            params.shift_remove("elicitationId");
        }
        if self >= V2025_11_25 {
            return true;
        }
        if params
            .shift_remove("mode")
            .is_some_and(|mode| mode == "url")
        {
            return false;
        }
        let fields = params
            .get_mut("requestedSchema")
            .and_then(|schema| schema.get_mut("properties")?.as_object_mut());
        for field in fields
            .into_iter()
            .flat_map(Map::values_mut)
            .filter_map(Value::as_object_mut)
        {
            if field.get("type").is_some_and(|kind| kind == "array") {
                return false;
            }
            if let Some(Value::Array(choices)) = field.shift_remove("oneOf") {
                let column = |member: &str| {
                    choices
                        .iter()
                        .map(|choice| choice[member].clone())
                        .collect()
                };
                field.insert("enum".into(), column("const"));
                field.insert("enumNames".into(), column("title"));
            }
        }
        let messages = params.get_mut("messages").and_then(Value::as_array_mut);
        messages
            .into_iter()
            .flatten()
            .all(|message| match message.get_mut("content") {
                Some(Value::Object(block)) => {
                    self.fit_content(block);
                    true
                }
                _ => false,
            })
    }
}
