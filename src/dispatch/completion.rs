//! `completion/complete`.

use mcpwright_contract::json::Json;

use super::calls::find;
use crate::protocol::{Body, Conclusion, RpcError, text_param};
use crate::{Completion, Context, Kind, ToolError};

/// The most values that MCP lets one result carry.
const MOST_VALUES: usize = 100;

pub(super) async fn complete(context: Context) -> Conclusion {
    let member = |name| context.param(name).unwrap_or(Json::EMPTY_OBJECT);
    let (reference, argument) = (member("ref"), member("argument"));
    let route = match text_param(reference, "type")? {
        "ref/prompt" => find(&context, Kind::Prompt, text_param(reference, "name")?)?,
        "ref/resource" => find(&context, Kind::Resource, text_param(reference, "uri")?)?,
        other => return Err(RpcError::unknown("kind of reference", other)),
    };
    let parameter = text_param(argument, "name")?;
    let request = Completion {
        value: text_param(argument, "value")?.to_owned(),
        arguments: member("context")
            .get("arguments")
            .and_then(|arguments| arguments.read().ok())
            .unwrap_or_default(),
        context: context.clone(),
    };
    let values = route
        .hooks
        .complete(parameter, request)
        .await
        .ok_or_else(|| RpcError::unknown("argument", parameter))?
        .map_err(ToolError::into_rpc)?;
    let sent = &values[..values.len().min(MOST_VALUES)];
    let completion = Body::with_capacity(1024)
        .member("values", sent)
        .member("total", &values.len())
        .member("hasMore", &(sent.len() < values.len()));
    Ok(Body::default().written("completion", |out| completion.write(out, None)))
}
