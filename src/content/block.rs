//! Content blocks: text, images, audio, links and embedded resources.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Resource, ResourceContents, base64, fraction, object, setters};

/// One block of content in a tool's result, a prompt or a sampling message.
///
/// ```
/// use mcpwright::{Annotations, Content, Role};
///
/// let chart = Content::image(b"\x89PNG", "image/png").annotations(Annotations::default().audience([Role::User]));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Content(pub(crate) Map<String, Value>);

impl Content {
    /// Plain text or Markdown.
    pub fn text(text: impl Into<String>) -> Self {
        Self(object([
            ("type", "text".into()),
            ("text", text.into().into()),
        ]))
    }

    /// An image, from its bytes.
    pub fn image(bytes: impl AsRef<[u8]>, mime_type: impl Into<String>) -> Self {
        Self::media("image", bytes.as_ref(), mime_type.into())
    }

    /// A sound, from its bytes.
    pub fn audio(bytes: impl AsRef<[u8]>, mime_type: impl Into<String>) -> Self {
        Self::media("audio", bytes.as_ref(), mime_type.into())
    }

    /// A link to a resource that the client can read.
    pub fn link(resource: Resource) -> Self {
        let mut block = object([("type", "resource_link".into())]);
        block.extend(resource.0);
        Self(block)
    }

    /// A resource with its contents.
    pub fn embedded(uri: impl Into<String>, contents: ResourceContents) -> Self {
        Self(object([
            ("type", "resource".into()),
            ("resource", contents.uri(uri).typed_as(None).into()),
        ]))
    }

    setters! {
        /// Says who the block is for and how much it matters.
        annotations(Annotations) => "annotations";
        /// Sets the block's `_meta`.
        meta(Map<String, Value>) => "_meta";
    }

    /// The text of a text block.
    pub fn as_text(&self) -> Option<&str> {
        self.0.get("text")?.as_str()
    }

    /// The block as it is on the wire.
    pub fn as_json(&self) -> &Map<String, Value> {
        &self.0
    }

    fn media(kind: &str, bytes: &[u8], mime_type: String) -> Self {
        Self(object([
            ("type", kind.into()),
            ("data", base64(bytes)),
            ("mimeType", mime_type.into()),
        ]))
    }
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::text(text)
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self::text(text)
    }
}

/// A side of a conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The person.
    User,
    /// The model.
    Assistant,
}

/// Hints on how a client should use content or a resource.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Annotations(Map<String, Value>);

impl Annotations {
    setters! {
        /// Who it is meant for.
        audience(Vec<Role>) => "audience";
        /// When it last changed, in ISO 8601.
        last_modified(String) => "lastModified";
    }

    /// How much it matters, from 0 to 1. Other values are brought into that range.
    #[must_use]
    pub fn priority(mut self, priority: f64) -> Self {
        self.0.insert("priority".to_owned(), fraction(priority));
        self
    }
}
