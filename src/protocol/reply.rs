//! Writes the messages that the server sends, straight into byte buffers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::json::{close, write_json};
use super::{RequestId, RpcError, key, spare};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ResultType {
    #[default]
    Complete,
    InputRequired,
    Task,
}

impl ResultType {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Complete => "complete",
            Self::InputRequired => "input_required",
            Self::Task => "task",
        }
    }
}

/// A result, less what each revision wraps around it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Body {
    /// Members as JSON text, each followed by a comma.
    #[serde(with = "as_text")]
    members: Vec<u8>,
    meta: Option<Box<Map<String, Value>>>,
    pub result_type: ResultType,
    pub is_error: bool,
}

impl Body {
    pub fn with_capacity(bytes: usize) -> Self {
        Self {
            members: spare::with_capacity(bytes),
            ..Self::default()
        }
    }

    pub fn member(self, name: &'static str, value: &(impl Serialize + ?Sized)) -> Self {
        self.written(name, |out| write_json(out, value))
    }

    pub fn optional(self, name: &'static str, value: Option<&(impl Serialize + ?Sized)>) -> Self {
        match value {
            Some(value) => self.member(name, value),
            None => self,
        }
    }

    /// Adds a member whose JSON text `write` appends.
    pub fn written(mut self, name: &'static str, write: impl FnOnce(&mut Vec<u8>)) -> Self {
        write_pieces(&mut self.members, ["\"", name, "\":"]);
        write(&mut self.members);
        self.members.push(b',');
        self
    }

    /// Adds an array, each of whose items `write` appends.
    pub fn list<T>(
        self,
        name: &'static str,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Vec<u8>, T),
    ) -> Self {
        self.written(name, |out| {
            out.push(b'[');
            for item in items {
                write(out, item);
                out.push(b',');
            }
            close(out, b']');
        })
    }

    pub fn meta(mut self, name: impl Into<String>, value: Value) -> Self {
        self.meta.get_or_insert_default().insert(name.into(), value);
        self
    }

    pub fn of_type(self, result_type: ResultType) -> Self {
        Self {
            result_type,
            ..self
        }
    }

    /// Writes the result object. A stateless one, given `server_info`, also names its type and its server.
    pub fn write(&self, out: &mut Vec<u8>, server_info: Option<&str>) {
        out.push(b'{');
        out.extend_from_slice(&self.members);
        self.write_end(out, server_info);
    }

    /// What follows the members.
    fn write_end(&self, out: &mut Vec<u8>, server_info: Option<&str>) {
        if server_info.is_some() {
            write_pieces(out, ["\"resultType\":\"", self.result_type.as_str(), "\","]);
        }
        if server_info.is_some() || self.meta.is_some() {
            out.extend_from_slice(br#""_meta":{"#);
            for (name, value) in self.meta.iter().flat_map(|meta| meta.iter()) {
                write_json(out, name);
                out.push(b':');
                write_json(out, value);
                out.push(b',');
            }
            if let Some(info) = server_info.filter(|_| {
                self.meta
                    .as_ref()
                    .is_none_or(|meta| !meta.contains_key(key::SERVER_INFO))
            }) {
                write_pieces(out, ["\"", key::SERVER_INFO, "\":", info]);
            }
            close(out, b'}');
        }
        close(out, b'}');
    }
}

fn write_pieces<const N: usize>(out: &mut Vec<u8>, pieces: [&str; N]) {
    pieces
        .iter()
        .for_each(|piece| out.extend_from_slice(piece.as_bytes()));
}

/// How a request ended.
pub(crate) type Conclusion = Result<Body, RpcError>;

/// The response to one request.
pub(crate) struct Reply {
    /// Absent when the request was too broken to have one.
    pub id: Option<RequestId>,
    pub outcome: Result<Body, RpcError>,
    /// The server's name and version as JSON, for a stateless request only.
    pub server_info: Option<Arc<str>>,
}

impl Reply {
    pub fn error(id: Option<RequestId>, error: RpcError) -> Self {
        Self {
            id,
            outcome: Err(error),
            server_info: None,
        }
    }

    pub fn write(self, out: &mut Vec<u8>) {
        let is_first = out.is_empty();
        out.extend_from_slice(br#"{"jsonrpc":"2.0""#);
        if let Some(id) = &self.id {
            out.extend_from_slice(br#","id":"#);
            write_json(out, id);
        }
        match self.outcome {
            Ok(mut body) => {
                out.extend_from_slice(br#","result":{"#);
                if is_first && body.members.len() > out.capacity() - out.len() {
                    // Fresh pages for a copy of a large result would cost more than writing it.
                    body.members.splice(..0, out.drain(..));
                    std::mem::swap(out, &mut body.members);
                } else {
                    out.extend_from_slice(&body.members);
                }
                body.write_end(out, self.server_info.as_deref());
                spare::keep_if_small(body.members);
            }
            Err(error) => {
                out.extend_from_slice(br#","error":"#);
                write_json(out, &error);
            }
        }
        out.push(b'}');
    }
}

pub(crate) fn write_notification(out: &mut Vec<u8>, method: &str, params: &Body) {
    out.extend_from_slice(br#"{"jsonrpc":"2.0","method":"#);
    write_json(out, method);
    out.extend_from_slice(br#","params":"#);
    params.write(out, None);
    out.push(b'}');
}

pub(crate) fn write_request(
    out: &mut Vec<u8>,
    id: &str,
    method: &str,
    params: &Map<String, Value>,
) {
    let request = Body::default()
        .member("jsonrpc", "2.0")
        .member("id", id)
        .member("method", method);
    request.member("params", params).write(out, None);
}

mod as_text {
    use serde::{Deserialize, Deserializer, Serializer, ser::Error};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(str::from_utf8(bytes).map_err(S::Error::custom)?)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        String::deserialize(deserializer).map(String::into_bytes)
    }
}
