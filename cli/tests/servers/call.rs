use serde_json::{Value, json};

use crate::{HttpServer, Run, mcpwright, run, test_server};

fn call(arguments: &[&str], stdin: &str) -> Run {
    run(
        mcpwright(&["call"])
            .args(arguments)
            .arg("--")
            .arg(test_server()),
        stdin,
    )
}

#[test]
fn a_person_answers_a_form_and_sees_progress() {
    let server = HttpServer::start();
    for target in server.every_target() {
        let called = run(
            mcpwright(&["call", "order", "--args", r#"{"item": "pears"}"#]).args(&target),
            "0\n3\nyes\ny\n",
        );
        let result: Option<Value> = serde_json::from_str(&called.stdout).ok();
        assert_eq!(
            result,
            Some(json!({ "count": 3, "gift": true })),
            "{target:?}: {}",
            called.stderr
        );
        for shown in ["How many pears?", "at least 1", "[1/2] packing"] {
            assert!(
                called.stderr.contains(shown),
                "{target:?}: {}",
                called.stderr
            );
        }
    }
}

#[test]
fn a_task_is_awaited_and_its_text_stays_text() {
    let server = HttpServer::start();
    for target in server.every_target() {
        let called = run(mcpwright(&["call", "brew"]).args(&target), "y\n");
        assert_eq!(
            called.stdout, "brewed\t\\u{1b}[2J\n",
            "{target:?}: {}",
            called.stderr
        );
    }
}

#[test]
fn a_tool_error_is_a_finding() {
    let refused = call(&["order", "--format", "json"], "");
    assert_eq!(refused.status, 1);
    assert_eq!(
        serde_json::from_str::<Value>(&refused.stdout).unwrap()["isError"],
        true
    );
    let unanswered = call(&["order", "--args", "-"], r#"{"item": "pears"}"#);
    assert!(
        unanswered.status == 1 && unanswered.stdout.contains("cancelled"),
        "{}",
        unanswered.stdout
    );
}

#[test]
fn a_call_that_cannot_be_made_says_why() {
    for (arguments, cause) in [
        (&["ordr"][..], "it has order, "),
        (&["order", "--args", "[]"], "must be an object"),
        (&["order", "--args", "{"], "invalid JSON"),
    ] {
        let Run { status, stderr, .. } = call(arguments, "");
        assert!(status == 2 && stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn structured_content_that_no_block_copies_follows_the_blocks() {
    let called = run(
        mcpwright(&["call", "a", "--"])
            .arg(test_server())
            .env("TEST_SERVER", "old"),
        "",
    );
    let rest = called
        .stdout
        .strip_prefix("Found one.\n")
        .expect(&called.stderr);
    assert_eq!(
        serde_json::from_str::<Value>(rest).unwrap(),
        json!({ "id": 7 })
    );
}

#[test]
fn a_server_that_was_told_to_end_is_not_blamed() {
    let stderr = call(&["nope"], "").stderr;
    assert!(
        stderr.contains("no tool") && !stderr.contains("ended with"),
        "{stderr}"
    );
}

#[test]
fn an_empty_result_is_said_to_be_one() {
    let Run {
        status,
        stdout,
        stderr,
    } = call(&["rest"], "");
    assert!(
        status == 0 && stdout.is_empty() && stderr.contains("succeeded, with no content"),
        "{stderr}"
    );
}
