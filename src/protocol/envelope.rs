//! Tells what kind of JSON-RPC message a document is.

use mcpwright_contract::json::Json;
use serde::{Deserialize, Serialize};

use super::{Revision, RpcError, key};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum RequestId {
    Number(i64),
    Large(u64),
    Text(Box<str>),
}

impl RequestId {
    pub fn read(json: Json<'_>) -> Option<Self> {
        let text = || json.as_str().map(|text| Self::Text(text.into()));
        json.as_i64()
            .map(Self::Number)
            .or_else(text)
            .or_else(|| json.as_u64().map(Self::Large))
    }
}

pub(crate) enum Message<'a> {
    Request(RequestId, Envelope<'a>),
    Notification(Envelope<'a>),
    /// The client's result for one of our questions; `None` when it answered with an error.
    Response(Option<RequestId>, Option<Json<'a>>),
    Invalid(Option<RequestId>, RpcError),
}

#[derive(Clone, Copy)]
pub(crate) struct Envelope<'a> {
    pub method: &'a str,
    pub params: Json<'a>,
}

impl<'a> Message<'a> {
    pub fn read(root: Json<'a>) -> Self {
        let [
            mut version,
            mut id,
            mut method,
            mut params,
            mut result,
            mut error,
        ] = [None; 6];
        let mut repeated = false;
        for (name, value) in root.members() {
            let slot = match name {
                "jsonrpc" => &mut version,
                "id" => &mut id,
                "method" => &mut method,
                "params" => &mut params,
                "result" => &mut result,
                "error" => &mut error,
                _ => continue,
            };
            repeated |= slot.replace(value).is_some();
        }
        let request_id = id.and_then(RequestId::read);
        let params = params
            .filter(|params| !params.is_null())
            .unwrap_or(Json::EMPTY_OBJECT);
        let problem = match method.map(Json::as_str) {
            _ if !root.is_object() => "a message is a JSON object",
            _ if version.and_then(Json::as_str) != Some("2.0") => "`jsonrpc` must be \"2.0\"",
            _ if repeated || repeats_routing_param(params) => "a member appears twice",
            None if result.is_some() || error.is_some() => {
                return Self::Response(request_id, result);
            }
            None | Some(None) => "`method` must be a string",
            Some(Some(_)) if !params.is_object() => "`params` must be an object",
            Some(Some(method)) => match (id, request_id) {
                (None, _) => return Self::Notification(Envelope { method, params }),
                (_, Some(id)) => return Self::Request(id, Envelope { method, params }),
                (_, None) => {
                    return Self::Invalid(
                        None,
                        RpcError::invalid_request("`id` must be a string or an integer"),
                    );
                }
            },
        };
        Self::Invalid(request_id, RpcError::invalid_request(problem))
    }
}

/// A gateway that read the other copy would see a different call from the one that runs.
fn repeats_routing_param(params: Json<'_>) -> bool {
    let mut seen = [false; 5];
    params.members().any(|(name, _)| {
        let position = ["name", "arguments", "_meta", "uri", "taskId"]
            .iter()
            .position(|routing| *routing == name);
        position.is_some_and(|position| std::mem::replace(&mut seen[position], true))
    })
}

impl<'a> Envelope<'a> {
    /// The revision that the request names for itself, as stateless ones do.
    pub fn declared_version(self) -> Option<Json<'a>> {
        self.params.get("_meta")?.get(key::PROTOCOL_VERSION)
    }

    /// Whether it names a revision, other than one with a handshake.
    pub fn is_stateless(self) -> bool {
        self.declared_version().is_some_and(|version| {
            version
                .as_str()
                .and_then(Revision::parse)
                .is_none_or(Revision::is_stateless)
        })
    }
}

pub(crate) fn text_param<'a>(params: Json<'a>, name: &str) -> Result<&'a str, RpcError> {
    params
        .get(name)
        .and_then(Json::as_str)
        .ok_or_else(|| RpcError::invalid_params(format_args!("`{name}` must be a string")))
}
