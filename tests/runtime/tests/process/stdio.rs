use std::time::Duration;

use mcpwright::{Value, json};
use mcpwright_runtime_tests::{Process, call, cancel, initialize, request, session_request, text};
use tokio::io::AsyncWriteExt;

use super::{FOREVER, fixture};

fn start(limits: &str) -> Process {
    Process::start(&mut fixture(limits))
}

async fn assert_serves(server: &mut Process) {
    assert_eq!(
        text(
            &server
                .exchange(&call(999, "echo", json!({"text": "alive"})))
                .await
        ),
        "alive"
    );
}

async fn until_waiting(server: &mut Process, count: &str) {
    super::until(async || text(&server.exchange(&call(998, "waiting", json!({}))).await) == count)
        .await;
}

/// Writes the same call with `count` ids, from another task, as the pipe fills.
fn flood(
    server: &mut Process,
    count: u64,
    tool: &str,
    arguments: Value,
) -> tokio::task::JoinHandle<tokio::process::ChildStdin> {
    let line = call(0, tool, arguments).to_string();
    let (before, after) = line
        .split_once(r#""id":0"#)
        .map(|(before, after)| (before.to_owned(), after.to_owned()))
        .unwrap();
    let mut input = tokio::io::BufWriter::new(server.input.take().unwrap());
    tokio::spawn(async move {
        for id in 0..count {
            input
                .write_all(format!("{before}\"id\":{id}{after}\n").as_bytes())
                .await
                .unwrap();
        }
        input.flush().await.unwrap();
        input.into_inner()
    })
}

#[tokio::test]
async fn each_broken_line_gets_an_error_and_the_next_request_works() {
    let mut server = start("");
    let nested = format!("{}{}", "[".repeat(10_000), "]".repeat(10_000));
    let cases: [(&[u8], i64); 9] = [
        (b"{\"jsonrpc\":", -32700),
        (b"{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"\xff\"}", -32700),
        (nested.as_bytes(), -32700),
        (b"7", -32600),
        (b"[]", -32600),
        (br#"{"id":1,"method":"ping"}"#, -32600),
        (br#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#, -32600),
        (br#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","name":"big"}}"#, -32600),
        (br#"{"jsonrpc":"2.0","id":1,"method":"tools/list"}"#, -32602),
    ];
    for (line, code) in cases {
        server.write(&[line, b"\r\n\r\n"].concat()).await;
        assert_eq!(
            server.next().await.unwrap()["error"]["code"],
            code,
            "{}",
            String::from_utf8_lossy(line)
        );
        assert_serves(&mut server).await;
    }
}

#[tokio::test]
async fn a_100_mb_line_is_refused_before_it_ends_and_is_not_kept() {
    let mut server = start("");
    let megabyte = vec![b'x'; 1 << 20];
    for _ in 0..100 {
        server.write(&megabyte).await;
    }
    assert!(
        server.next().await.unwrap()["error"]["message"]
            .as_str()
            .unwrap()
            .contains("33554432 bytes")
    );
    server.write(b"\n").await;
    assert_serves(&mut server).await;
    assert!(!cfg!(target_os = "linux") || server.memory("VmHWM") < 80.0);
}

#[tokio::test]
async fn a_panic_fails_its_call_and_its_detail_goes_only_to_the_log() {
    let mut server = start("");
    let response = server.exchange(&call(1, "panics", json!({}))).await;
    assert_eq!(response["error"]["code"], -32603);
    assert!(!response.to_string().contains("private"));
    server.logged("a private detail").await;
    assert_serves(&mut server).await;
}

#[cfg(unix)]
#[tokio::test]
async fn what_a_handler_or_its_child_prints_goes_to_stderr() {
    let mut server = start("");
    assert_eq!(
        server.exchange(&call(1, "prints", json!({}))).await["result"]["isError"],
        false
    );
    server.logged("from the handler\nfrom a child").await;
    assert_serves(&mut server).await;
}

#[tokio::test]
async fn cancelled_calls_stop_and_get_no_reply_while_others_go_on() {
    let mut server = start("");
    server
        .send(&call(1, "sleep", json!({"millis": FOREVER})))
        .await;
    server.send(&call(2, "block", json!({}))).await;
    server.send(&call(3, "block", json!({}))).await;
    until_waiting(&mut server, "3").await;
    assert_eq!(
        server
            .exchange(&call(1, "echo", json!({"text": "same id"})))
            .await["error"]["code"],
        -32600
    );
    for id in 1..=3 {
        server.send(&cancel(id)).await;
    }
    until_waiting(&mut server, "0").await;
    server.input = None;
    assert_eq!(server.next().await, None);
}

#[tokio::test]
async fn calls_that_compute_without_yielding_run_on_several_threads() {
    let mut server = start("");
    server.send(&call(1, "spin", json!({}))).await;
    assert_eq!(
        text(&server.exchange(&call(2, "spin", json!({}))).await),
        "met"
    );
}

#[tokio::test]
async fn with_every_slot_taken_answers_and_cancellations_still_get_through() {
    let mut server = start("calls_in_flight=2");
    server.exchange(&initialize("2025-11-25")).await;
    let confirm = session_request(
        1,
        "tools/call",
        json!({"name": "confirmed", "arguments": {"label": "it"}}),
    );
    let question = server.exchange(&confirm).await;
    server
        .send(&call(2, "sleep", json!({"millis": FOREVER})))
        .await;
    assert_eq!(
        server.exchange(&call(3, "echo", json!({"text": ""}))).await["error"]["code"],
        429
    );

    let answer = json!({"jsonrpc": "2.0", "id": question["id"], "result": {"action": "accept"}});
    assert_eq!(text(&server.exchange(&answer).await), "did it");
    server
        .send(&call(4, "sleep", json!({"millis": FOREVER})))
        .await;
    server.send(&cancel(2)).await;
    super::until(async || {
        server.exchange(&call(5, "echo", json!({"text": ""}))).await["error"].is_null()
    })
    .await;
}

#[tokio::test]
async fn ten_thousand_slow_calls_run_at_once_and_all_succeed() {
    let mut server = start("");
    let _input = flood(&mut server, 10_000, "gather", json!({"count": 10_000}));
    for _ in 0..10_000 {
        assert!(server.next_line().await.unwrap().contains("gathered"));
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_client_that_stops_reading_meets_backpressure_and_loses_nothing() {
    let mut server = start("");
    // 400 MB of replies, under a cap of 256.
    let writing = flood(&mut server, 40_000, "big", json!({"bytes": 10_000}));
    tokio::time::sleep(Duration::from_secs(2)).await;
    assert!(!writing.is_finished());
    assert!(
        server.memory("VmHWM") < 64.0,
        "{} MiB",
        server.memory("VmHWM")
    );
    for _ in 0..40_000 {
        assert!(server.next_line().await.unwrap().len() > 10_000);
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
#[ignore = "takes a minute; .ci/suites/memory.sh runs it"]
async fn memory_is_flat_over_a_million_calls() {
    let mut server = start("");
    let mut sizes = Vec::new();
    for count in [100_000, 900_000] {
        let writing = flood(&mut server, count, "echo", json!({"text": "again"}));
        for _ in 0..count {
            assert!(server.next_line().await.unwrap().contains("again"));
        }
        server.input = Some(writing.await.unwrap());
        sizes.push(server.memory("VmRSS"));
    }
    println!("resident MiB after 100,000 and 1,000,000 calls: {sizes:.1?}");
    assert!(sizes[1] < sizes[0] + 4.0);
}

#[tokio::test]
async fn the_end_of_input_finishes_the_calls_in_flight() {
    let mut server = start("");
    server
        .exchange(&request(
            1,
            "subscriptions/listen",
            json!({"notifications": {"toolsListChanged": true}}),
        ))
        .await;
    server.send(&call(2, "sleep", json!({"millis": 300}))).await;
    server.input = None;
    assert_eq!(
        server.next().await.unwrap()["method"],
        "notifications/cancelled"
    );
    assert_eq!(
        server.next().await.unwrap()["result"]["_meta"]["io.modelcontextprotocol/subscriptionId"],
        1
    );
    assert_eq!(text(&server.next().await.unwrap()), "slept");
    assert!(server.exit().await.success());
}

#[cfg(unix)]
#[tokio::test]
async fn sigterm_finishes_what_it_can_by_the_deadline() {
    let mut server = start("shutdown=3000");
    server.send(&call(1, "block", json!({}))).await;
    server
        .send(&call(2, "sleep", json!({"millis": 1000})))
        .await;
    server.exchange(&call(3, "waiting", json!({}))).await;
    server.terminate().await;
    assert_eq!(text(&server.next().await.unwrap()), "slept");
    assert!(server.exit().await.success());
    server.logged("deadline").await;
}

#[tokio::test]
async fn only_2025_03_26_takes_batches() {
    let batch = json!([
        session_request(1, "ping", json!({})),
        cancel(77),
        session_request(
            2,
            "tools/call",
            json!({"name": "echo", "arguments": {"text": "two"}})
        ),
    ]);
    let mut server = start("");
    server.exchange(&initialize("2025-03-26")).await;
    let responses = server.exchange(&batch).await;
    assert_eq!(
        (&responses[0]["result"], text(&responses[1]), &responses[2]),
        (&json!({}), "two", &Value::Null)
    );

    server.exchange(&initialize("2025-11-25")).await;
    assert_eq!(server.exchange(&batch).await["error"]["code"], -32600);
}

#[tokio::test]
async fn an_unknown_revision_is_named_or_negotiated() {
    let mut server = start("");
    let mut future = call(1, "echo", json!({"text": ""}));
    future["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"] = "2099-01-01".into();
    let error = &server.exchange(&future).await["error"];
    assert_eq!(
        (&error["code"], &error["data"]["requested"]),
        (&json!(-32022), &json!("2099-01-01"))
    );
    assert_eq!(
        server.exchange(&initialize("2099-01-01")).await["result"]["protocolVersion"],
        "2025-11-25"
    );
}

#[tokio::test]
async fn seeded_damage_to_requests_never_breaks_the_stream() {
    let (mut server, mut random) = (start(""), fastrand::Rng::with_seed(8));
    let originals = [
        call(1, "echo", json!({"text": "é\n"})),
        request(1, "resources/read", json!({"uri": "board://a%20b"})),
        request(1, "tools/list", json!({})),
    ];
    for _ in 0..2000 {
        let mut line = random.choice(&originals).unwrap().to_string().into_bytes();
        for _ in 0..random.usize(1..4) {
            let place = random.usize(..line.len());
            line.splice(
                place..place + random.usize(..2),
                random.choice(*b"{}[]\",:\\0e-n\xff"),
            );
        }
        server.write(&[&line[..], b"\n"].concat()).await;
    }
    server
        .send(&call(2, "echo", json!({"text": "the end"})))
        .await;
    server.input = None;
    let mut ended = false;
    while let Some(line) = server.next_line().await {
        let response: Value = serde_json::from_str(&line).unwrap();
        assert!(
            response["jsonrpc"] == "2.0" && response["error"]["code"] != -32603,
            "{line}"
        );
        ended |= line.contains("the end");
    }
    assert!(ended && server.exit().await.success());
}

#[tokio::test]
async fn a_definition_over_the_limit_keeps_the_server_from_starting() {
    let mut server = start("definition_bytes=200");
    assert_eq!(server.exit().await.code(), Some(2));
    server.logged("tool `routed`: its definition has").await;
}
