//! Requests and their results, as plain JSON.

use std::collections::HashSet;
use std::time::Duration;

use mcpwright_contract::model::{Contract, Definition, List};
use mcpwright_contract::text::printable;
use rmcp::model::{ClientRequest, CustomRequest, ErrorCode};
use rmcp::service::RunningService;
use rmcp::{ErrorData, RoleClient, ServiceError};
use serde_json::{Map, Value, json};

use super::handler::Handler;
use super::http;
use crate::terminal;

const MOST_PAGES: usize = 10_000;
const MOST_ROUNDS: usize = 100;
/// How many of a server's tools or prompts an error names.
const MOST_NAMES: usize = 10;

/// A result, or the error of a server that has the method and refused this use of it.
pub type Answer = Result<Value, ErrorData>;

pub struct Session {
    service: RunningService<RoleClient, Handler>,
    /// The result of `initialize` or `server/discover`.
    greeting: Value,
}

impl Session {
    pub(super) fn new(service: RunningService<RoleClient, Handler>) -> Self {
        Self {
            greeting: service.service().watch.take_result(),
            service,
        }
    }

    pub(super) async fn close(self) {
        // The work is done, or has failed for a better reason.
        let _ = tokio::time::timeout(Duration::from_secs(1), self.service.cancel()).await;
    }

    async fn try_request(&self, method: &str, params: Value) -> Result<Value, ServiceError> {
        self.service
            .send_request(ClientRequest::CustomRequest(CustomRequest::new(
                method,
                Some(params),
            )))
            .await?;
        Ok(self.service.service().watch.take_result())
    }

    async fn request(&self, method: &str, params: Value) -> Result<Value, String> {
        self.try_request(method, params)
            .await
            .map_err(|error| describe(method, error))
    }

    pub async fn contract(&self) -> Result<Contract, String> {
        let info = self
            .greeting
            .get("serverInfo")
            .unwrap_or(&self.greeting["_meta"]["io.modelcontextprotocol/serverInfo"]);
        let instructions = self.greeting["instructions"].as_str().map(str::to_owned);
        let mut contract = Contract {
            server_info: info.as_object().cloned(),
            instructions,
            ..Contract::default()
        };
        for list in List::ALL {
            *contract.list_mut(list) = self.list(list).await?;
        }
        Ok(contract)
    }

    /// Every page of a list. It is empty if the server does not offer it.
    pub async fn list(&self, list: List) -> Result<Vec<Definition>, String> {
        let (capability, method) = match list {
            List::Tools => ("tools", "tools/list"),
            List::Resources => ("resources", "resources/list"),
            List::ResourceTemplates => ("resources", "resources/templates/list"),
            List::Prompts => ("prompts", "prompts/list"),
        };
        let (mut all, mut cursors, mut params) = (Vec::new(), HashSet::new(), json!({}));
        while !self.greeting["capabilities"][capability].is_null() {
            let mut page = match self.try_request(method, params).await {
                Err(ServiceError::McpError(error))
                    if error.code == ErrorCode::METHOD_NOT_FOUND && cursors.is_empty() =>
                {
                    break;
                }
                page => page.map_err(|error| describe(method, error))?,
            };
            let entries = page
                .get_mut(list.key())
                .ok_or_else(|| format!("the result of `{method}` has no `{}`", list.key()))?;
            let entries: Option<Vec<Definition>> = serde_json::from_value(entries.take())
                .map_err(|error| format!("the result of `{method}` is malformed: {error}"))?;
            all.extend(entries.unwrap_or_default());
            let Some(cursor) = page["nextCursor"]
                .as_str()
                .filter(|cursor| !cursor.is_empty())
            else {
                break;
            };
            if !cursors.insert(cursor.to_owned()) || cursors.len() > MOST_PAGES {
                return Err(format!("the pages of `{method}` never end"));
            }
            params = json!({ "cursor": cursor });
        }
        Ok(all)
    }

    /// The tool or prompt of this name. The error names the nearest that there are.
    pub async fn find(&self, list: List, name: &str) -> Result<Definition, String> {
        let listed = self.list(list).await?;
        let is_named = |entry: &&Definition| entry.get("name").is_some_and(|own| own == name);
        let found = listed.iter().find(is_named).cloned();
        found.ok_or_else(|| not_listed(list.noun(), name, &listed))
    }

