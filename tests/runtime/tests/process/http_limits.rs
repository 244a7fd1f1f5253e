use std::time::Duration;

use mcpwright::json;
use mcpwright_runtime_tests::{Http, call, eventually, request, session_request, text};
use reqwest::Method;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::{FOREVER, fixture, serve, until};

const HEAD: &str = "POST /mcp HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n";

async fn open(http: &Http, sent: &str) -> TcpStream {
    let mut socket = TcpStream::connect(http.address()).await.unwrap();
    socket.write_all(sent.as_bytes()).await.unwrap();
    socket
}

/// What comes until the server closes or resets the connection.
async fn rest(mut socket: impl AsyncReadExt + Unpin) -> String {
    let mut received = Vec::new();
    let _ = eventually(socket.read_to_end(&mut received)).await;
    String::from_utf8_lossy(&received).into_owned()
}

fn stateless_post(tool: &str, arguments: mcpwright::Value) -> String {
    let body = call(1, tool, arguments).to_string();
    format!(
        "{HEAD}mcp-protocol-version: 2026-07-28\r\nmcp-method: tools/call\r\nmcp-name: {tool}\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    )
}

#[tokio::test]
async fn broken_bodies_and_panics_get_errors_and_the_next_request_works() {
    let (_server, http) = serve(&mut fixture("")).await;
    for body in [b"{".to_vec(), b"\"\xff\"".to_vec(), b"[".repeat(10_000)] {
        let response = http
            .to(Method::POST, "/mcp")
            .header("content-type", "application/json")
            .body(body)
            .send()
            .await
            .unwrap();
        assert_eq!(response.status(), 400);
        assert!(response.text().await.unwrap().contains("-32700"));
    }
    assert_eq!(
        http.exchange(&call(1, "panics", json!({}))).await["error"]["code"],
        -32603
    );
    assert_eq!(
        text(
            &http
                .exchange(&call(1, "echo", json!({"text": "alive"})))
                .await
        ),
        "alive"
    );
}

#[tokio::test]
async fn a_body_over_the_limit_is_refused_without_waiting_for_it() {
    let (server, http) = serve(&mut fixture("")).await;
    let announced =
        rest(open(&http, &format!("{HEAD}content-length: 100000000\r\n\r\n")).await).await;
    assert!(
        announced.starts_with("HTTP/1.1 413") && announced.contains("-32600"),
        "{announced}"
    );

    let (reader, mut writer) = open(&http, &format!("{HEAD}transfer-encoding: chunked\r\n\r\n"))
        .await
        .into_split();
    let chunk = format!("100000\r\n{}\r\n", " ".repeat(1 << 20));
    let send = async {
        for _ in 0..100 {
            writer.write_all(chunk.as_bytes()).await?;
        }
        std::io::Result::Ok(())
    };
    let (response, sent) = tokio::join!(rest(reader), send);
    assert!(
        response.starts_with("HTTP/1.1 413") && sent.is_err(),
        "{response}"
    );
    assert!(!cfg!(target_os = "linux") || server.memory("VmHWM") < 80.0);
}

#[tokio::test]
async fn slow_clients_are_dropped() {
    let (_server, http) = serve(&mut fixture("slow_client=300")).await;
    assert!(
        !rest(open(&http, "POST /mcp HTTP/1.1\r\nhost: local").await)
            .await
            .contains("200")
    );
    assert!(
        rest(open(&http, &format!("{HEAD}content-length: 50\r\n\r\n{{")).await)
            .await
            .starts_with("HTTP/1.1 408")
    );

    let mut deaf = open(&http, &stateless_post("big", json!({"bytes": 20_000_000}))).await;
    deaf.read_u8().await.unwrap();
    tokio::time::sleep(Duration::from_secs(3)).await;
    assert!(rest(deaf).await.len() < 20_000_000);
}

#[tokio::test]
async fn connections_past_the_limit_are_turned_away_until_one_closes() {
    let (_server, http) = serve(&mut fixture("connections=2")).await;
    let held = [open(&http, "").await, open(&http, "").await];
    assert!(
        rest(open(&http, "").await)
            .await
            .starts_with("HTTP/1.1 503")
    );
    drop(held);
    until(async || {
        http.try_post(&call(1, "waiting", json!({})))
            .await
            .is_ok_and(|response| response.status() == 200)
    })
    .await;
}

#[tokio::test]
async fn sessions_streams_subscriptions_and_tasks_have_limits() {
    let (_server, http) = serve(&mut fixture(
        "sessions_per_caller=1,streams=1,subscriptions=1,tasks_per_caller=1,stored_tasks_per_caller=2",
    ))
    .await;
    let (evicted, session) = (
        http.session("2025-11-25").await,
        http.session("2025-11-25").await,
    );
    assert_eq!(
        evicted
            .post(&session_request(1, "ping", json!({})))
            .await
            .status(),
        404
    );

    assert!(
        session
            .request(1, "resources/subscribe", json!({"uri": "board://a"}))
            .await["error"]
            .is_null()
    );
    assert_eq!(
        session
            .request(2, "resources/subscribe", json!({"uri": "board://b"}))
            .await["error"]["code"],
        429
    );

    let _stream = session.listen().await;
    assert_eq!(
        http.exchange(&request(
            1,
            "subscriptions/listen",
            json!({"notifications": {}})
        ))
        .await["error"]["code"],
        429
    );

    let job = call(1, "job", json!({"label": "", "millis": FOREVER}));
    let first = http.exchange(&job).await;
    assert_eq!(http.exchange(&job).await["error"]["code"], 429);
    http.exchange(&request(
        1,
        "tasks/cancel",
        json!({"taskId": first["result"]["taskId"]}),
    ))
    .await;
    let quick = call(1, "job", json!({"label": "", "millis": 0}));
    until(async || http.exchange(&quick).await["error"].is_null()).await;
    until(async || {
        http.exchange(&quick)
            .await
            .to_string()
            .contains("2 tasks stored")
    })
    .await;
}

#[tokio::test]
async fn an_idle_session_expires() {
    let (_server, http) = serve(&mut fixture("session_idle=1500")).await;
    let session = http.session("2025-11-25").await;
    tokio::time::sleep(Duration::from_secs(2)).await;
    assert_eq!(
        session
            .post(&session_request(1, "ping", json!({})))
            .await
            .status(),
        404
    );
}

#[cfg(target_os = "linux")]
#[tokio::test]
#[ignore = "takes a minute; .ci/suites/memory.sh runs it"]
async fn memory_is_flat_over_ten_thousand_connections() {
    let (server, http) = serve(&mut fixture("")).await;
    let requests = [
        stateless_post("echo", json!({"text": ""})),
        stateless_post("sleep", json!({"millis": FOREVER})),
        HEAD.to_owned(),
    ];
    let mut sizes = Vec::new();
    for batches in [20, 100] {
        for _ in 0..batches {
            let sockets = futures_util::future::join_all(
                requests
                    .iter()
                    .cycle()
                    .take(100)
                    .map(|request| open(&http, request)),
            )
            .await;
            http.exchange(&call(1, "waiting", json!({}))).await;
            drop(sockets);
            super::until_waiting(&http, "0").await;
        }
        sizes.push(server.memory("VmRSS"));
    }
    println!("resident MiB after 2,000 and 12,000 connections: {sizes:.1?}");
    assert!(sizes[1] < sizes[0] + 4.0);
}
