//! One connection to a server: lines on stdio, or HTTP/1.1 with JSON or SSE replies.
//!
//! A general HTTP client would cost the driver as much as the call costs the server, on the same cores.

use std::collections::VecDeque;
use std::io::Write;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};

use crate::request::Request;

/// Ids have a fixed width, so that one can replace another in place.
const FIRST_ID: u64 = 1_000_000_000;
pub const ID_DIGITS: usize = 10;

pub struct Link {
    pub sender: Sender,
    pub receiver: Receiver,
}

pub struct Sender {
    output: Box<dyn AsyncWrite + Unpin>,
    /// The lines that every HTTP request has. `None` on stdio.
    headers: Option<String>,
    is_handshake: bool,
    pub next_id: u64,
}

/// A request as bytes, to be sent many times.
pub struct Frame {
    bytes: Vec<u8>,
    id_at: usize,
}

pub struct Receiver {
    input: BufReader<Box<dyn AsyncRead + Unpin>>,
    is_http: bool,
    message: Vec<u8>,
    /// The unread part of a chunked body, and whether that is an event stream.
    chunked: Option<(Vec<u8>, bool)>,
    events: VecDeque<Vec<u8>>,
    session: Option<String>,
}

impl Link {
    pub fn new(
        input: impl AsyncRead + Unpin + 'static,
        output: impl AsyncWrite + Unpin + 'static,
        headers: Option<String>,
        is_handshake: bool,
    ) -> Self {
        let receiver = Receiver {
            input: BufReader::with_capacity(1 << 16, Box::new(input)),
            is_http: headers.is_some(),
            message: Vec::new(),
            chunked: None,
            events: VecDeque::new(),
            session: None,
        };
        Self {
            sender: Sender {
                output: Box::new(output),
                headers,
                is_handshake,
                next_id: FIRST_ID,
            },
            receiver,
        }
    }

    /// The first exchange, in either era.
    pub async fn introduce(&mut self) -> Result<()> {
        let client = json!({"name": "driver", "version": "1"});
        let request = match self.sender.is_handshake {
            true => Request::new(
                "initialize",
                json!({"protocolVersion": self.sender.revision(), "capabilities": {}, "clientInfo": client}),
            ),
            false => Request::new("server/discover", json!({})),
        };
        let reply = self.exchange(&request).await?;
        ensure!(
            reply["result"]["capabilities"].is_object(),
            "wrong introduction: {reply}"
        );
        if let Some((headers, session)) = self
            .sender
            .headers
            .as_mut()
            .zip(self.receiver.session.take())
        {
            headers.push_str(&format!("mcp-session-id: {session}\r\n"));
        }
        if self.sender.is_handshake {
            let method = "notifications/initialized";
            let bytes = self
                .sender
                .wrap(&json!({"jsonrpc": "2.0", "method": method}))
                .0;
            self.sender.output.write_all(&bytes).await?;
        }
        Ok(())
    }

    /// Sends a request, and gives the next message.
    pub async fn exchange(&mut self, request: &Request) -> Result<Value> {
        let mut frame = self.sender.frame(request);
        let id = self.sender.next_id;
        self.sender.send(&mut frame).await?;
        let reply = self.receiver.next_value().await?;
        ensure!(
            reply.get("id").is_none_or(|other| other == id),
            "not the reply to {id}: {reply}"
        );
        Ok(reply)
    }
}

