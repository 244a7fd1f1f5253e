//! The server that the process tests run. Its environment variables stand for an author's choices.

use std::collections::HashSet;
use std::env::var;
use std::io::Write;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;

use mcpwright::auth::Auth;
use mcpwright::prelude::*;
use mcpwright::{Access, Limits};

#[derive(Default)]
struct Fixture {
    waiting: AtomicU32,
    spinning: AtomicU32,
    revoked: Mutex<HashSet<String>>,
}

struct Counted<'a>(&'a AtomicU32);

impl<'a> Counted<'a> {
    fn new(count: &'a AtomicU32) -> Self {
        count.fetch_add(1, SeqCst);
        Self(count)
    }
}

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, SeqCst);
    }
}

#[mcp_server]
impl Fixture {
    #[mcp_tool]
    async fn echo(&self, text: String) -> String {
        text
    }

    #[mcp_tool]
    async fn routed(
        &self,
        #[schema(header = "Region")] region: Option<String>,
        #[schema(header = "Shard")] shard: Option<u8>,
    ) -> String {
        format!("{region:?} {shard:?}")
    }

    #[mcp_tool]
    async fn sleep(&self, context: Context, millis: u64) -> &'static str {
        let _counted = Counted::new(&self.waiting);
        context.progress(0.0, None);
        tokio::time::sleep(Duration::from_millis(millis)).await;
        "slept"
    }

    /// Returns once this many calls have been waiting at the same time.
    #[mcp_tool]
    async fn gather(&self, count: u32) -> &'static str {
        self.waiting.fetch_add(1, SeqCst);
        while self.waiting.load(SeqCst) < count {
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
        "gathered"
    }

    /// Blocks its thread until it is cancelled.
    #[mcp_tool]
    fn block(&self, context: Context) {
        let _counted = Counted::new(&self.waiting);
        while !context.is_cancelled() {
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Never yields, and returns only once another call of it is computing at the same time.
    #[mcp_tool]
    async fn spin(&self) -> &'static str {
        self.spinning.fetch_add(1, SeqCst);
        while self.spinning.load(SeqCst) < 2 {
            std::hint::spin_loop();
        }
        "met"
    }

    #[mcp_tool]
    async fn waiting(&self) -> String {
        self.waiting.load(SeqCst).to_string()
    }

    #[mcp_tool]
    async fn panics(&self) {
        panic!("a private detail");
    }

    #[mcp_tool]
    fn prints(&self) -> std::io::Result<()> {
        println!("from the handler");
        std::process::Command::new("sh")
            .args(["-c", "read -r _; echo from a child"])
            .status()
            .map(drop)
    }

    #[mcp_tool]
    async fn big(&self, bytes: usize) -> String {
        "x".repeat(bytes)
    }

    #[mcp_tool]
    async fn confirmed(
        &self,
        label: String,
        millis: Option<u64>,
        #[ask(Confirm::new(format!("Do {label}?")))] _ok: Confirmed,
    ) -> String {
        record(&label);
        tokio::time::sleep(Duration::from_millis(millis.unwrap_or(0))).await;
        format!("did {label}")
    }

    #[mcp_tool(task = "required")]
    async fn job(&self, label: String, millis: u64) -> String {
        let _counted = Counted::new(&self.waiting);
        record(&label);
        tokio::time::sleep(Duration::from_millis(millis)).await;
        label
    }

    #[mcp_tool(task = "required")]
    async fn interview(&self, task: Task) -> Result<&'static str, ToolError> {
        task.ask(Confirm::new("Go on?"))
            .await
            .map(|Confirmed| "went on")
    }

    #[mcp_tool]
    async fn whoami(&self, context: Context) -> String {
        tracing::info!(headers = ?context.headers(), caller = ?context.caller(), "asked who");
        context.caller().subject().unwrap_or("nobody").to_owned()
    }

    #[mcp_tool(scopes = ["admin"])]
    async fn revoke(&self, subject: String) {
        self.revoked.lock().unwrap().insert(subject);
    }

    #[mcp_tool]
    async fn touch(&self, context: Context, uri: String) {
        context.server().resource_updated(uri);
    }

    #[mcp_resource(uri = "board://{topic}")]
    async fn board(&self, topic: String) -> String {
        topic
    }

    #[mcp_resource(uri = "audit://{all}", scopes = ["admin"])]
    async fn audit(&self, all: bool) -> String {
        all.to_string()
    }

    #[mcp_resource(uri = "diary://{owner}", authorize = Self::owns)]
    async fn diary(&self, owner: String) -> String {
        format!("{owner}'s diary")
    }

    async fn owns(&self, access: Access) -> bool {
        access.variable("owner").is_some_and(|owner| {
            Some(owner) == access.caller().subject()
                && !self.revoked.lock().unwrap().contains(owner)
        })
    }
}

/// Notes that a body ran, in a file that outlives the process.
fn record(label: &str) {
    if let Ok(path) = var("FIXTURE_RUNS") {
        std::fs::File::options()
            .create(true)
            .append(true)
            .open(path)
            .unwrap()
            .write_all(format!("{label}\n").as_bytes())
            .unwrap();
    }
}

/// `FIXTURE_LIMITS` is `name=number`, separated by commas.
fn set_limits(limits: &mut Limits) {
    for (name, number) in var("FIXTURE_LIMITS")
        .unwrap_or_default()
        .split(',')
        .filter_map(|setting| setting.split_once('='))
    {
        let number = number.parse().unwrap();
        let millis = Duration::from_millis(number as u64);
        match name {
            "calls_in_flight" => limits.calls_in_flight = number,
            "definition_bytes" => limits.definition_bytes = number,
            "connections" => limits.connections = number,
            "sessions_per_caller" => limits.sessions_per_caller = number,
            "streams" => limits.streams = number,
            "subscriptions" => limits.subscriptions = number,
            "tasks_per_caller" => limits.tasks_per_caller = number,
            "stored_tasks_per_caller" => limits.stored_tasks_per_caller = number,
            "slow_client" => limits.slow_client = millis,
            "session_idle" => limits.session_idle = millis,
            "shutdown" => limits.shutdown = millis,
            _ => panic!("no limit {name}"),
        }
    }
}

#[mcp_tool]
async fn rationed() {}

fn main() -> std::process::ExitCode {
    let rationed = routes![rationed].each(|route| route.rate_limit(1, Duration::from_secs(3600)));
    let mut server = Server::new("fixture", "1.0.0")
        .with(Fixture::default())
        .with(rationed)
        .limits(set_limits);
    if let Ok(issuer) = var("FIXTURE_ISSUER") {
        tracing_subscriber::fmt()
            .with_max_level(tracing::Level::TRACE)
            .with_writer(std::io::stderr)
            .init();
        let auth = Auth::jwt(
            "https://mcp.example.com/mcp",
            &issuer,
            &format!("{issuer}/keys"),
        );
        server = server.auth(
            auth.required_scopes(["mcp"])
                .scope_implies("root", ["admin", "mcp"]),
        );
    }
    if let Ok(token) = var("FIXTURE_TOKEN") {
        server = server.auth(Auth::token(&token));
    }
    server.run()
}
