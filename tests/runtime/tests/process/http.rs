use mcpwright::json;
use mcpwright_runtime_tests::{Process, call, cancel, initialize, request, session_request, text};
use reqwest::Method;

use super::{FOREVER, fixture, serve, until_waiting};

#[tokio::test]
async fn a_reply_alone_is_json_and_one_with_company_is_a_stream() {
    let (_server, http) = serve(&mut fixture("")).await;
    let mut sleep = call(1, "sleep", json!({"millis": 20}));
    assert_eq!(
        http.post(&sleep).await.header("content-type"),
        "application/json"
    );

    sleep["params"]["_meta"]["progressToken"] = 7.into();
    let mut events = http.post(&sleep).await;
    assert_eq!(
        (
            events.header("content-type"),
            events.header("x-accel-buffering")
        ),
        ("text/event-stream", "no")
    );
    assert_eq!(events.next().await.unwrap()["params"]["progressToken"], 7);
    assert_eq!(text(&events.next().await.unwrap()), "slept");
    assert_eq!(events.next().await, None);
    assert_eq!(
        text(
            &http
                .with("accept", "application/json")
                .exchange(&sleep)
                .await
        ),
        "slept"
    );
}

#[tokio::test]
async fn headers_must_mirror_the_body() {
    let (_server, http) = serve(&mut fixture("")).await;
    let routed = call(1, "routed", json!({"region": "süd", "shard": 4}));
    let mirrored = http
        .with("mcp-param-region", "=?base64?c8O8ZA==?=")
        .with("mcp-param-shard", "4.0");
    assert_eq!(
        text(&mirrored.exchange(&routed).await),
        r#"Some("süd") Some(4)"#
    );

    let wrong = [
        ("mcp-method", "tools/list"),
        ("mcp-name", "echo"),
        ("mcp-protocol-version", "2025-11-25"),
        ("mcp-param-shard", "5"),
    ];
    for client in wrong
        .map(|(name, value)| mirrored.with(name, value))
        .iter()
        .chain([&http])
    {
        let mut response = client.post(&routed).await;
        assert_eq!(
            (
                response.status(),
                &response.next().await.unwrap()["error"]["code"]
            ),
            (400, &json!(-32020))
        );
    }
    assert_eq!(
        mirrored.post(&call(1, "routed", json!({}))).await.status(),
        400
    );
}

#[tokio::test]
async fn host_and_origin_are_checked_against_lists_that_can_be_set() {
    let (_server, http) = serve(fixture("").args([
        "--allow-host",
        "mcp.example.com",
        "--allow-origin",
        "https://app.example.com",
    ]))
    .await;
    for (name, value, status) in [
        ("host", "mcp.example.com:8443", 200),
        ("host", "localhost:1", 200),
        ("host", "localhost.example.com", 403),
        ("origin", "https://app.example.com", 200),
        ("origin", "http://[::1]:5173", 200),
        ("origin", "http://app.example.com", 403),
        ("origin", "null", 403),
        ("content-type", "text/plain", 415),
    ] {
        assert_eq!(
            http.with(name, value)
                .post(&request(1, "tools/list", json!({})))
                .await
                .status(),
            status,
            "{name}: {value}"
        );
    }
}

#[tokio::test]
async fn only_a_listed_origin_is_sent_cors_headers() {
    const PAGE: &str = "https://app.example.com";
    let (_server, http) = serve(fixture("").args(["--allow-origin", PAGE])).await;
    let preflight = async |origin| {
        let asking = http
            .with("origin", origin)
            .with("access-control-request-headers", "mcp-param-region");
        asking
            .to(reqwest::Method::OPTIONS, "/mcp")
            .send()
            .await
            .unwrap()
    };
    let allowed = preflight(PAGE).await;
    assert_eq!(allowed.status(), 204);
    assert_eq!(
        allowed.headers()["access-control-allow-headers"],
        "mcp-param-region"
    );
    let listed = http
        .with("origin", PAGE)
        .post(&request(1, "tools/list", json!({})))
        .await;
    assert_eq!(listed.header("access-control-allow-origin"), PAGE);
    for other in ["http://localhost:5173", "https://other.example.com"] {
        assert!(
            !preflight(other)
                .await
                .headers()
                .contains_key("access-control-allow-origin")
        );
    }
}

#[tokio::test]
async fn a_disconnect_cancels_a_stateless_call_but_not_one_in_a_session() {
    let (_server, http) = serve(&mut fixture("")).await;
    let params =
        json!({"name": "sleep", "arguments": {"millis": FOREVER}, "_meta": {"progressToken": 1}});
    let session = http.session("2025-11-25").await;
    let streams = [
        http.post(&request(1, "tools/call", params.clone())).await,
        session
            .post(&session_request(1, "tools/call", params))
            .await,
    ];
    let blocked = call(1, "block", json!({}));
    tokio::select! {
        _ = http.post(&blocked) => panic!("it blocks until it is cancelled"),
        () = until_waiting(&http, "3") => drop(streams),
    }
    until_waiting(&http, "1").await;
    assert_eq!(session.post(&cancel(1)).await.status(), 202);
    until_waiting(&http, "0").await;
}

