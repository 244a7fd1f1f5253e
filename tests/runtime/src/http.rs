//! A raw Streamable HTTP client.

use std::sync::Arc;

use mcpwright::{Value, json};
use reqwest::header::HeaderMap;
use reqwest::{Method, RequestBuilder, Response};

use crate::{STATELESS, Transcript, eventually, initialize, session_request};

/// An endpoint, and the headers sent to it with every request.
#[derive(Clone)]
pub struct Http {
    /// The endpoint's URL.
    pub url: String,
    client: reqwest::Client,
    headers: HeaderMap,
    transcript: Arc<Transcript>,
}

impl Http {
    /// A client for the endpoint at `url`.
    pub fn new(url: &str) -> Self {
        let client = reqwest::Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .build()
            .unwrap();
        Self {
            url: url.to_owned(),
            client,
            headers: HeaderMap::new(),
            transcript: Arc::default(),
        }
    }

    /// The same, with a header that replaces any usual one.
    pub fn with(&self, name: &'static str, value: &str) -> Self {
        let mut changed = self.clone();
        changed.headers.insert(name, value.parse().unwrap());
        changed
    }

    /// Its `host:port`.
    pub fn address(&self) -> &str {
        self.url.split('/').nth(2).unwrap()
    }

    /// A bare request for a path on the same server.
    pub fn to(&self, method: Method, path: &str) -> RequestBuilder {
        self.client
            .request(method, format!("http://{}{path}", self.address()))
            .headers(self.headers.clone())
    }

    /// Posts a message, with the headers that mirror it if it is stateless.
    pub async fn try_post(&self, message: &Value) -> reqwest::Result<Events> {
        let mut post = self
            .client
            .post(&self.url)
            .header("content-type", "application/json")
            .header("accept", "application/json, text/event-stream");
        let params = &message["params"];
        if params["_meta"]["io.modelcontextprotocol/protocolVersion"] == STATELESS {
            post = post
                .header("mcp-protocol-version", STATELESS)
                .header("mcp-method", message["method"].as_str().unwrap());
            if let Some(name) = ["name", "uri", "taskId"]
                .iter()
                .find_map(|member| params[member].as_str())
            {
                post = post.header("mcp-name", name);
            }
        }
        Ok(self.events(
            eventually(
                post.headers(self.headers.clone())
                    .body(message.to_string())
                    .send(),
            )
            .await?,
            message,
        ))
    }

    /// As [`Http::try_post`], to a server that is up.
    pub async fn post(&self, message: &Value) -> Events {
        self.try_post(message).await.unwrap()
    }

    /// Posts a request and gives the first message that comes back.
    pub async fn exchange(&self, message: &Value) -> Value {
        self.post(message).await.next().await.expect("it responds")
    }

    /// Begins a handshake-era session.
    pub async fn session(&self, revision: &str) -> Session {
        let fresh = Self {
            transcript: Arc::default(),
            ..self.clone()
        };
        let mut events = fresh.post(&initialize(revision)).await;
        assert_eq!(
            events.next().await.unwrap()["result"]["protocolVersion"],
            revision
        );
        let session = Session(
            fresh
                .with("mcp-session-id", events.header("mcp-session-id"))
                .with("mcp-protocol-version", revision),
        );
        assert_eq!(
            session
                .post(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))
                .await
                .status(),
            202
        );
        session
    }

    fn events(&self, response: Response, request: &Value) -> Events {
        Events {
            response,
            unread: Vec::new(),
            request: request.clone(),
            transcript: self.transcript.clone(),
        }
    }
}

/// A client within a session.
pub struct Session(pub Http);

impl Session {
    /// Makes a request.
    pub async fn request(&self, id: u64, method: &str, params: Value) -> Value {
        self.exchange(&session_request(id, method, params)).await
    }

    /// Opens the session's notification stream.
    pub async fn listen(&self) -> Events {
        self.events(
            self.to(Method::GET, "/mcp")
                .header("accept", "text/event-stream")
                .send()
                .await
                .unwrap(),
            &Value::Null,
        )
    }
}

impl std::ops::Deref for Session {
    type Target = Http;

    fn deref(&self) -> &Http {
        &self.0
    }
}

/// A response: one JSON message, or a stream of them.
pub struct Events {
    response: Response,
    unread: Vec<u8>,
    request: Value,
    transcript: Arc<Transcript>,
}

impl Events {
    /// Its HTTP status.
    pub fn status(&self) -> u16 {
        self.response.status().as_u16()
    }

    /// A header, or nothing.
    pub fn header(&self, name: &str) -> &str {
        self.response
            .headers()
            .get(name)
            .map_or("", |value| value.to_str().unwrap())
    }

    /// The next message, or `None` when the body has ended or broken off.
    pub async fn next(&mut self) -> Option<Value> {
        let is_stream = self.header("content-type") == "text/event-stream";
        let message = loop {
            if let Some(end) = self
                .unread
                .iter()
                .position(|byte| *byte == b'\n')
                .filter(|_| is_stream)
            {
                let line: Vec<_> = self.unread.drain(..=end).collect();
                if let Some(data) = line.strip_prefix(b"data: ") {
                    break serde_json::from_slice(data).unwrap();
                }
            } else if let Some(chunk) = eventually(self.response.chunk()).await.ok()? {
                self.unread.extend(chunk);
            } else {
                break serde_json::from_slice::<Value>(&std::mem::take(&mut self.unread)).ok()?;
            }
        };
        // Concurrent requests may share an id, so a response is kept right after its own request.
        self.transcript.add_all(
            [&self.request, &message]
                .into_iter()
                .filter(|message| !message.is_null()),
        );
        Some(message)
    }
}
