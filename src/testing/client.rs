//! The test client.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value, json};
use tokio_util::task::AbortOnDropHandle;

use super::wire::Wire;
use super::{CallResult, ClientBuilder, Scripted};
use crate::connection::Link;
use crate::protocol::key;
use crate::route::TaskSupport;
use crate::state::Core;
use crate::{Kind, Revision, RpcError, Server};

/// How long [`Client::notification`] waits.
const PATIENCE: Duration = Duration::from_secs(10);

/// A client connected to a server in this process, over the real dispatch and checks.
///
/// The store is in memory, unless the server names one. The methods panic when the server has mistakes,
/// or asks a question that the script cannot answer.
pub struct Client {
    pub(super) wire: Arc<Wire>,
    options: ClientBuilder,
    introduction: Value,
    _receiver: AbortOnDropHandle<()>,
}

impl Client {
    /// Starts the server and connects with the defaults of [`ClientBuilder`].
    pub async fn new(server: Server) -> Self {
        Self::builder().connect(server).await
    }

    /// For another revision, caller or set of capabilities.
    pub fn builder() -> ClientBuilder {
        ClientBuilder::default()
    }

    /// The result of `server/discover` or `initialize`.
    pub fn introduction(&self) -> &Value {
        &self.introduction
    }

    /// Adds answers for the questions to come.
    pub fn script(&self, answers: impl IntoIterator<Item = Scripted>) -> &Self {
        self.wire.state.lock().script.answers.extend(answers);
        self
    }

    /// Calls a tool: answers its questions from the script and, if it becomes a task, waits for its result.
    pub async fn call(&self, tool: &str, arguments: Value) -> Result<CallResult, RpcError> {
        let mut params =
            json!({"name": tool, "arguments": arguments, "_meta": {"progressToken": tool}});
        let catalog = &self.wire.core.handle.catalog;
        let route = catalog.read().get(Kind::Tool, tool).cloned();
        let is_task = (route.as_ref()).is_some_and(|tool| tool.task != TaskSupport::Forbidden);
        if is_task && self.options.revision == Revision::V2025_11_25 {
            params["task"] = json!({});
        }
        let result = self.through_rounds("tools/call", params).await?;
        let mut result = match (result["taskId"].as_str(), result["task"]["taskId"].as_str()) {
            (Some(id), _) | (_, Some(id)) => self.task_result(id).await?,
            (None, None) => CallResult::new(result),
        };
        result.is_wrapped = route.map(|tool| tool.wraps_result);
        Ok(result)
    }

    /// Waits for a task's result, answering its questions from the script.
    pub async fn task_result(&self, task_id: &str) -> Result<CallResult, RpcError> {
        if !self.options.revision.is_stateless() {
            return self
                .request("tasks/result", json!({"taskId": task_id}))
                .await
                .map(CallResult::new);
        }
        loop {
            let mut task = self
                .request("tasks/get", json!({"taskId": task_id}))
                .await?;
            match task["status"].as_str() {
                Some("working") => tokio::time::sleep(Duration::from_millis(5)).await,
                Some("input_required") => {
                    _ = self
                        .request(
                            "tasks/update",
                            json!({"taskId": task_id, "inputResponses": self.answers(&task)}),
                        )
                        .await?
                }
                Some("completed") => return Ok(CallResult::new(task["result"].take())),
                _ => {
                    return Err(serde_json::from_value(task["error"].take())
                        .unwrap_or_else(|_| RpcError::invalid_params("The task was cancelled")));
                }
            }
        }
    }

    /// Gets a prompt: `{"messages": […]}`. Its arguments are strings.
    pub async fn prompt(&self, name: &str, arguments: Value) -> Result<Value, RpcError> {
        self.through_rounds("prompts/get", json!({"name": name, "arguments": arguments}))
            .await
    }

    /// Reads a resource: `{"contents": […]}`.
    pub async fn read(&self, uri: &str) -> Result<Value, RpcError> {
        self.through_rounds("resources/read", json!({"uri": uri}))
            .await
    }

    /// Completes an argument of the prompt with this name, or a variable of this URI template.
    pub async fn complete(
        &self,
        target: &str,
        argument: &str,
        typed: &str,
    ) -> Result<Vec<String>, RpcError> {
        let is_prompt = self
            .wire
            .core
            .handle
            .catalog
            .read()
            .get(Kind::Prompt, target)
            .is_some();
        let reference = if is_prompt {
            json!({"type": "ref/prompt", "name": target})
        } else {
            json!({"type": "ref/resource", "uri": target})
        };
        let mut result = self
            .request(
                "completion/complete",
                json!({"ref": reference, "argument": {"name": argument, "value": typed}}),
            )
            .await?;
        Ok(serde_json::from_value(result["completion"]["values"].take()).unwrap_or_default())
    }

    /// Every tool, from all pages.
    pub async fn tools(&self) -> Result<Vec<Value>, RpcError> {
        self.list("tools/list", "tools").await
    }

    /// Every prompt.
    pub async fn prompts(&self) -> Result<Vec<Value>, RpcError> {
        self.list("prompts/list", "prompts").await
    }

    /// Every resource.
    pub async fn resources(&self) -> Result<Vec<Value>, RpcError> {
        self.list("resources/list", "resources").await
    }

    /// Every resource template.
    pub async fn templates(&self) -> Result<Vec<Value>, RpcError> {
        self.list("resources/templates/list", "resourceTemplates")
            .await
    }

