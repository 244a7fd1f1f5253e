//! A route's entry in a list, kept as the text that is sent.

use std::borrow::Cow;
use std::sync::OnceLock;

use mcpwright_contract::header::{MirroredParameter, mirrored_parameters};
use serde_json::{Map, Value};

use super::Kind;
use crate::Revision;

pub(crate) struct Definition {
    text: Cow<'static, str>,
    /// The text for each revision that needs another one.
    fitted: [OnceLock<Option<Box<str>>>; Revision::ALL.len()],
    details: OnceLock<Box<Details>>,
}

/// What some calls need to know of a definition. Read on first use, so that start-up parses nothing.
pub(crate) struct Details {
    pub properties: Vec<String>,
    pub mirrored: Vec<MirroredParameter>,
    pub mime_type: Option<String>,
}

impl Definition {
    pub fn new(text: Cow<'static, str>) -> Self {
        Self {
            text,
            fitted: Default::default(),
            details: OnceLock::new(),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn to_object(&self) -> Map<String, Value> {
        serde_json::from_str(&self.text).unwrap_or_default()
    }

    pub fn text_for(&self, kind: Kind, revision: Revision) -> &str {
        if revision == Revision::LATEST {
            return &self.text;
        }
        let fitted = self.fitted[revision as usize].get_or_init(|| {
            let mut object = self.to_object();
            match kind {
                Kind::Tool => revision.fit_tool(&mut object),
                Kind::Prompt | Kind::Resource => revision.fit_metadata(&mut object),
            }
            Some(Value::Object(object).to_string())
                .filter(|text| *text != self.text)
                .map(String::into_boxed_str)
        });
        fitted.as_deref().unwrap_or(&self.text)
    }

    pub fn details(&self) -> &Details {
        self.details.get_or_init(|| {
            let definition = Value::Object(self.to_object());
            let input = &definition["inputSchema"];
            Box::new(Details {
                properties: input["properties"]
                    .as_object()
                    .into_iter()
                    .flat_map(Map::keys)
                    .cloned()
                    .collect(),
                mirrored: mirrored_parameters(input).unwrap_or_default(),
                mime_type: definition["mimeType"].as_str().map(str::to_owned),
            })
        })
    }
}
