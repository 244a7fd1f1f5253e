//! The headers that mirror a stateless request's body, so that a gateway and the server see one call.

use std::borrow::Cow;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::HeaderMap;
use mcpwright_contract::json::Json;

use crate::protocol::{Envelope, Method, RpcError};
use crate::{Context, Route};

pub(crate) const PROTOCOL_VERSION: &str = "mcp-protocol-version";

/// Checks `MCP-Protocol-Version`, `Mcp-Method` and `Mcp-Name`.
pub(crate) fn check_standard(headers: &HeaderMap, envelope: Envelope<'_>) -> Result<(), RpcError> {
    // A body that names no revision has its own error.
    let Some(version) = envelope.declared_version().and_then(Json::as_str) else {
        return Ok(());
    };
    compare(
        PROTOCOL_VERSION,
        plain(headers, PROTOCOL_VERSION)?,
        Some(version),
    )?;
    compare(
        "mcp-method",
        plain(headers, "mcp-method")?,
        Some(envelope.method),
    )?;
    match Method::parse(envelope.method)
        .target_param()
        .and_then(|param| envelope.params.get(param)?.as_str())
    {
        Some(target) => compare(
            "mcp-name",
            decoded(headers, "mcp-name")?.as_deref(),
            Some(target),
        ),
        None => Ok(()),
    }
}

/// Checks the `Mcp-Param-*` header of each argument that the tool marks with `x-mcp-header`.
pub(super) fn check_parameters(
    context: &Context,
    route: &Route,
    arguments: Json<'_>,
) -> Result<(), RpcError> {
    let Some(headers) = context
        .headers()
        .filter(|_| context.revision().is_stateless())
    else {
        return Ok(());
    };
    for parameter in &route.definition.details().mirrored {
        let name = format!("mcp-param-{}", parameter.header);
        let header = decoded(headers, &name)?;
        let value = parameter
            .path
            .iter()
            .try_fold(arguments, |json, key| json.get(key))
            .filter(|value| !value.is_null());
        match value {
            Some(value) if value.as_str().is_none() => {
                let literal = value.as_i64().map_or_else(
                    || value.to_value().to_string(),
                    |integer| integer.to_string(),
                );
                // Integers are compared as numbers, so `42.0` is 42.
                let whole = header.as_deref().map(|text| {
                    text.split_once('.')
                        .filter(|(_, zeros)| {
                            value.as_i64().is_some() && zeros.bytes().all(|digit| digit == b'0')
                        })
                        .map_or(text, |(whole, _)| whole)
                });
                compare(&name, whole, Some(&literal))?;
            }
            _ => compare(&name, header.as_deref(), value.and_then(Json::as_str))?,
        }
    }
    Ok(())
}

/// Values are not echoed: a parameter may be private, and errors get logged.
fn compare(name: &str, header: Option<&str>, body: Option<&str>) -> Result<(), RpcError> {
    match header {
        _ if header == body => Ok(()),
        Some(_) => Err(RpcError::header_mismatch(format_args!(
            "the `{name}` header differs from the body"
        ))),
        None => Err(RpcError::header_mismatch(format_args!(
            "the `{name}` header is missing"
        ))),
    }
}

fn plain<'a>(headers: &'a HeaderMap, name: &str) -> Result<Option<&'a str>, RpcError> {
    let mut values = headers.get_all(name).iter();
    match (values.next().map(|value| value.to_str()), values.next()) {
        (None, _) => Ok(None),
        (Some(Ok(text)), None) => Ok(Some(text.trim_ascii())),
        _ => Err(RpcError::header_mismatch(format_args!(
            "the `{name}` header is repeated, or is not visible ASCII"
        ))),
    }
}

fn decoded<'a>(headers: &'a HeaderMap, name: &str) -> Result<Option<Cow<'a, str>>, RpcError> {
    let Some(text) = plain(headers, name)? else {
        return Ok(None);
    };
    let Some(encoded) = text
        .strip_prefix("=?base64?")
        .and_then(|rest| rest.strip_suffix("?="))
    else {
        return Ok(Some(text.into()));
    };
    match BASE64_STANDARD.decode(encoded).map(String::from_utf8) {
        Ok(Ok(text)) => Ok(Some(text.into())),
        _ => Err(RpcError::header_mismatch(format_args!(
            "the `{name}` header is not Base64 of UTF-8 text"
        ))),
    }
}
