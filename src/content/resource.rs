//! Resources: their entries in a list, and their contents.

use std::borrow::Cow;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value};

use super::{Annotations, ToolError, base64, object, setters};
use crate::protocol::{Body, Revision, Written, write_object};

/// A resource as it is listed or linked to.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Resource(pub(crate) Map<String, Value>);

impl Resource {
    /// A resource at `uri`.
    pub fn new(uri: impl Into<String>, name: impl Into<String>) -> Self {
        Self(object([
            ("uri", uri.into().into()),
            ("name", name.into().into()),
        ]))
    }

    setters! {
        /// A name for people.
        title(String) => "title";
        /// What it holds.
        description(String) => "description";
        /// Its media type.
        mime_type(String) => "mimeType";
        /// Its size in bytes.
        size(u64) => "size";
        /// Who it is for and how much it matters.
        annotations(Annotations) => "annotations";
        /// Its `_meta`.
        meta(Map<String, Value>) => "_meta";
    }

    /// The URL of its icon.
    #[must_use]
    pub fn icon(mut self, source: impl Into<String>) -> Self {
        self.0.insert(
            "icons".to_owned(),
            serde_json::json!([{"src": source.into()}]),
        );
        self
    }

    pub(crate) fn uri(&self) -> &str {
        self.0
            .get("uri")
            .and_then(Value::as_str)
            .unwrap_or_default()
    }
}

/// The contents of a resource. Its URI and media type default to those of the resource that was read.
#[derive(Clone, Debug, PartialEq)]
pub struct ResourceContents {
    members: Map<String, Value>,
    /// The media type when neither these contents nor their resource name one.
    usual_type: &'static str,
}

impl ResourceContents {
    /// Text.
    pub fn text(text: impl Into<String>) -> Self {
        Self {
            members: object([("text", text.into().into())]),
            usual_type: "text/plain",
        }
    }

    /// Bytes.
    pub fn blob(bytes: impl AsRef<[u8]>) -> Self {
        Self {
            members: object([("blob", base64(bytes.as_ref()))]),
            usual_type: "application/octet-stream",
        }
    }

    /// A value, as JSON text. Fails on NaN, and on a map whose keys are not strings.
    pub fn json<T: Serialize + ?Sized>(value: &T) -> Result<Self, ToolError> {
        let written = Written::of(value)?;
        let contents = Self::text(str::from_utf8(written.text())?);
        written.recycle();
        Ok(Self {
            usual_type: "application/json",
            ..contents
        })
    }

    /// The URI of these contents, as for one file of a folder.
    #[must_use]
    pub fn uri(self, uri: impl Into<String>) -> Self {
        self.with("uri", uri.into().into())
    }

    /// Their media type.
    #[must_use]
    pub fn mime_type(self, mime_type: impl Into<String>) -> Self {
        self.with("mimeType", mime_type.into().into())
    }

    /// Their `_meta`.
    #[must_use]
    pub fn meta(self, meta: Map<String, Value>) -> Self {
        self.with("_meta", meta.into())
    }

    /// Its members, with the best media type that is known.
    pub(super) fn typed_as(mut self, declared: Option<&str>) -> Map<String, Value> {
        self.members
            .entry("mimeType")
            .or_insert_with(|| declared.unwrap_or(self.usual_type).into());
        self.members
    }

    fn with(mut self, member: &str, value: Value) -> Self {
        self.members.insert(member.to_owned(), value);
        self
    }

    pub(crate) fn encode(
        all: Vec<Self>,
        uri: &str,
        mime_type: Option<&str>,
        revision: Revision,
    ) -> Body {
        let complete = |contents: Self| {
            let mut members = contents.typed_as(mime_type);
            members.entry("uri").or_insert_with(|| uri.into());
            revision.fit_metadata(&mut members);
            members
        };
        Body::default().list("contents", all.into_iter().map(complete), |out, members| {
            write_object(out, &members)
        })
    }
}

/// What a resource's handler can return as it is: text, bytes, contents, or an `Option` of those.
pub trait IntoContents {
    /// The contents. None at all means that the resource was not found.
    fn into_contents(self) -> Vec<ResourceContents>;
}

macro_rules! into_contents {
    ($($from:ty => $convert:expr;)*) => {$(
        impl IntoContents for $from {
            fn into_contents(self) -> Vec<ResourceContents> {
                vec![$convert(self)]
            }
        }
    )*};
}

into_contents! {
    String => ResourceContents::text;
    &str => ResourceContents::text;
    Cow<'_, str> => ResourceContents::text;
    &String => ResourceContents::text;
    Box<str> => ResourceContents::text;
    Arc<str> => |text: Self| ResourceContents::text(&*text);
    Vec<u8> => ResourceContents::blob;
    &Vec<u8> => ResourceContents::blob;
    Cow<'_, [u8]> => ResourceContents::blob;
    Box<[u8]> => ResourceContents::blob;
    Arc<[u8]> => ResourceContents::blob;
    bytes::Bytes => ResourceContents::blob;
    &[u8] => ResourceContents::blob;
    ResourceContents => std::convert::identity;
}

/// As `include_bytes!` gives.
impl<const N: usize> IntoContents for &[u8; N] {
    fn into_contents(self) -> Vec<ResourceContents> {
        self.as_slice().into_contents()
    }
}

impl IntoContents for Vec<ResourceContents> {
    fn into_contents(self) -> Self {
        self
    }
}

impl<T: IntoContents> IntoContents for Option<T> {
    fn into_contents(self) -> Vec<ResourceContents> {
        self.map(T::into_contents).unwrap_or_default()
    }
}