#[tokio::test]
async fn a_session_asks_listens_and_ends() {
    let (_server, http) = serve(&mut fixture("")).await;
    assert_eq!(
        http.post(&session_request(1, "ping", json!({})))
            .await
            .status(),
        400
    );
    assert_eq!(
        http.to(Method::GET, "/mcp").send().await.unwrap().status(),
        405
    );
    let session = http.session("2025-06-18").await;

    let mut asking = session
        .post(&session_request(
            1,
            "tools/call",
            json!({"name": "confirmed", "arguments": {"label": "it"}}),
        ))
        .await;
    let answer = json!({"jsonrpc": "2.0", "id": asking.next().await.unwrap()["id"], "result": {"action": "accept"}});
    let mut refusal = answer.clone();
    refusal["result"]["action"] = "decline".into();
    http.session("2025-06-18").await.post(&refusal).await;
    assert_eq!(session.post(&answer).await.status(), 202);
    assert_eq!(text(&asking.next().await.unwrap()), "did it");

    session
        .request(2, "resources/subscribe", json!({"uri": "board://a"}))
        .await;
    let (mut superseded, mut stream) = (session.listen().await, session.listen().await);
    assert_eq!(superseded.next().await, None);
    http.exchange(&call(1, "touch", json!({"uri": "board://a"})))
        .await;
    assert_eq!(stream.next().await.unwrap()["params"]["uri"], "board://a");

    let params =
        json!({"name": "sleep", "arguments": {"millis": FOREVER}, "_meta": {"progressToken": 1}});
    let _sleeping = session
        .post(&session_request(3, "tools/call", params))
        .await;
    assert_eq!(
        session
            .with("mcp-protocol-version", "1999-01-01")
            .to(Method::DELETE, "/mcp")
            .send()
            .await
            .unwrap()
            .status(),
        400
    );
    assert_eq!(
        session
            .to(Method::DELETE, "/mcp")
            .send()
            .await
            .unwrap()
            .status(),
        200
    );
    until_waiting(&http, "0").await;
    assert_eq!(stream.next().await, None);
    assert_eq!(
        session
            .to(Method::DELETE, "/mcp")
            .send()
            .await
            .unwrap()
            .status(),
        404
    );
}

#[tokio::test]
async fn every_handshake_revision_is_served() {
    let (_server, http) = serve(&mut fixture("")).await;
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let session = http.session(revision).await;
        assert_eq!(
            session.request(1, "tools/list", json!({})).await["result"]["tools"][0]["name"],
            "echo"
        );
        assert_eq!(
            text(
                &session
                    .request(
                        2,
                        "tools/call",
                        json!({"name": "echo", "arguments": {"text": "hi"}})
                    )
                    .await
            ),
            "hi"
        );
        assert_eq!(
            session
                .with("mcp-protocol-version", "1999-01-01")
                .post(&session_request(3, "ping", json!({})))
                .await
                .status(),
            400
        );
    }
    let batch = json!([
        session_request(1, "ping", json!({})),
        session_request(2, "ping", json!({}))
    ]);
    assert_eq!(
        http.session("2025-03-26").await.exchange(&batch).await[1]["id"],
        2
    );
}

#[tokio::test]
async fn anonymous_callers_have_no_task_list_and_no_scopes() {
    let (_server, http) = serve(&mut fixture("")).await;
    let tasks = &http.exchange(&initialize("2025-11-25")).await["result"]["capabilities"]["tasks"];
    assert!(tasks["cancel"].is_object() && tasks["list"].is_null());
    assert_eq!(
        http.session("2025-11-25")
            .await
            .request(1, "tasks/list", json!({}))
            .await["error"]["code"],
        -32601
    );
    assert_eq!(
        http.post(&call(1, "revoke", json!({"subject": "x"})))
            .await
            .status(),
        403
    );
}

#[tokio::test]
async fn listening_beyond_loopback_with_no_authorization_is_refused() {
    let mut server = Process::start(fixture("").args(["--http", "0.0.0.0:0"]));
    assert_eq!(server.exit().await.code(), Some(2));
    server.logged("--no-auth").await;
}

#[cfg(unix)]
#[tokio::test]
async fn sigterm_finishes_calls_ends_streams_and_exits_with_0() {
    let (mut server, http) = serve(&mut fixture("")).await;
    assert_eq!(
        http.to(Method::GET, "/health")
            .send()
            .await
            .unwrap()
            .status(),
        200
    );
    let mut listening = http
        .post(&request(
            1,
            "subscriptions/listen",
            json!({"notifications": {}}),
        ))
        .await;
    listening.next().await.unwrap();
    let params =
        json!({"name": "sleep", "arguments": {"millis": 1000}, "_meta": {"progressToken": 1}});
    let mut sleeping = http.post(&request(2, "tools/call", params)).await;
    sleeping.next().await.unwrap();

    server.terminate().await;
    assert_eq!(
        listening.next().await.unwrap()["result"]["resultType"],
        "complete"
    );
    assert_eq!(text(&sleeping.next().await.unwrap()), "slept");
    assert!(server.exit().await.success());
    assert!(!server.log().contains("deadline"));
}
