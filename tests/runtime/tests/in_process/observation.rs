use std::sync::{Arc, Mutex};

use mcpwright::prelude::*;
use mcpwright::testing::Client;
use mcpwright::{Caller, Revision, json};
use mcpwright_runtime_tests::Recorded;
use tracing_subscriber::fmt::format::FmtSpan;

use super::{connect, latest, server};

#[mcp_tool]
fn work(context: Context, secret: Option<String>) -> String {
    for done in [1.0, 1.0, f64::NAN, 2.0] {
        context.progress_with_message(done, Some(2.0), "working");
    }
    context.log(LogLevel::Info, "quiet");
    context.log(LogLevel::Error, json!({"loud": true}));
    format!(
        "{:?} {} {}",
        secret,
        context.client().unwrap().name,
        context.meta().contains_key("progressToken")
    )
}

#[tokio::test]
async fn progress_only_rises_and_logs_follow_the_level() {
    for revision in Revision::ALL {
        let client = Recorded(
            Client::builder()
                .revision(revision)
                .log_level(LogLevel::Warning)
                .connect(server(routes![work]))
                .await,
        );
        assert_eq!(
            client.call("work", json!({})).await.unwrap().text(),
            "None mcpwright-testing true"
        );
        let sent: Vec<_> = client
            .notifications()
            .iter()
            .map(|message| message["params"].clone())
            .collect();
        assert_eq!(
            (
                sent.len(),
                &sent[0]["progress"],
                &sent[1]["progress"],
                &sent[2]["data"]
            ),
            (3, &json!(1.0), &json!(2.0), &json!({"loud": true}))
        );
        assert_eq!(
            sent[0].get("message").is_some(),
            revision > Revision::V2024_11_05
        );
    }
    let client = connect(server(routes![work]), Revision::V2025_11_25).await;
    client
        .request("tools/call", json!({"name": "work"}))
        .await
        .unwrap();
    assert!(
        client
            .notifications()
            .iter()
            .all(|message| message["method"] == "notifications/message")
    );
    assert_eq!(
        client
            .request("logging/setLevel", json!({"level": "loud"}))
            .await
            .unwrap_err()
            .code,
        -32602
    );
}

#[tokio::test]
async fn middleware_nests_in_order_sees_refusals_and_can_refuse() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let outer = seen.clone();
    let server = server(routes![work])
        .around(move |context, next| {
            let seen = outer.clone();
            async move {
                let outcome = next.run().await;
                seen.lock()
                    .unwrap()
                    .push((context.name().unwrap().to_owned(), outcome.is_error()));
                Ok(outcome)
            }
        })
        .around(async |context, next| {
            if context.arguments()["secret"] == "stop" {
                Err("stopped".into())
            } else {
                Ok(next.run().await)
            }
        });
    let client = latest(server).await;
    client.call("work", json!({})).await.unwrap();
    client.call("work", json!({"secret": 7})).await.unwrap();
    assert_eq!(
        client
            .call("work", json!({"secret": "stop"}))
            .await
            .unwrap()
            .text(),
        "stopped"
    );
    assert_eq!(
        *seen.lock().unwrap(),
        [false, true, true].map(|is_error| ("work".to_owned(), is_error))
    );
}

#[tokio::test]
async fn a_span_has_the_caller_the_name_the_trace_and_the_outcome_but_no_arguments() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let subscriber = tracing_subscriber::fmt()
        .with_span_events(FmtSpan::CLOSE)
        .with_writer(Arc::new(log.reopen().unwrap()))
        .finish();
    // For the whole binary: tracing caches, across threads, that nobody wants a span.
    tracing::subscriber::set_global_default(subscriber).unwrap();
    let client = Client::builder()
        .caller(Caller::new("ada"))
        .connect(server(routes![work]))
        .await;
    let trace = "00-11111111111111111111111111111111-2222222222222222-01";
    client.request("tools/call", json!({"name": "work", "arguments": {"secret": "hidden"}, "_meta": {"traceparent": trace}})).await.unwrap();

    let log = std::fs::read_to_string(log.path()).unwrap();
    let line = log.lines().find(|line| line.contains(trace)).unwrap();
    assert!(
        [
            r#"method="tools/call""#,
            r#"name="work""#,
            r#"caller="ada""#,
            r#"outcome="complete""#
        ]
        .iter()
        .all(|field| line.contains(field)),
        "{line}"
    );
    assert!(!log.contains("hidden"));
}
