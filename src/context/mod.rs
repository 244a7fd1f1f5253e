//! What a handler can know and do about the request that it serves.

mod failure;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use http::HeaderMap;
use mcpwright_contract::json::{Document, Json};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Map, Value, json};
use tokio::sync::Notify;

use crate::connection::Link;
use crate::hub::Cancel;
use crate::protocol::{Body, Method, Preamble, RequestId, key, write_notification};
use crate::state::Core;
use crate::task::RunningTask;
use crate::{Caller, ClientInfo, LogLevel, Revision, ServerHandle};

/// The request that a handler serves: progress, logging, cancellation, the caller and the raw message.
///
/// Take it as a parameter. It is cheap to clone, and works from plain functions too.
#[derive(Clone)]
pub struct Context(pub(crate) Arc<Request>);

pub(crate) struct Request {
    pub core: Arc<Core>,
    pub id: RequestId,
    pub method: Method,
    pub preamble: Preamble,
    pub link: Link,
    pub task: OnceLock<Arc<RunningTask>>,
    document: Document,
    cancelled: AtomicBool,
    expired: AtomicBool,
    on_cancel: Notify,
    /// Locked while a notification is written, so that none can follow the reply.
    stream: Mutex<Stream>,
}

#[derive(Default)]
struct Stream {
    ended: bool,
    progress: Option<f64>,
}

impl Context {
    pub(crate) fn new(
        core: Arc<Core>,
        document: Document,
        id: RequestId,
        method: Method,
        preamble: Preamble,
        link: Link,
    ) -> Self {
        let (task, cancelled, expired, on_cancel, stream) = Default::default();
        Self(Arc::new(Request {
            core,
            id,
            method,
            preamble,
            link,
            task,
            document,
            cancelled,
            expired,
            on_cancel,
            stream,
        }))
    }

    /// Reports progress, if the client asked for it. A value no greater than the last is not sent.
    pub fn progress(&self, done: f64, total: Option<f64>) {
        self.send_progress(done, total, None);
    }

    /// Reports progress with words for a person. In a task they also become its status message.
    pub fn progress_with_message(&self, done: f64, total: Option<f64>, message: &str) {
        self.set_status(message);
        self.send_progress(done, total, Some(message));
    }

    /// Sets the status message of the task that this call runs as. Does nothing outside a task.
    pub fn set_status(&self, message: impl Into<String>) {
        if let Some(task) = self.0.task.get() {
            task.set_status(message.into());
        }
    }

    /// Sends the client a log message, if it wants that level.
    ///
    /// MCP 2026-07-28 deprecates these in favour of standard error and OpenTelemetry; they still work there.
    pub fn log(&self, level: LogLevel, data: impl Serialize) {
        let current = self
            .0
            .link
            .session()
            .filter(|_| !self.revision().is_stateless());
        let wanted = current.map_or(self.0.preamble.log_level, |session| {
            session.preamble.log_level
        });
        if wanted.is_some_and(|wanted| level >= wanted)
            && let Ok(data) = serde_json::to_value(data)
        {
            let params = Body::default()
                .member("level", &level)
                .optional("logger", self.name())
                .member("data", &data);
            self.notify(&self.0.stream.lock(), "notifications/message", params);
        }
    }

