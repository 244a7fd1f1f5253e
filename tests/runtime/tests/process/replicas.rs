//! Three replicas on PostgreSQL behind round-robin nginx. `.ci/suites/replicas.sh` starts those two and runs these.

use std::env::var;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use mcpwright::{Value, json};
use mcpwright_runtime_tests::{
    Http, Process, accepting, call, cancel, request, session_request, text,
};
use tokio::time::sleep;

use super::{FOREVER, fixture, runs, until, until_waiting};

struct Cluster {
    replicas: Vec<(Process, Http)>,
    balancer: Http,
    folder: tempfile::TempDir,
}

impl Cluster {
    async fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let replicas =
            futures_util::future::join_all((0..3).map(|index| replica(index, folder.path()))).await;
        Self {
            replicas,
            balancer: Http::new(&var("MCPWRIGHT_BALANCER").unwrap()),
            folder,
        }
    }

    async fn until_waiting(&self, total: u32) {
        let waiting = async |(_, http): &(Process, Http)| {
            text(&http.exchange(&call(1, "waiting", json!({}))).await)
                .parse::<u32>()
                .unwrap()
        };
        until(async || {
            futures_util::future::join_all(self.replicas.iter().map(waiting))
                .await
                .iter()
                .sum::<u32>()
                == total
        })
        .await;
    }
}

async fn replica(index: usize, folder: &Path) -> (Process, Http) {
    let (store, addresses) = (
        var("MCPWRIGHT_POSTGRES").unwrap(),
        var("MCPWRIGHT_REPLICAS").unwrap(),
    );
    let address = addresses.split(' ').nth(index).unwrap();
    // An earlier test's replica was killed, but may not have ended yet.
    until(async || std::net::TcpListener::bind(address).is_ok()).await;
    let process = Process::start(
        fixture("")
            .args(["--store", &store, "--http", address])
            .env("FIXTURE_RUNS", folder.join("runs")),
    );
    let http = process.http().await;
    (process, http)
}

async fn database(action: &str) {
    assert!(
        tokio::process::Command::new(var("MCPWRIGHT_POSTGRES_CONTROL").unwrap())
            .arg(action)
            .status()
            .await
            .unwrap()
            .success()
    );
}

