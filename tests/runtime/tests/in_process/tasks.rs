use std::time::Duration;

use mcpwright::prelude::*;
use mcpwright::testing::{Client, Scripted};
use mcpwright::{Caller, Revision, Route, Value, json};
use mcpwright_runtime_tests::{Recorded, eventually};

use super::asks::Style;
use super::{BOTH_ERAS, connect, latest, server};

#[mcp_tool(task = "optional")]
async fn divide(by: i32) -> Result<i32, &'static str> {
    if by < 0 { Err("negative") } else { Ok(12 / by) }
}

#[mcp_tool(task = "required")]
async fn endless(task: Task) {
    task.set_status("still going");
    std::future::pending().await
}

#[mcp_tool(task = "required")]
async fn interview(
    task: Task,
    #[ask(Form::new("First?"))] first: Style,
) -> Result<String, ToolError> {
    let second: Style = task.ask(Form::new("Second?")).await?;
    let third: Answer<Confirmed> = task.ask(Confirm::new("Third?")).await?;
    Ok(format!("{} {} {third:?}", first.language, second.language))
}

#[mcp_tool]
async fn plain() {}

fn tasks() -> Server {
    server(routes![divide, endless, interview, plain])
}

/// Starts a task, and gives the parameters that name it.
async fn start(client: &Client, tool: &str, arguments: Value) -> Value {
    let created = client
        .request(
            "tools/call",
            json!({"name": tool, "arguments": arguments, "task": {"ttl": 60_000}}),
        )
        .await
        .unwrap();
    json!({"taskId": created.get("task").unwrap_or(&created)["taskId"]})
}

async fn until(client: &Client, task: &Value, member: &str, value: &str) -> Value {
    eventually(async {
        loop {
            match client.request("tasks/get", task.clone()).await.unwrap() {
                state if state[member] == value => return state,
                _ => tokio::time::sleep(Duration::from_millis(5)).await,
            }
        }
    })
    .await
}

#[tokio::test]
async fn each_ending_has_its_revisions_status() {
    for (revision, of_tool_error) in BOTH_ERAS.into_iter().zip(["completed", "failed"]) {
        let client = connect(tasks(), revision).await;
        for (by, status) in [(3, "completed"), (-1, of_tool_error), (0, "failed")] {
            let task = start(&client, "divide", json!({"by": by})).await;
            until(&client, &task, "status", status).await;
            match client.task_result(task["taskId"].as_str().unwrap()).await {
                Ok(result) if by == 3 => {
                    assert_eq!(result.structured::<Value>(), json!({"result": 4}))
                }
                Ok(result) => assert_eq!((by, result.is_error()), (-1, true)),
                Err(error) => assert_eq!((by, error.code), (0, -32603)),
            }
        }
        assert_eq!(
            client
                .request("tasks/get", json!({"taskId": "0".repeat(32)}))
                .await
                .unwrap_err()
                .code,
            -32602
        );
    }
}

#[tokio::test]
async fn the_clients_offer_and_the_tools_setting_are_both_checked() {
    let handshake = connect(tasks(), Revision::V2025_11_25).await;
    assert_eq!(
        handshake.tools().await.unwrap()[1]["execution"],
        json!({"taskSupport": "required"})
    );
    assert_eq!(
        handshake
            .request("tools/call", json!({"name": "endless"}))
            .await
            .unwrap_err()
            .code,
        -32601
    );
    assert_eq!(
        handshake
            .request("tools/call", json!({"name": "plain", "task": {}}))
            .await
            .unwrap_err()
            .code,
        -32601
    );
    assert!(
        connect(server(routes![plain]), Revision::V2025_11_25)
            .await
            .request("tools/call", json!({"name": "plain", "task": {}}))
            .await
            .is_ok()
    );

    let stateless = Recorded(
        Client::builder()
            .capabilities(json!({}))
            .connect(tasks())
            .await,
    );
    assert_eq!(
        stateless.call("endless", json!({})).await.unwrap_err().code,
        -32021
    );
    let older = connect(tasks(), Revision::V2025_06_18).await;
    assert_eq!(older.tools().await.unwrap().len(), 2);
    for client in [handshake, stateless, older] {
        let in_place = client
            .request(
                "tools/call",
                json!({"name": "divide", "arguments": {"by": 6}}),
            )
            .await
            .unwrap();
        assert_eq!(in_place["structuredContent"]["result"], 2);
    }
}

#[tokio::test]
async fn a_task_shows_its_status_and_can_be_cancelled() {
    for revision in BOTH_ERAS {
        let client = connect(tasks(), revision).await;
        let task = start(&client, "endless", json!({})).await;
        let state = until(&client, &task, "statusMessage", "still going").await;
        assert_eq!(
            state.get("ttl").or(state.get("ttlMs")).unwrap(),
            if revision.is_stateless() {
                86_400_000
            } else {
                60_000
            }
        );
        client.request("tasks/cancel", task.clone()).await.unwrap();
        assert_eq!(
            client.request("tasks/get", task.clone()).await.unwrap()["status"],
            "cancelled"
        );
        assert_eq!(
            client.request("tasks/cancel", task).await.is_ok(),
            revision.is_stateless()
        );
    }
}

