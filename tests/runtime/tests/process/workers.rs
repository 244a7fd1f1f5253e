//! A stdio server with no store, whose workers start at its first call.

use std::process::Stdio;

use mcpwright::{Value, json};
use mcpwright_runtime_tests::{Process, call, initialize, session_request, text};
use tokio::process::Command;

const STORELESS: &str = env!("CARGO_BIN_EXE_storeless");

async fn introduced() -> Process {
    let mut server = Process::start(&mut Command::new(STORELESS));
    server.exchange(&initialize("2025-11-25")).await;
    server
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn workers_start_for_a_call_and_not_for_a_list() {
    let has_workers = |server: &Process| server.threads().concat().contains("tokio");
    let mut server = introduced().await;
    let list = session_request(1, "tools/list", json!({}));
    assert!(server.exchange(&list).await["result"]["tools"].is_array());
    assert!(!has_workers(&server));
    let work = session_request(2, "tools/call", json!({"name": "on_workers"}));
    assert_eq!(text(&server.exchange(&work).await), "true");
    assert!(has_workers(&server));
}

#[tokio::test]
async fn a_notification_is_authorized_on_the_workers() {
    let mut server = introduced().await;
    let subscribe = session_request(1, "resources/subscribe", json!({"uri": "clock://now"}));
    server.send(&subscribe).await;
    while server.next().await.unwrap()["method"] != "notifications/resources/updated" {}
    server.input = None;
    assert!(server.exit().await.success());
}

#[tokio::test]
async fn input_that_waits_before_the_start_is_all_answered() {
    let first = call(1, "on_workers", json!({}));
    let second = call(2, "sleep", json!({"millis": 50}));
    for (opening, replies) in [("", 2), ("\r\n", 2), ("{\n", 3)] {
        let mut input = tempfile::NamedTempFile::new().unwrap();
        std::io::Write::write_all(&mut input, format!("{opening}{first}\n{second}").as_bytes())
            .unwrap();
        let mut command = Command::new(STORELESS);
        let output = command.stdin(Stdio::from(input.reopen().unwrap())).output();
        let output = output.await.unwrap();
        assert!(output.status.success());
        let mut sent: Vec<Value> = serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter()
            .map(Result::unwrap)
            .collect();
        assert_eq!(sent.len(), replies);
        sent.sort_by_key(|reply| std::cmp::Reverse(reply["id"].as_u64()));
        assert_eq!((text(&sent[1]), text(&sent[0])), ("true", "slept"));
    }
}

#[cfg(unix)]
#[tokio::test]
async fn sigterm_lets_a_call_finish() {
    let mut server = introduced().await;
    let slow =
        json!({"name": "sleep", "arguments": {"millis": 300}, "_meta": {"progressToken": 1}});
    let begun = server
        .exchange(&session_request(1, "tools/call", slow))
        .await;
    assert_eq!(begun["method"], "notifications/progress");
    server.terminate().await;
    assert_eq!(text(&server.next().await.unwrap()), "slept");
    assert!(server.exit().await.success());
}

#[tokio::test]
async fn workers_that_cannot_start_end_the_server_with_an_error() {
    let mut server = Process::start(Command::new(STORELESS).env("TOKIO_WORKER_THREADS", "0"));
    server.exchange(&initialize("2025-11-25")).await;
    server.send(&call(1, "on_workers", json!({}))).await;
    assert_eq!(server.exit().await.code(), Some(2));
    server.logged("cannot start tokio's workers").await;
}
