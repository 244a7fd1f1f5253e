//! Where the next page of a list begins.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use mcpwright_contract::json::Json;

use super::RpcError;

pub(crate) fn cursor(list: &str, last_key: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(format!("{list} {last_key}"))
}

/// The key that the request's cursor names, if it has a cursor.
pub(crate) fn read_cursor(params: Json<'_>, list: &str) -> Result<Option<String>, RpcError> {
    let decode = |cursor: &str| {
        let text = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(cursor).ok()?).ok()?;
        Some(text.strip_prefix(list)?.strip_prefix(' ')?.to_owned())
    };
    params
        .get("cursor")
        .filter(|cursor| !cursor.is_null())
        .map(|cursor| cursor.as_str().and_then(decode).ok_or_else(bad_cursor))
        .transpose()
}

pub(crate) fn bad_cursor() -> RpcError {
    RpcError::invalid_params("Invalid cursor; list again from the start")
}