#[tokio::test]
async fn a_task_asks_before_and_midway() {
    for revision in BOTH_ERAS {
        let client = connect(tasks(), revision).await;
        client
            .script(["fr", "x", "de"].map(|language| Scripted::form(json!({"language": language}))))
            .script([Scripted::decline()]);
        assert_eq!(
            client.call("interview", json!({})).await.unwrap().text(),
            "fr de Declined"
        );
        let is_tied_to_task = |question: &Value| {
            question["params"]["_meta"]["io.modelcontextprotocol/related-task"]["taskId"]
                .is_string()
        };
        assert!(revision.is_stateless() || client.questions().iter().all(is_tied_to_task));
    }
}

#[tokio::test]
async fn a_listener_hears_of_its_tasks() {
    let client = latest(tasks()).await;
    let task = start(&client, "endless", json!({})).await;
    let cancelled = async {
        assert_eq!(
            client.notification("notifications/tasks").await["status"],
            "working"
        );
        client.request("tasks/cancel", task.clone()).await.unwrap();
        while client.notification("notifications/tasks").await["status"] != "cancelled" {}
    };
    tokio::select! {
        ended = client.request("subscriptions/listen", json!({"notifications": {"taskIds": [task["taskId"]]}})) => panic!("{ended:?}"),
        () = cancelled => {}
    }
}

#[tokio::test]
async fn a_task_expires() {
    let client = latest(tasks().limits(|limits| limits.task_ttl = Duration::from_millis(50))).await;
    let task = start(&client, "endless", json!({})).await;
    tokio::time::sleep(Duration::from_millis(100)).await;
    assert_eq!(
        client.request("tasks/get", task).await.unwrap_err().code,
        -32602
    );
}

#[tokio::test]
async fn a_connection_lists_only_its_own_tasks_page_by_page() {
    let mine = connect(tasks(), Revision::V2025_11_25).await;
    let theirs = Recorded(
        Client::builder()
            .revision(Revision::V2025_11_25)
            .connect_beside(&mine)
            .await,
    );
    for _ in 0..101 {
        start(&mine, "divide", json!({"by": 1})).await;
    }
    let first = mine.request("tasks/list", json!({})).await.unwrap();
    let second = mine
        .request("tasks/list", json!({"cursor": first["nextCursor"]}))
        .await
        .unwrap();
    assert_eq!(
        [&first, &second].map(|page| (
            page["tasks"].as_array().unwrap().len(),
            page.get("nextCursor").is_some()
        )),
        [(100, true), (1, false)]
    );
    assert_eq!(
        theirs.request("tasks/list", json!({})).await.unwrap()["tasks"],
        json!([])
    );
}

#[tokio::test]
async fn a_task_tool_cannot_join_a_server_that_has_nowhere_to_keep_tasks() {
    let handle = server(routes![plain])
        .into_service()
        .await
        .unwrap()
        .handle();
    let definition = json!({"name": "late", "inputSchema": {"type": "object"}, "execution": {"taskSupport": "optional"}});
    assert!(
        handle
            .add(Route::tool(definition, async |_, _| Ok(())))
            .unwrap_err()
            .to_string()
            .contains("Server::store")
    );
}

#[mcp_tool(task = "required", scopes = ["admin"])]
async fn impatient(task: Task) {
    let question = task.ask::<Confirmed>(Confirm::new("Well?"));
    assert!(
        tokio::time::timeout(Duration::from_millis(100), question)
            .await
            .is_err()
    );
    task.set_status("went on alone");
    std::future::pending().await
}

#[tokio::test]
async fn a_question_is_withdrawn_when_the_body_stops_waiting() {
    let client = latest(server(routes![impatient])).await;
    let task = start(&client, "impatient", json!({})).await;
    until(&client, &task, "statusMessage", "went on alone").await;
    until(&client, &task, "status", "working").await;
}

#[tokio::test]
async fn a_task_needs_the_scopes_of_its_tool() {
    let admin = Client::builder()
        .caller(Caller::new("ada").with_scopes(["admin"]))
        .connect(server(routes![impatient]))
        .await;
    let demoted = Client::builder()
        .caller(Caller::new("ada"))
        .connect_beside(&admin)
        .await;
    let task = start(&admin, "impatient", json!({})).await;
    assert_eq!(
        demoted.request("tasks/get", task).await.unwrap_err().code,
        -32602
    );
}

#[tokio::test]
async fn a_task_can_be_cancelled_when_every_slot_is_taken() {
    let client = connect(
        tasks().limits(|limits| limits.calls_in_flight = 1),
        Revision::V2025_11_25,
    )
    .await;
    let task = start(&client, "endless", json!({})).await;
    let (result, cancelled) = tokio::join!(
        client.request("tasks/result", task.clone()),
        client.request("tasks/cancel", task)
    );
    assert!(cancelled.is_ok() && result.unwrap_err().message.contains("cancelled"));
}