impl Sender {
    fn revision(&self) -> &'static str {
        if self.is_handshake {
            "2025-11-25"
        } else {
            "2026-07-28"
        }
    }

    pub fn frame(&self, request: &Request) -> Frame {
        let mut params = request.params.clone();
        if !self.is_handshake {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": self.revision(),
                "io.modelcontextprotocol/clientInfo": {"name": "driver", "version": "1"},
                "io.modelcontextprotocol/clientCapabilities": {"elicitation": {"form": {}}, "extensions": {"io.modelcontextprotocol/tasks": {}}},
            });
        }
        let (bytes, body_at) = self.wrap(
            &json!({"jsonrpc": "2.0", "id": FIRST_ID, "method": request.method, "params": params}),
        );
        Frame {
            bytes,
            id_at: body_at + r#"{"jsonrpc":"2.0","id":"#.len(),
        }
    }

    /// A message in its transport's framing, and where it starts.
    fn wrap(&self, message: &Value) -> (Vec<u8>, usize) {
        let body = message.to_string();
        let Some(headers) = &self.headers else {
            return ((body + "\n").into_bytes(), 0);
        };
        let mut head = format!(
            "POST /mcp HTTP/1.1\r\n{headers}mcp-protocol-version: {}\r\ncontent-length: {}\r\n",
            self.revision(),
            body.len()
        );
        let name = ["name", "uri", "taskId"]
            .iter()
            .find_map(|key| message["params"].get(key));
        for (header, value) in [("mcp-method", message.get("method")), ("mcp-name", name)] {
            if let Some(value) = value.and_then(Value::as_str).filter(|_| !self.is_handshake) {
                head += &format!("{header}: {value}\r\n");
            }
        }
        (format!("{head}\r\n{body}").into_bytes(), head.len() + 2)
    }

    /// Sends the frame under the next id.
    pub async fn send(&mut self, frame: &mut Frame) -> Result<()> {
        write!(
            &mut frame.bytes[frame.id_at..][..ID_DIGITS],
            "{}",
            self.next_id
        )?;
        self.next_id += 1;
        self.output.write_all(&frame.bytes).await?;
        Ok(self.output.flush().await?)
    }
}

impl Receiver {
    pub async fn next_value(&mut self) -> Result<Value> {
        let message = self.next().await?;
        serde_json::from_slice(message)
            .map_err(|_| anyhow::anyhow!("not JSON: {:.600}", String::from_utf8_lossy(message)))
    }

    /// The next JSON-RPC message.
    pub async fn next(&mut self) -> Result<&[u8]> {
        if !self.is_http {
            self.read_line().await?;
            return Ok(&self.message);
        }
        loop {
            if let Some(event) = self.events.pop_front() {
                self.message = event;
                return Ok(&self.message);
            }
            match self.chunked.take() {
                Some((body, is_stream)) => self.read_chunk(body, is_stream).await?,
                None => self.read_response().await?,
            }
        }
    }

    async fn read_line(&mut self) -> Result<()> {
        self.message.clear();
        ensure!(
            self.input.read_until(b'\n', &mut self.message).await? > 0,
            "the server closed the connection"
        );
        Ok(())
    }

    async fn read_more(&mut self, body: &mut Vec<u8>, length: usize) -> Result<()> {
        let start = body.len();
        body.resize(start + length, 0);
        Ok(self.input.read_exact(&mut body[start..]).await.map(drop)?)
    }

    async fn read_response(&mut self) -> Result<()> {
        self.read_line().await?;
        let is_accepted = self.message.starts_with(b"HTTP/1.1 202");
        let (mut length, mut is_stream) = (None, false);
        loop {
            self.read_line().await?;
            // Both servers are on hyper, which writes names in lower case.
            match str::from_utf8(&self.message)?.trim_end().split_once(": ") {
                Some(("content-length", value)) => length = Some(value.parse()?),
                Some(("content-type", value)) => is_stream = value.starts_with("text/event-stream"),
                Some(("mcp-session-id", value)) => self.session = Some(value.to_owned()),
                Some(_) => {}
                None => break,
            }
        }
        let mut body = Vec::new();
        match length {
            Some(length) => {
                self.read_more(&mut body, length).await?;
                self.events.extend((!is_accepted).then_some(body));
            }
            None => self.chunked = Some((body, is_stream)),
        }
        Ok(())
    }

    async fn read_chunk(&mut self, mut body: Vec<u8>, is_stream: bool) -> Result<()> {
        self.read_line().await?;
        let length = usize::from_str_radix(str::from_utf8(&self.message)?.trim_end(), 16)?;
        self.read_more(&mut body, length).await?;
        self.read_line().await?;
        if is_stream && body.ends_with(b"\n\n") {
            let data = body
                .split(|&byte| byte == b'\n')
                .filter_map(|line| line.strip_prefix(b"data:"));
            self.events.extend(
                data.map(|data| data.trim_ascii().to_vec())
                    .filter(|data| !data.is_empty()),
            );
            body.clear();
        }
        match length {
            0 => self.events.extend((!is_stream).then_some(body)),
            _ => self.chunked = Some((body, is_stream)),
        }
        Ok(())
    }
}