    /// Listens for changes to every list and to these resources, in the revision's own way.
    pub async fn subscribe(&self, uris: &[&str]) -> Result<(), RpcError> {
        if !self.options.revision.is_stateless() {
            for uri in uris {
                self.request("resources/subscribe", json!({"uri": uri}))
                    .await?;
            }
            return Ok(());
        }
        let wanted = json!({"toolsListChanged": true, "promptsListChanged": true, "resourcesListChanged": true, "resourceSubscriptions": uris});
        tokio::select! {
            ended = self.request("subscriptions/listen", json!({"notifications": wanted})) => ended.map(drop),
            _ = self.notification("notifications/subscriptions/acknowledged") => Ok(()),
        }
    }

    /// Takes the parameters of the next notification with this method. Panics if none comes in ten seconds.
    pub async fn notification(&self, method: &str) -> Value {
        let take = || {
            let waiting = &mut self.wire.state.lock().notifications;
            waiting
                .iter()
                .position(|message| message["method"] == method)
                .and_then(|position| waiting.remove(position))
        };
        let next = async {
            loop {
                let more = self.wire.notified.notified();
                match take() {
                    Some(mut message) => return message["params"].take(),
                    None => more.await,
                }
            }
        };
        tokio::time::timeout(PATIENCE, next)
            .await
            .unwrap_or_else(|_| panic!("no {method} came"))
    }

    /// Takes every notification that has come.
    pub fn notifications(&self) -> Vec<Value> {
        self.wire.state.lock().notifications.drain(..).collect()
    }

    /// Every question that the server has asked, as `{"method", "params"}`.
    pub fn questions(&self) -> Vec<Value> {
        self.wire.state.lock().script.asked.clone()
    }

    /// Every message so far, in both directions.
    pub fn transcript(&self) -> Vec<Value> {
        self.wire.state.lock().transcript.clone()
    }

    /// Sends one request, with the revision's `_meta` added, and gives its result as it is.
    pub async fn request(&self, method: &str, mut params: Value) -> Result<Value, RpcError> {
        if self.options.revision.is_stateless() {
            let meta = &mut params["_meta"];
            meta[key::PROTOCOL_VERSION] = json!(self.options.revision);
            meta[key::CLIENT_CAPABILITIES] = self.options.capabilities.clone();
            meta[key::CLIENT_INFO] = client_info();
            meta[key::LOG_LEVEL] = json!(self.options.log_level);
        }
        let mut response = self
            .wire
            .request(method, params)
            .await
            .expect("the server responds");
        self.check_script();
        match response.get_mut("error") {
            Some(error) => {
                Err(serde_json::from_value(error.take())
                    .expect("an error has a code and a message"))
            }
            None => Ok(response["result"].take()),
        }
    }

    /// Sends a notification, such as `notifications/cancelled`.
    pub fn notify(&self, method: &str, params: Value) {
        self.wire
            .send(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    pub(super) async fn open(options: ClientBuilder, core: Arc<Core>) -> Self {
        let link = Link::local(options.caller.clone(), core.limits().unsent_bytes);
        let wire = Arc::new(Wire {
            core,
            link,
            state: Default::default(),
            notified: Default::default(),
        });
        let receiver = AbortOnDropHandle::new(tokio::spawn(wire.clone().receive_all()));
        let mut client = Self {
            wire,
            options,
            introduction: Value::Null,
            _receiver: receiver,
        };
        client.introduction = client
            .introduce()
            .await
            .expect("the server introduces itself");
        client
    }

    async fn introduce(&self) -> Result<Value, RpcError> {
        let ClientBuilder {
            revision,
            capabilities,
            log_level,
            ..
        } = &self.options;
        if revision.is_stateless() {
            return self.request("server/discover", json!({})).await;
        }
        let result = self.request("initialize", json!({"protocolVersion": revision, "capabilities": capabilities, "clientInfo": client_info()})).await?;
        self.notify("notifications/initialized", json!({}));
        self.request("logging/setLevel", json!({"level": log_level}))
            .await?;
        Ok(result)
    }

    async fn through_rounds(&self, method: &str, mut params: Value) -> Result<Value, RpcError> {
        loop {
            let result = self.request(method, params.clone()).await?;
            if result["resultType"] != "input_required" {
                return Ok(result);
            }
            params["inputResponses"] = self.answers(&result).into();
            params["requestState"] = result["requestState"].clone();
        }
    }

    fn answers(&self, asking: &Value) -> Map<String, Value> {
        let answer = |(key, request): (&String, &Value)| {
            Some((key.clone(), self.wire.state.lock().script.answer(request)?))
        };
        let answers = asking["inputRequests"]
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(answer)
            .collect();
        self.check_script();
        answers
    }

    fn check_script(&self) {
        let unanswered = self.wire.state.lock().script.unanswered.take();
        assert!(
            unanswered.is_none(),
            "the script has no answer for {}",
            unanswered.unwrap_or_default()
        );
    }

    async fn list(&self, method: &str, member: &str) -> Result<Vec<Value>, RpcError> {
        let (mut entries, mut params) = (Vec::new(), json!({}));
        loop {
            let mut page = self.request(method, params).await?;
            entries.append(page[member].as_array_mut().expect("a list has its entries"));
            match page["nextCursor"].take() {
                Value::Null => return Ok(entries),
                cursor => params = json!({"cursor": cursor}),
            }
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.wire.link.outbox.close();
    }
}

impl std::fmt::Debug for Client {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.options.fmt(formatter)
    }
}

fn client_info() -> Value {
    json!({"name": "mcpwright-testing", "version": env!("CARGO_PKG_VERSION")})
}
