//! A tool's result, and its check against the output schema.

use mcpwright_contract::schema::Validator;
use serde::Serialize;
use serde_json::{Map, Value};

use super::Content;
use crate::protocol::{Body, Revision, Written, write_object};

/// A tool's whole result, for when a plain return type does not say enough.
///
/// ```
/// use mcpwright::{Content, ToolResult};
///
/// let result = ToolResult::from("The chart:").and(Content::image(b"\x89PNG", "image/png"));
/// ```
#[derive(Debug, Default)]
pub struct ToolResult {
    /// As JSON text, or why it has none.
    structured: Option<Result<Box<Written>, serde_json::Error>>,
    content: Vec<Content>,
    meta: Option<Box<Map<String, Value>>>,
    is_error: bool,
}

enum Block<'a> {
    /// The text copy of the structured content.
    Copy(&'a Written),
    Own(&'a Content),
}

impl ToolResult {
    /// `structuredContent`, with its text copy as the first block.
    pub fn structured<T: Serialize + ?Sized>(value: &T) -> Self {
        Self {
            structured: Some(Written::of(value)),
            ..Self::default()
        }
    }

    /// A result with `isError`.
    pub fn error(content: impl Into<Content>) -> Self {
        Self {
            is_error: true,
            ..Self::from(content.into())
        }
    }

    /// Adds a block.
    #[must_use]
    pub fn and(mut self, content: impl Into<Content>) -> Self {
        self.content.push(content.into());
        self
    }

    /// Adds a member to the result's `_meta`.
    #[must_use]
    pub fn meta(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.meta
            .get_or_insert_default()
            .insert(key.into(), value.into());
        self
    }

    /// Checks the result against the tool's output schema and writes it. The error is for the log.
    pub(crate) fn encode(
        mut self,
        schema: Option<&Validator>,
        revision: Revision,
    ) -> Result<Body, String> {
        let mut structured = self
            .structured
            .transpose()
            .map_err(|error| format!("its output cannot be serialized: {error}"))?;
        if let Some(schema) = schema.filter(|_| !self.is_error) {
            structured
                .as_mut()
                .ok_or("it has an outputSchema but returned no structured content")?
                .inspect(|output| schema.check(output))
                .map_err(|error| format!("its output cannot be checked: {error}"))?
                .map_err(|faults| format!("its output breaks its outputSchema:\n{faults}"))?;
        }
        let copy = structured.as_deref();
        self.content
            .iter_mut()
            .for_each(|block| revision.fit_content(&mut block.0));
        let blocks = copy
            .map(Block::Copy)
            .into_iter()
            .chain(self.content.iter().map(Block::Own));
        let mut body = Body::with_capacity(
            copy.map_or(0, |json| json.quoted_length() + json.text().len()) + 512,
        )
        .list("content", blocks, |out, block| match block {
            Block::Copy(json) => {
                out.extend_from_slice(br#"{"type":"text","text":"#);
                json.write_quoted(out);
                out.push(b'}');
            }
            Block::Own(block) => write_object(out, &block.0),
        });
        if let Some(json) =
            copy.filter(|json| revision.takes_structured(json.text().starts_with(b"{")))
        {
            body = body.written("structuredContent", |out| {
                out.extend_from_slice(json.text())
            });
        }
        if let Some(written) = structured {
            written.recycle();
        }
        body = body.member("isError", &self.is_error);
        body.is_error = self.is_error;
        Ok(self
            .meta
            .into_iter()
            .flat_map(|meta| *meta)
            .fold(body, |body, (key, value)| body.meta(key, value)))
    }
}

impl From<Vec<Content>> for ToolResult {
    fn from(content: Vec<Content>) -> Self {
        Self {
            content,
            ..Self::default()
        }
    }
}

impl<T: Into<Content>> From<T> for ToolResult {
    fn from(content: T) -> Self {
        vec![content.into()].into()
    }
}

impl From<()> for ToolResult {
    fn from((): ()) -> Self {
        Self::default()
    }
}
