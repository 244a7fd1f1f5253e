//! The runtime as hosts meet it: a real process, over pipes and sockets.

mod authorization;
mod durability;
mod examples;
mod http;
mod http_limits;
mod issuer;
mod replicas;
mod stdio;
mod workers;

use std::time::Duration;

use mcpwright::json;
use mcpwright_runtime_tests::{Http, Process, call, eventually, text};
use tokio::process::Command;

const FOREVER: u64 = 3_600_000;

/// The fixture with its tasks in memory and, on Linux, 256 MiB to allocate.
fn fixture(limits: &str) -> Command {
    let binary = env!("CARGO_BIN_EXE_fixture");
    let mut command = Command::new(if cfg!(target_os = "linux") {
        "sh"
    } else {
        binary
    });
    if cfg!(target_os = "linux") {
        command.args(["-c", r#"ulimit -d 262144 && exec "$0" "$@""#, binary]);
    }
    command
        .args(["--store", "memory"])
        .env("FIXTURE_LIMITS", limits)
        .env("TOKIO_WORKER_THREADS", "2");
    command
}

async fn serve(command: &mut Command) -> (Process, Http) {
    let process = Process::start(command.args(["--http", "127.0.0.1:0"]));
    let http = process.http().await;
    (process, http)
}

async fn until(mut holds: impl AsyncFnMut() -> bool) {
    eventually(async {
        while !holds().await {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    })
    .await;
}

async fn until_waiting(http: &Http, count: &str) {
    until(async || text(&http.exchange(&call(1, "waiting", json!({}))).await) == count).await;
}

/// The labels of the bodies that ran. None may have run twice.
fn runs(path: &std::path::Path) -> std::collections::HashSet<String> {
    let mut labels = std::collections::HashSet::new();
    for label in std::fs::read_to_string(path).unwrap_or_default().lines() {
        assert!(labels.insert(label.to_owned()), "{label} ran twice");
    }
    labels
}
