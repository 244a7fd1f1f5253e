use std::path::Path;
use std::time::Duration;

use mcpwright::{Value, json};
use mcpwright_runtime_tests::{
    Process, accepting, call, initialize, request, session_request, text,
};

use super::{FOREVER, fixture, runs, until};

fn start(folder: &Path) -> Process {
    Process::start(
        fixture("")
            .arg("--store")
            .arg(format!("sqlite:{}", folder.join("store.sqlite").display()))
            .env("FIXTURE_RUNS", folder.join("runs")),
    )
}

async fn task(server: &mut Process, id: &Value) -> Value {
    let response = server
        .exchange(&request(1, "tasks/get", json!({"taskId": id})))
        .await;
    assert!(response["error"].is_null(), "{id} was lost: {response}");
    response["result"].clone()
}

#[tokio::test]
async fn killed_at_random_moments_it_loses_no_acknowledged_task_and_runs_none_again() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(5));
    let (mut acknowledged, mut finished) = (Vec::new(), Vec::new());
    for life in 0..8 {
        let mut server = start(folder.path());
        let quick = server
            .exchange(&call(
                1,
                "job",
                json!({"label": format!("quick {life}"), "millis": 0}),
            ))
            .await["result"]["taskId"]
            .clone();
        until(async || task(&mut server, &quick).await["status"] == "completed").await;
        finished.push((quick, format!("quick {life}")));

        for id in 0..60 {
            let millis = if id % 5 == 0 {
                FOREVER
            } else {
                random.u64(..40)
            };
            server
                .send(&call(
                    id,
                    "job",
                    json!({"label": format!("{life}.{id}"), "millis": millis}),
                ))
                .await;
        }
        let mut responses = vec![server.next().await.unwrap()];
        tokio::time::sleep(Duration::from_millis(random.u64(..80))).await;
        server.kill().await;
        while let Some(line) = server.next_line().await {
            responses.extend(serde_json::from_str::<Value>(&line));
        }
        acknowledged.extend(responses.iter().map(|response| {
            (
                response["result"]["taskId"].clone(),
                format!("{life}.{}", response["id"]),
            )
        }));
    }

    let mut server = start(folder.path());
    for (id, label) in &finished {
        assert_eq!(text(&task(&mut server, id).await), label);
    }
    // A lease lasts 20 s, so by now every task of a dead process must show as ended.
    tokio::time::sleep(Duration::from_secs(21)).await;
    let mut failed = 0;
    for (id, label) in &acknowledged {
        let task = task(&mut server, id).await;
        if task["status"] == "failed" {
            failed += 1
        } else {
            assert_eq!(text(&task), label)
        }
    }
    println!(
        "{} acknowledged tasks, of which {failed} died with their process",
        acknowledged.len()
    );
    assert!(failed > 0 && runs(&folder.path().join("runs")).len() >= finished.len());
}

#[tokio::test]
async fn processes_that_share_a_file_finish_each_others_calls() {
    let folder = tempfile::tempdir().unwrap();
    let (mut first, mut second) = (start(folder.path()), start(folder.path()));

    let confirmed = call(1, "confirmed", json!({"label": "once", "millis": 100}));
    let last_round = accepting(confirmed.clone(), &first.exchange(&confirmed).await);
    let (one, other) = tokio::join!(first.exchange(&last_round), second.exchange(&last_round));
    assert_eq!(
        (
            text(&one),
            text(&other),
            runs(&folder.path().join("runs")).len()
        ),
        ("did once", "did once", 1)
    );

    let id = first.exchange(&call(1, "interview", json!({}))).await["result"]["taskId"].clone();
    until(async || task(&mut second, &id).await["status"] == "input_required").await;
    second
        .exchange(&request(
            1,
            "tasks/update",
            json!({"taskId": id, "inputResponses": {"question-1": {"action": "accept"}}}),
        ))
        .await;
    until(async || task(&mut second, &id).await["status"] == "completed").await;
}

#[tokio::test]
async fn a_confirmed_call_whose_process_died_is_reported_unknown_and_not_run_again() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = start(folder.path());
    let confirmed = call(1, "confirmed", json!({"label": "once", "millis": FOREVER}));
    let last_round = accepting(confirmed.clone(), &server.exchange(&confirmed).await);
    server.send(&last_round).await;
    until(async || !runs(&folder.path().join("runs")).is_empty()).await;
    server.kill().await;

    assert!(text(&start(folder.path()).exchange(&last_round).await).contains("outcome is unknown"));
    assert_eq!(runs(&folder.path().join("runs")).len(), 1);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn by_default_tasks_are_kept_in_the_users_state_folder() {
    let folder = tempfile::tempdir().unwrap();
    let start = || {
        Process::start(
            tokio::process::Command::new(env!("CARGO_BIN_EXE_fixture"))
                .env("XDG_STATE_HOME", folder.path()),
        )
    };
    let mut server = start();
    let id = server
        .exchange(&call(1, "job", json!({"label": "kept", "millis": 200})))
        .await["result"]["taskId"]
        .clone();
    server.input = None;
    assert!(server.exit().await.success());

    assert_eq!(text(&task(&mut start(), &id).await), "kept");
    assert!(
        folder
            .path()
            .join("mcpwright")
            .read_dir()
            .unwrap()
            .all(|file| file
                .unwrap()
                .file_name()
                .to_str()
                .unwrap()
                .starts_with("fixture-"))
    );
}

#[tokio::test]
async fn a_handshake_task_is_answered_through_its_result_request() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = start(folder.path());
    server.exchange(&initialize("2025-11-25")).await;
    let created = server
        .exchange(&session_request(
            1,
            "tools/call",
            json!({"name": "interview", "task": {}}),
        ))
        .await;
    let question = server
        .exchange(&session_request(
            2,
            "tasks/result",
            json!({"taskId": created["result"]["task"]["taskId"]}),
        ))
        .await;
    let answer = json!({"jsonrpc": "2.0", "id": question["id"], "result": {"action": "accept"}});
    assert_eq!(text(&server.exchange(&answer).await), "went on");
}

#[tokio::test]
async fn a_listener_hears_that_a_tasks_process_has_gone() {
    let folder = tempfile::tempdir().unwrap();
    let (mut runner, mut listener) = (start(folder.path()), start(folder.path()));
    let id = runner
        .exchange(&call(1, "job", json!({"label": "", "millis": FOREVER})))
        .await["result"]["taskId"]
        .clone();
    listener
        .exchange(&request(
            1,
            "subscriptions/listen",
            json!({"notifications": {"taskIds": [id]}}),
        ))
        .await;
    assert_eq!(
        listener.next().await.unwrap()["params"]["status"],
        "working"
    );
    runner.kill().await;
    assert_eq!(listener.next().await.unwrap()["params"]["status"], "failed");
}
