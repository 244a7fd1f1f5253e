//! What the runtime's tests have in common: raw clients, and a record of every message that they see.

mod http;
mod process;
mod transcript;

pub use http::{Events, Http, Session};
use mcpwright::{Value, json};
pub use process::Process;
pub use transcript::{Recorded, Transcript};

/// The latest revision, as it is named on the wire.
pub const STATELESS: &str = "2026-07-28";

/// A stateless request from a client that declares every capability.
pub fn request(id: u64, method: &str, mut params: Value) -> Value {
    let meta = &mut params["_meta"];
    meta["io.modelcontextprotocol/protocolVersion"] = STATELESS.into();
    meta["io.modelcontextprotocol/clientCapabilities"] = capabilities();
    session_request(id, method, params)
}

/// A stateless call of a tool.
pub fn call(id: u64, tool: &str, arguments: Value) -> Value {
    request(
        id,
        "tools/call",
        json!({"name": tool, "arguments": arguments}),
    )
}

/// A request that follows a handshake.
pub fn session_request(id: u64, method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

/// The handshake of a client that declares every capability.
pub fn initialize(revision: &str) -> Value {
    let client = json!({"name": "tests", "version": "1"});
    session_request(
        0,
        "initialize",
        json!({"protocolVersion": revision, "capabilities": capabilities(), "clientInfo": client}),
    )
}

/// Cancels a request.
pub fn cancel(id: u64) -> Value {
    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}})
}

/// The request again, accepting every question that `asked` holds.
pub fn accepting(mut request: Value, asked: &Value) -> Value {
    let questions = asked["result"]["inputRequests"]
        .as_object()
        .unwrap_or_else(|| panic!("{asked}"));
    request["params"]["inputResponses"] = questions
        .keys()
        .map(|key| (key, json!({"action": "accept"})))
        .collect();
    request["params"]["requestState"] = asked["result"]["requestState"].clone();
    request
}

/// The first text of a response to a tool call.
#[track_caller]
pub fn text(response: &Value) -> &str {
    response["result"]["content"][0]["text"]
        .as_str()
        .unwrap_or_else(|| panic!("no text in {response}"))
}

fn capabilities() -> Value {
    json!({"roots": {}, "sampling": {}, "elicitation": {}, "extensions": {"io.modelcontextprotocol/tasks": {}}})
}

/// Fails a test that would otherwise hang. It is no measure of speed.
pub async fn eventually<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(std::time::Duration::from_secs(120), future)
        .await
        .expect("it happens at last")
}
