//! A Streamable HTTP server. rmcp runs the transport; the requests are posted here, to see their results.

use std::collections::HashMap;
use std::error::Error;
use std::sync::Arc;

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, WWW_AUTHENTICATE};
use reqwest::{Client, Response, StatusCode, Url, redirect};
use rmcp::model::ClientJsonRpcMessage;
use rmcp::transport::streamable_http_client::{
    SseError, StreamableHttpClient, StreamableHttpClientTransport,
    StreamableHttpClientTransportConfig, StreamableHttpError, StreamableHttpPostResponse,
};
use serde_json::Value;
use sse_stream::{Sse, SseStream};

use super::watch::{LARGEST_MESSAGE, Watch};

const SESSION_HEADER: &str = "mcp-session-id";

pub type Header = (HeaderName, HeaderValue);
type Headers = HashMap<HeaderName, HeaderValue>;
type Events = BoxStream<'static, Result<Sse, SseError>>;
type HttpError = StreamableHttpError<reqwest::Error>;

pub fn parse_url(text: &str) -> Result<Url, String> {
    let url = Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| "not an http:// or https:// URL; a command goes after `--`".to_owned())
}

pub fn parse_header(text: &str) -> Result<Header, Box<dyn Error + Send + Sync>> {
    let (name, value) = text.split_once(':').ok_or("expected `Name: value`")?;
    Ok((name.trim().parse()?, value.trim().parse()?))
}

pub fn transport(
    url: &Url,
    headers: &[Header],
    watch: &Arc<Watch>,
) -> Result<StreamableHttpClientTransport<Watched>, String> {
    let origin = url.origin();
    // The headers may hold a secret, which is for this origin alone.
    let same_origin = redirect::Policy::custom(move |attempt| {
        if attempt.url().origin() == origin && attempt.previous().len() < 5 {
            attempt.follow()
        } else {
            attempt.stop()
        }
    });
    let mut builder = Client::builder()
        .default_headers(headers.iter().cloned().collect())
        .redirect(same_origin);
    if matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
        builder = builder.no_proxy();
    }
    let client = Watched {
        client: builder.build().map_err(|error| describe(&error))?,
        watch: Arc::clone(watch),
    };
    Ok(StreamableHttpClientTransport::with_client(
        client,
        StreamableHttpClientTransportConfig::with_uri(url.as_str()),
    ))
}

/// An error with its causes.
pub fn describe(error: &(dyn Error + 'static)) -> String {
    let error = match error.downcast_ref() {
        Some(HttpError::Client(inner)) => inner,
        _ => error,
    };
    std::iter::successors(Some(error), |&error| error.source())
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(": ")
}

#[derive(Clone)]
pub struct Watched {
    client: Client,
    watch: Arc<Watch>,
}

impl Watched {
    fn watch_events(&self, events: Events) -> Events {
        let watch = Arc::clone(&self.watch);
        let see = move |event: &Sse| {
            if let Some(Ok(message)) = event.data.as_deref().map(serde_json::from_str) {
                watch.see(&message);
            }
        };
        events.inspect_ok(see).boxed()
    }

    async fn read(&self, response: Response) -> Result<StreamableHttpPostResponse, HttpError> {
        let header = |name: &str| Some(response.headers().get(name)?.to_str().ok()?.to_owned());
        let (status, session, challenge) = (
            response.status(),
            header(SESSION_HEADER),
            header(WWW_AUTHENTICATE.as_str()),
        );
        let hint = wrong_path_hint(&response);
        let is_stream =
            header(CONTENT_TYPE.as_str()).is_some_and(|kind| kind.starts_with("text/event-stream"));
        let (watch, mut size) = (Arc::clone(&self.watch), 0);
        let mut chunks = response.bytes_stream().inspect_ok(move |chunk| {
            size += chunk.len();
            if size > LARGEST_MESSAGE {
                watch.fail(format!(
                    "the server sent a reply of more than {} MiB",
                    LARGEST_MESSAGE >> 20
                ));
            }
        });
        if is_stream && status.is_success() {
            let events = self.watch_events(SseStream::from_bytes_stream(chunks).boxed());
            return Ok(StreamableHttpPostResponse::Sse(events, session));
        }
        let mut body = Vec::new();
        while let Some(chunk) = chunks.try_next().await? {
            body.extend(chunk);
        }
        let message: Value = serde_json::from_slice(&body).unwrap_or_default();
        self.watch.see(&message);
        let is_answer = !message["id"].is_null();
        match serde_json::from_value(message) {
            Ok(message) if is_answer => Ok(StreamableHttpPostResponse::Json(message, session)),
            _ => {
                let advice = challenge.map(|challenge| {
                    format!("it asks for {challenge}; pass a token with `--header`")
                });
                let detail = advice
                    .unwrap_or_else(|| String::from_utf8_lossy(&body).chars().take(300).collect());
                let colon = if detail.is_empty() { "" } else { ": " };
                Err(HttpError::UnexpectedServerResponse(
                    format!("HTTP {status}{colon}{detail}{hint}").into(),
                ))
            }
        }
    }
}

fn wrong_path_hint(response: &Response) -> String {
    let url = response.url();
    match response.status() {
        StatusCode::NOT_FOUND | StatusCode::METHOD_NOT_ALLOWED if !url.path().ends_with("/mcp") => {
            let origin = url.origin().ascii_serialization();
            format!("\nthe URL must name the endpoint, which is usually {origin}/mcp")
        }
        _ => String::new(),
    }
}

impl StreamableHttpClient for Watched {
    type Error = reqwest::Error;

    async fn post_message(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<StreamableHttpPostResponse, HttpError> {
        if !matches!(message, ClientJsonRpcMessage::Request(_)) {
            return self
                .client
                .post_message(uri, message, session, token, headers)
                .await;
        }
        let mut request = self
            .client
            .post(&*uri)
            .header(ACCEPT, "application/json, text/event-stream");
        if let Some(session) = session {
            request = request.header(SESSION_HEADER, &*session);
        }
        self.read(
            request
                .headers(HeaderMap::from_iter(headers))
                .json(&message)
                .send()
                .await?,
        )
        .await
    }

    async fn delete_session(
        &self,
        uri: Arc<str>,
        session: Arc<str>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<(), HttpError> {
        self.client
            .delete_session(uri, session, token, headers)
            .await
    }

    async fn get_stream(
        &self,
        uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        token: Option<String>,
        headers: Headers,
    ) -> Result<Events, HttpError> {
        Ok(self.watch_events(
            self.client
                .get_stream(uri, session, last_event, token, headers)
                .await?,
        ))
    }
}
