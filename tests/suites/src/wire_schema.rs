//! Checks a folder of transcripts: each message from a server, against its revision's schema.

use std::collections::{BTreeMap, HashMap};
use std::process::ExitCode;

use jsonschema::Validator;
use mcpwright_suites::{read, shared};
use serde_json::{Value, json};

const STATELESS: &str = "2026-07-28";
const REVISIONS: [&str; 5] = [
    "2024-11-05",
    "2025-03-26",
    "2025-06-18",
    "2025-11-25",
    STATELESS,
];
const QUESTIONS: [&str; 3] = ["elicitation/create", "sampling/createMessage", "roots/list"];

#[derive(Default)]
struct Checker {
    validators: HashMap<(String, &'static str), Validator>,
    checked: BTreeMap<String, usize>,
    faults: Vec<String>,
}

/// One connection so far.
#[derive(Default)]
struct Conversation {
    handshake: Option<String>,
    /// The client's requests, by id.
    requests: HashMap<String, Value>,
    /// The revision of the last request.
    current: Option<String>,
}

impl Checker {
    fn check(&mut self, revision: &str, definition: &'static str, value: &Value) {
        let validator = self
            .validators
            .entry((revision.to_owned(), definition))
            .or_insert_with(|| {
                let mut schema = read(&shared(&format!("mcp-schema/{revision}.json")));
                let section = if schema.get("$defs").is_some() {
                    "$defs"
                } else {
                    "definitions"
                };
                schema["allOf"] = json!([{"$ref": format!("#/{section}/{definition}")}]);
                jsonschema::validator_for(&schema).unwrap()
            });
        if let Err(error) = validator.validate(value) {
            self.faults.push(format!(
                "not a {revision} {definition}, at {}: {:.600}",
                error.instance_path(),
                value.to_string()
            ));
        }
    }

    fn follow(&mut self, conversation: &mut Conversation, message: &Value) {
        if let Some(batch) = message.as_array() {
            return batch
                .iter()
                .for_each(|message| self.follow(conversation, message));
        }
        let method = message["method"].as_str().unwrap_or_default();
        let id = message.get("id").map(Value::to_string);
        let is_question = QUESTIONS.contains(&method);
        if let (Some(id), false, false) = (&id, method.is_empty(), is_question) {
            conversation.current = conversation.revision_of(message);
            conversation.requests.insert(id.clone(), message.clone());
            return;
        }
        let request = id
            .as_ref()
            .and_then(|id| conversation.requests.get(id))
            .filter(|_| !is_question)
            .cloned();
        let is_from_client = method == "notifications/initialized"
            || (method == "notifications/cancelled" && message["params"]["requestId"].is_number())
            || (method.is_empty() && message["id"].is_string());
        if is_from_client {
            return;
        }
        if let Some(revision) = message["result"]["protocolVersion"].as_str() {
            conversation.handshake = Some(revision.to_owned());
        }
        let revision = request
            .as_ref()
            .map_or(conversation.current.clone(), |request| {
                conversation.revision_of(request)
            });
        let revision = revision
            .or(conversation.handshake.clone())
            .unwrap_or(STATELESS.to_owned());
        *self.checked.entry(revision.clone()).or_default() += 1;

        self.check(&revision, "JSONRPCMessage", message);
        match (request, message.get("result")) {
            (Some(request), Some(result)) => self.check(
                &revision,
                result_definition(&request, result, &revision),
                result,
            ),
            _ if is_question => self.check(&revision, "ServerRequest", message),
            // The tasks extension is not in the core schema.
            _ if method.is_empty() || method == "notifications/tasks" => {}
            _ => self.check(&revision, "ServerNotification", message),
        }
    }
}

impl Conversation {
    fn revision_of(&self, request: &Value) -> Option<String> {
        let is_stateless = request["params"]["_meta"]
            .get("io.modelcontextprotocol/protocolVersion")
            .is_some();
        if is_stateless {
            Some(STATELESS.to_owned())
        } else {
            self.handshake.clone()
        }
    }
}

fn result_definition(request: &Value, result: &Value, revision: &str) -> &'static str {
    match request["method"].as_str().unwrap_or_default() {
        _ if result["resultType"] == "input_required" => "InputRequiredResult",
        method
            if revision == STATELESS
                && (method.starts_with("tasks/") || result["resultType"] == "task") =>
        {
            "Result"
        }
        "tools/call" if result.get("task").is_some() => "CreateTaskResult",
        "tools/call" | "tasks/result" => "CallToolResult",
        "initialize" => "InitializeResult",
        "server/discover" => "DiscoverResult",
        "tools/list" => "ListToolsResult",
        "prompts/list" => "ListPromptsResult",
        "prompts/get" => "GetPromptResult",
        "resources/list" => "ListResourcesResult",
        "resources/templates/list" => "ListResourceTemplatesResult",
        "resources/read" => "ReadResourceResult",
        "completion/complete" => "CompleteResult",
        "subscriptions/listen" => "SubscriptionsListenResult",
        "tasks/get" => "GetTaskResult",
        "tasks/cancel" => "CancelTaskResult",
        "tasks/list" => "ListTasksResult",
        _ => "EmptyResult",
    }
}

fn main() -> ExitCode {
    let folder = std::env::args().nth(1).expect("a folder of transcripts");
    let mut checker = Checker::default();
    for file in
        std::fs::read_dir(folder).expect("`cargo test --workspace` has written the transcripts")
    {
        let (path, mut conversation) = (file.unwrap().path(), Conversation::default());
        for line in std::fs::read_to_string(&path).unwrap().lines() {
            let before = checker.faults.len();
            checker.follow(&mut conversation, &serde_json::from_str(line).unwrap());
            checker.faults[before..]
                .iter()
                .for_each(|fault| eprintln!("{}: {fault}", path.display()));
        }
    }
    println!(
        "messages checked: {:?}; {} invalid",
        checker.checked,
        checker.faults.len()
    );
    let is_whole = checker.checked.keys().eq(REVISIONS);
    if is_whole && checker.faults.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
