//! The message reader and dispatch, through the HTTP service. An input is one message.
//! Whatever it is, the reply is one line of JSON-RPC, and never an internal error.

#![no_main]

use std::sync::LazyLock;

use http::request::Builder;
use http::{HeaderValue, Request, Response};
use http_body_util::{BodyExt, Full};
use mcpwright::prelude::*;
use mcpwright::{HttpBody, HttpService, Value, json};
use tokio::runtime::Runtime;
use tower_service::Service;

#[mcp_type]
#[serde(tag = "kind")]
enum Shape {
    Dot,
    Line { points: Vec<(i8, f32)> },
}

#[mcp_type]
struct Name {
    name: String,
}

#[mcp_tool]
async fn draw(
    shape: Option<Shape>,
    #[schema(header = "Id")] id: Option<u64>,
    context: Context,
) -> Option<Shape> {
    context.progress(id.unwrap_or_default() as f64, None);
    shape
}

#[mcp_tool(task = "optional")]
async fn greet(#[ask(Form::new("Who?"))] who: Answer<Name>) -> bool {
    who.accepted().is_some()
}

#[mcp_resource(uri = "n://{id}{/rest*}{?flag}")]
async fn note(id: u8, rest: Vec<String>, flag: Option<bool>) -> String {
    format!("{id} {rest:?} {flag:?}")
}

#[mcp_prompt]
async fn hello(times: Option<u8>) -> String {
    format!("{times:?}")
}

/// The clock is paused, so a request that waits reaches its timeout at once.
static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .start_paused(true)
        .build()
        .unwrap()
});

static SERVER: LazyLock<(HttpService, [HeaderValue; 2])> = LazyLock::new(|| {
    RUNTIME.block_on(async {
        let server = Server::new("fuzz", "1").with(routes![draw, greet, note, hello]).store("memory").ignore_arguments(["x"]);
        let service = server.limits(|limits| limits.task_ttl = std::time::Duration::from_secs(1)).into_service().await.unwrap();
        let session = async |revision: &str| {
            let initialize = json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {"protocolVersion": revision}});
            post(&service, Request::builder(), initialize.to_string().as_bytes()).await.headers()["mcp-session-id"].clone()
        };
        let sessions = [session("2025-03-26").await, session("2025-11-25").await];
        (service, sessions)
    })
});

async fn post(service: &HttpService, request: Builder, body: &[u8]) -> Response<HttpBody> {
    let request = request
        .method("POST")
        .header("host", "localhost")
        .header("content-type", "application/json")
        .header("accept", "application/json");
    service
        .clone()
        .call(
            request
                .body(Full::new(std::io::Cursor::new(body.to_vec())))
                .unwrap(),
        )
        .await
        .unwrap()
}

/// The headers that a stateless client would send with this message.
fn mirroring(message: &[u8]) -> Builder {
    let message: Value = serde_json::from_slice(message).unwrap_or_default();
    let name = ["name", "uri", "taskId"]
        .iter()
        .find_map(|member| message["params"][member].as_str());
    let headers = [
        ("mcp-protocol-version", Some("2026-07-28")),
        ("mcp-method", message["method"].as_str()),
        ("mcp-name", name),
    ];
    let legal = headers
        .into_iter()
        .filter_map(|(name, value)| Some((name, HeaderValue::from_str(value?).ok()?)));
    legal.fold(Request::builder(), |request, (name, value)| {
        request.header(name, value)
    })
}

libfuzzer_sys::fuzz_target!(|message: &[u8]| {
    let (service, sessions) = &*SERVER;
    let in_sessions = sessions
        .iter()
        .map(|session| Request::builder().header("mcp-session-id", session));
    for request in in_sessions.chain([mirroring(message)]) {
        let body = RUNTIME.block_on(async {
            post(service, request, message)
                .await
                .into_body()
                .collect()
                .await
                .unwrap()
                .to_bytes()
        });
        if !body.is_empty() {
            let reply: Value = serde_json::from_slice(&body).unwrap();
            for reply in reply
                .as_array()
                .map_or(std::slice::from_ref(&reply), Vec::as_slice)
            {
                assert!(
                    reply["jsonrpc"] == "2.0"
                        && reply["error"]["code"] != -32603
                        && !body.contains(&b'\n'),
                    "{reply}"
                );
            }
        }
    }
});