    /// Calls a tool, through any rounds of questions or a task, to its result.
    pub async fn call(&self, tool: &Definition, arguments: &Value) -> Result<Value, String> {
        let mut params = json!({ "name": tool["name"], "arguments": arguments });
        let needs_task = tool
            .get("execution")
            .is_some_and(|execution| execution["taskSupport"] == "required");
        if needs_task && self.greeting.get("protocolVersion").is_some() {
            params["task"] = json!({});
            let created = self.request("tools/call", params).await?;
            return self.await_task(created["task"].clone(), true).await;
        }
        let answer = self.converse("tools/call", params).await?;
        answer.map_err(|error| describe("tools/call", ServiceError::McpError(error)))
    }

    /// Sends a request, through any rounds of questions or a task, to its answer.
    pub async fn converse(&self, method: &str, params: Value) -> Result<Answer, String> {
        let mut next = params.clone();
        for _ in 0..MOST_ROUNDS {
            let result = match self.try_request(method, next).await {
                Err(ServiceError::McpError(error)) if error.code != ErrorCode::METHOD_NOT_FOUND => {
                    return Ok(Err(error));
                }
                result => result.map_err(|error| describe(method, error))?,
            };
            match result["resultType"].as_str() {
                Some("task") => return self.await_task(result, false).await.map(Ok),
                Some("input_required") => next = params.clone(),
                _ => return Ok(Ok(result)),
            }
            next["inputResponses"] = self.answer(&result).await?;
            if let Some(state) = result.get("requestState") {
                next["requestState"] = state.clone();
            }
        }
        Err(format!(
            "the server still needs input after {MOST_ROUNDS} rounds"
        ))
    }

    async fn answer(&self, result: &Value) -> Result<Value, String> {
        let mut answers = Map::new();
        for (key, request) in result["inputRequests"].as_object().into_iter().flatten() {
            if request["method"] != "elicitation/create" {
                return Err(format!(
                    "the server asks for {}, which this client did not offer",
                    request["method"]
                ));
            }
            answers.insert(
                key.clone(),
                self.service
                    .service()
                    .elicit(request["params"].clone())
                    .await,
            );
        }
        Ok(answers.into())
    }

    /// In the handshake era, `tasks/result` carries both the questions and the result.
    async fn await_task(&self, mut task: Value, is_handshake: bool) -> Result<Value, String> {
        let id = json!({ "taskId": task["taskId"] });
        let mut shown = Value::Null;
        loop {
            if let Some(message) = task["statusMessage"]
                .as_str()
                .filter(|message| shown != *message)
            {
                terminal::note(format_args!("[task] {}", printable(message)));
                shown = message.into();
            }
            match task["status"].as_str() {
                Some("working") => {}
                _ if is_handshake => return self.request("tasks/result", id).await,
                Some("input_required") if task.get("inputRequests").is_some() => {
                    let update = json!({ "taskId": id["taskId"], "inputResponses": self.answer(&task).await? });
                    self.request("tasks/update", update).await?;
                }
                Some("completed") if task.get("result").is_some() => {
                    return Ok(task["result"].take());
                }
                Some("completed" | "input_required") => {}
                _ => {
                    return Err(format!(
                        "the task is {}: {}",
                        task["status"],
                        task["error"]["message"]
                            .as_str()
                            .unwrap_or("it has no result")
                    ));
                }
            }
            let interval = task["pollIntervalMs"]
                .as_u64()
                .or(task["pollInterval"].as_u64())
                .unwrap_or(500);
            tokio::time::sleep(Duration::from_millis(interval.clamp(50, 500))).await;
            task = self.request("tasks/get", id.clone()).await?;
        }
    }
}

fn not_listed(noun: &str, name: &str, listed: &[Definition]) -> String {
    let mut names = Vec::from_iter(
        listed
            .iter()
            .filter_map(|entry| entry.get("name")?.as_str()),
    );
    names.sort_by_cached_key(|other| strsim::levenshtein(name, other));
    let more = if names.len() > MOST_NAMES {
        ", …"
    } else {
        ""
    };
    names.truncate(MOST_NAMES);
    match names.is_empty() {
        true => format!("the server has no {noun}s"),
        false => format!(
            "the server has no {noun} `{name}`; it has {}{more}",
            names.join(", ")
        ),
    }
}

fn describe(method: &str, error: ServiceError) -> String {
    match error {
        ServiceError::McpError(error) => format!(
            "the server refused `{method}`: {} ({})",
            error.message, error.code.0
        ),
        ServiceError::TransportClosed => {
            format!("the server closed the connection during `{method}`")
        }
        ServiceError::TransportSend(error) => {
            format!("`{method}` failed: {}", http::describe(&*error.error))
        }
        error => format!("`{method}` failed: {error}"),
    }
}