/// As a client must: sends the request again until it gets a result.
async fn persist(http: &Http, message: &Value) -> Value {
    let mut result = Value::Null;
    until(async || {
        if let Ok(mut response) = http.try_post(message).await {
            result = response.next().await.unwrap_or_default();
        }
        assert_ne!(result["error"]["code"], -32602, "{message} got {result}");
        result["result"].is_object()
    })
    .await;
    result
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nginx"]
async fn work_begun_on_one_replica_goes_on_at_any() {
    let cluster = Cluster::start().await;
    let [first, second, third] = [0, 1, 2].map(|index| &cluster.replicas[index].1);

    let confirmed = call(1, "confirmed", json!({"label": "once", "millis": 200}));
    let last_round = accepting(confirmed.clone(), &first.exchange(&confirmed).await);
    let (one, other) = tokio::join!(second.exchange(&last_round), third.exchange(&last_round));
    assert_eq!(
        (
            text(&one),
            text(&other),
            runs(&cluster.folder.path().join("runs")).len()
        ),
        ("did once", "did once", 1)
    );

    let id = first.exchange(&call(1, "interview", json!({}))).await["result"]["taskId"].clone();
    let status = async |id: &Value| {
        second
            .exchange(&request(1, "tasks/get", json!({"taskId": id})))
            .await["result"]["status"]
            .clone()
    };
    until(async || status(&id).await == "input_required").await;
    third
        .exchange(&request(
            1,
            "tasks/update",
            json!({"taskId": id, "inputResponses": {"question-1": {"action": "accept"}}}),
        ))
        .await;
    until(async || status(&id).await == "completed").await;

    let id = first
        .exchange(&call(1, "job", json!({"label": "long", "millis": FOREVER})))
        .await["result"]["taskId"]
        .clone();
    until_waiting(first, "1").await;
    third
        .exchange(&request(1, "tasks/cancel", json!({"taskId": id})))
        .await;
    assert_eq!(status(&id).await, "cancelled");
    until_waiting(first, "0").await;

    let listen = request(
        1,
        "subscriptions/listen",
        json!({"notifications": {"resourceSubscriptions": ["board://a"]}}),
    );
    let mut streams =
        futures_util::future::join_all([first, second, third].map(|http| http.post(&listen))).await;
    second
        .exchange(&call(1, "touch", json!({"uri": "board://a"})))
        .await;
    for stream in &mut streams {
        stream.next().await.unwrap();
        assert_eq!(stream.next().await.unwrap()["params"]["uri"], "board://a");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nginx"]
async fn a_handshake_client_works_with_no_stickiness() {
    let cluster = Cluster::start().await;
    let session = cluster.balancer.session("2025-11-25").await;
    let mut stream = session.listen().await;
    for round in 0..3 {
        let uri = format!("board://{round}");
        session
            .request(1, "resources/subscribe", json!({"uri": uri}))
            .await;
        session
            .request(
                2,
                "tools/call",
                json!({"name": "touch", "arguments": {"uri": uri}}),
            )
            .await;
        assert_eq!(stream.next().await.unwrap()["params"]["uri"], uri);

        let mut asking = session
            .post(&session_request(
                3,
                "tools/call",
                json!({"name": "confirmed", "arguments": {"label": uri}}),
            ))
            .await;
        session.post(&json!({"jsonrpc": "2.0", "id": asking.next().await.unwrap()["id"], "result": {"action": "accept"}})).await;
        assert_eq!(text(&asking.next().await.unwrap()), format!("did {uri}"));

        let params = json!({"name": "sleep", "arguments": {"millis": FOREVER}, "_meta": {"progressToken": 1}});
        let _sleeping = session
            .post(&session_request(4, "tools/call", params))
            .await;
        cluster.until_waiting(1).await;
        session.post(&cancel(4)).await;
        cluster.until_waiting(0).await;
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nginx"]
async fn while_the_database_is_down_only_what_needs_it_fails() {
    let cluster = Cluster::start().await;
    let job = call(1, "job", json!({"label": "", "millis": 0}));
    database("stop").await;
    let (plain, task) = (
        cluster
            .balancer
            .exchange(&call(1, "echo", json!({"text": "on"})))
            .await,
        cluster.balancer.exchange(&job).await,
    );
    database("start").await;
    assert_eq!(
        (text(&plain), &task["error"]["message"]),
        (
            "on",
            &json!("The server's store is unavailable; try again later")
        )
    );
    persist(&cluster.balancer, &job).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL and nginx"]
async fn under_load_a_killed_replica_and_a_restarted_database_lose_no_task_and_repeat_no_call() {
    let Cluster {
        mut replicas,
        balancer,
        folder,
    } = Cluster::start().await;
    let (stop, tasks, done) = (
        AtomicBool::new(false),
        Mutex::new(Vec::new()),
        Mutex::new(Vec::new()),
    );
    let client = async |client: u32| {
        for step in (0..).take_while(|_| !stop.load(SeqCst)) {
            // A resent creation is a new task, so a task is asked for just once.
            let label = format!("task {client}.{step}");
            if let Ok(mut response) = balancer
                .try_post(&call(1, "job", json!({"label": label, "millis": 200})))
                .await
                && let Some(id) = response
                    .next()
                    .await
                    .and_then(|response| response["result"].get("taskId").cloned())
            {
                tasks.lock().unwrap().push((id, label));
            }
            let label = format!("call {client}.{step}");
            let confirmed = call(1, "confirmed", json!({"label": label, "millis": 20}));
            let last_round = accepting(confirmed.clone(), &persist(&balancer, &confirmed).await);
            let (one, other) = tokio::join!(
                persist(&balancer, &last_round),
                persist(&balancer, &last_round)
            );
            for outcome in [text(&one), text(&other)] {
                assert!(
                    outcome == format!("did {label}") || outcome.contains("outcome is unknown"),
                    "{outcome}"
                );
            }
            done.lock()
                .unwrap()
                .extend(text(&one).strip_prefix("did ").map(str::to_owned));
        }
    };
    let trouble = async {
        sleep(Duration::from_secs(2)).await;
        database("restart").await;
        sleep(Duration::from_secs(2)).await;
        replicas[1].0.kill().await;
        sleep(Duration::from_secs(1)).await;
        replicas[1] = replica(1, folder.path()).await;
        sleep(Duration::from_secs(2)).await;
        stop.store(true, SeqCst);
    };
    tokio::join!(futures_util::future::join_all((0..12).map(client)), trouble);

    let (tasks, done, mut failed) = (tasks.into_inner().unwrap(), done.into_inner().unwrap(), 0);
    for (id, label) in &tasks {
        let get = request(1, "tasks/get", json!({"taskId": id}));
        until(async || persist(&balancer, &get).await["result"]["status"] != "working").await;
        let task = &persist(&balancer, &get).await["result"];
        if task["status"] == "failed" {
            failed += 1
        } else {
            assert_eq!(text(task), label)
        }
    }
    let ran = runs(&folder.path().join("runs"));
    assert!(!tasks.is_empty() && !done.is_empty() && done.iter().all(|label| ran.contains(label)));
    println!(
        "{} tasks acknowledged, none lost, {failed} failed with their replica; {} confirmed calls, none twice",
        tasks.len(),
        done.len()
    );
}