    /// Whether the call was cancelled or timed out. An async body is also dropped at its next `await`;
    /// a plain function must check this.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Ordering::Acquire) || self.0.expired.load(Ordering::Acquire)
    }

    /// Resolves once the call is cancelled or times out, for work that the handler has spawned.
    pub async fn cancelled(&self) {
        self.wait_until(|| self.is_cancelled()).await;
    }

    /// Who made the request.
    pub fn caller(&self) -> &Caller {
        &self.0.link.caller
    }

    /// What the client says that it is.
    pub fn client(&self) -> Option<ClientInfo> {
        if self.revision().is_stateless() {
            ClientInfo::read(self.meta_json().get(key::CLIENT_INFO)?)
        } else {
            self.0.link.session()?.client.clone()
        }
    }

    /// The request's HTTP headers. `None` on stdio.
    pub fn headers(&self) -> Option<&HeaderMap> {
        self.0.link.headers.as_ref()
    }

    /// The request's `_meta`.
    pub fn meta(&self) -> Map<String, Value> {
        self.meta_json().read().unwrap_or_default()
    }

    /// The arguments as they were sent, before any check or repair.
    pub fn arguments(&self) -> Value {
        self.raw_arguments().to_value()
    }

    /// The request's method, such as `tools/call`.
    pub fn method(&self) -> &str {
        self.0
            .document
            .root()
            .get("method")
            .and_then(Json::as_str)
            .unwrap_or_default()
    }

    /// The tool's or prompt's name, or the resource's URI.
    pub fn name(&self) -> Option<&str> {
        self.params().get(self.0.method.target_param()?)?.as_str()
    }

    /// The revision of MCP that the client speaks.
    pub fn revision(&self) -> Revision {
        self.0.preamble.revision
    }

    /// The server, to add or remove routes and to announce changes.
    pub fn server(&self) -> &ServerHandle {
        &self.0.core.handle
    }

    pub(crate) fn core(&self) -> &Arc<Core> {
        &self.0.core
    }

    pub(crate) fn params(&self) -> Json<'_> {
        self.0
            .document
            .root()
            .get("params")
            .unwrap_or(Json::EMPTY_OBJECT)
    }

    /// A parameter that is neither absent nor null.
    pub(crate) fn param(&self, name: &str) -> Option<Json<'_>> {
        self.params().get(name).filter(|value| !value.is_null())
    }

    pub(crate) fn raw_arguments(&self) -> Json<'_> {
        self.param("arguments").unwrap_or(Json::EMPTY_OBJECT)
    }

    pub(crate) fn meta_json(&self) -> Json<'_> {
        self.param("_meta").unwrap_or(Json::EMPTY_OBJECT)
    }

    pub(crate) fn cancel(&self) {
        self.0.cancel();
    }

    /// Tells the body to stop, though the request still gets its reply.
    pub(crate) fn expire(&self) {
        self.0.expired.store(true, Ordering::Release);
        self.0.on_cancel.notify_waiters();
    }

    /// Resolves once nobody wants the reply.
    pub(crate) async fn abandoned(&self) {
        self.wait_until(|| self.0.cancelled.load(Ordering::Acquire))
            .await;
    }

    async fn wait_until(&self, holds: impl Fn() -> bool) {
        while !holds() {
            let notified = self.0.on_cancel.notified();
            if !holds() {
                notified.await;
            }
        }
    }

    /// No notification about this request is sent after this.
    pub(crate) fn end_stream(&self) {
        self.0.stream.lock().ended = true;
    }

    fn send_progress(&self, done: f64, total: Option<f64>, message: Option<&str>) {
        let Some(token) = self
            .meta_json()
            .get("progressToken")
            .and_then(RequestId::read)
        else {
            return;
        };
        let mut stream = self.0.stream.lock();
        if !done.is_finite() || stream.progress.is_some_and(|last| done <= last) {
            return;
        }
        stream.progress = Some(done);
        let params = Body::default()
            .member("progressToken", &token)
            .member("progress", &done)
            .optional("total", total.filter(|total| total.is_finite()).as_ref())
            .optional(
                "message",
                message.filter(|_| self.revision().has_progress_messages()),
            );
        self.notify(&stream, "notifications/progress", params);
    }

    fn notify(&self, stream: &Stream, method: &str, mut params: Body) {
        if let Some(task) = self.0.task.get() {
            // The tasks extension has status messages in place of these.
            if self.revision().is_stateless() {
                return;
            }
            params = params.meta(key::RELATED_TASK, json!({"taskId": task.id}));
        }
        if !stream.ended && !self.is_cancelled() {
            self.0
                .link
                .outbox
                .offer(|out| write_notification(out, method, &params));
        }
    }
}

impl Cancel for Request {
    fn cancel(&self) {
        self.cancelled.store(true, Ordering::Release);
        self.on_cancel.notify_waiters();
    }
}

impl std::fmt::Debug for Context {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Context")
            .field("method", &self.method())
            .field("name", &self.name())
            .finish_non_exhaustive()
    }
}
