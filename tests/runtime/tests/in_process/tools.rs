use std::time::Duration;

use mcpwright::prelude::*;
use mcpwright::testing::Client;
use mcpwright::{Annotations, Caller, Revision, Route, Value, json};
use mcpwright_runtime_tests::Recorded;

use super::{connect, latest, server};

#[mcp_type]
struct Reading {
    value: Option<f64>,
    #[schema(max_length = 3)]
    unit: String,
}

/// Reads a gauge.
#[mcp_tool(title = "Gauge", read_only, icon = "https://example.com/gauge.png")]
async fn gauge(divisor: f64, unit: Option<String>) -> Reading {
    Reading {
        value: Some(0.0 / divisor),
        unit: unit.unwrap_or_default(),
    }
}

#[mcp_tool]
async fn media() -> Vec<Content> {
    let stamped = Annotations::default()
        .priority(7.0)
        .last_modified("2026-01-01T00:00:00Z");
    vec![
        Content::audio(b"RIFF", "audio/wav"),
        Content::link(Resource::new("notes://1", "First")),
        Content::text("hi").annotations(stamped),
    ]
}

#[mcp_tool]
async fn count(limit: Option<u8>, verbose: Option<bool>) -> String {
    format!("{limit:?} {verbose:?}")
}

#[mcp_tool(timeout = "50ms")]
fn stuck(context: Context) {
    while !context.is_cancelled() {
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[mcp_tool]
async fn fails() -> Result<Reading, ToolError> {
    Err("no gauge".into())
}

fn raw(output_schema: Value, result: fn() -> ToolResult) -> Route {
    let definition = json!({"name": "raw", "inputSchema": {"type": "object", "properties": {"any": true}}, "outputSchema": output_schema});
    Route::tool(definition, move |_, _| async move { Ok(result()) })
}

#[tokio::test]
async fn failures_fall_in_the_right_layer_in_every_revision() {
    for revision in Revision::ALL {
        let client = connect(server(routes![gauge, stuck, fails]), revision).await;
        assert_eq!(
            client
                .request("tools/nothing", json!({}))
                .await
                .unwrap_err()
                .code,
            -32601
        );
        assert_eq!(
            client
                .request("prompts/list", json!({}))
                .await
                .unwrap_err()
                .code,
            -32601
        );
        assert_eq!(
            client.call("nothing", json!({})).await.unwrap_err().code,
            -32602
        );
        assert_eq!(
            client.call("gauge", json!([1])).await.unwrap_err().code,
            -32602
        );
        for (tool, cause) in [
            ("gauge", "/divisor"),
            ("fails", "no gauge"),
            ("stuck", "timed out after 50ms"),
        ] {
            let result = client.call(tool, json!({})).await.unwrap();
            assert!(
                result.is_error()
                    && result.text().contains(cause)
                    && result.get("structuredContent").is_none(),
                "{result:?}"
            );
        }
        for broken_output in [
            json!({"divisor": 0}),
            json!({"divisor": 1, "unit": "private"}),
        ] {
            let error = client.call("gauge", broken_output).await.unwrap_err();
            assert!(error.code == -32603 && !error.message.contains("private"));
        }
    }
}

#[tokio::test]
async fn each_revision_gets_only_what_it_understands() {
    for revision in Revision::ALL {
        let client = connect(
            server(routes![gauge, media])
                .title("Tests")
                .website("https://example.com"),
            revision,
        )
        .await;
        let tool = client.tools().await.unwrap().remove(0);
        let result = client.call("gauge", json!({"divisor": 2})).await.unwrap();
        let media = client.call("media", json!({})).await.unwrap()["content"].clone();
        assert_eq!(result.text(), r#"{"value":0.0,"unit":""}"#);
        for (is_sent, since) in [
            (tool.get("annotations").is_some(), Revision::V2025_03_26),
            (media[0]["type"] == "audio", Revision::V2025_03_26),
            (tool.get("title").is_some(), Revision::V2025_06_18),
            (tool.get("outputSchema").is_some(), Revision::V2025_06_18),
            (
                result.get("structuredContent").is_some(),
                Revision::V2025_06_18,
            ),
            (media[1]["type"] == "resource_link", Revision::V2025_06_18),
            (
                media[2]["annotations"].get("lastModified").is_some(),
                Revision::V2025_06_18,
            ),
            (tool.get("icons").is_some(), Revision::V2025_11_25),
            (
                client.introduction().to_string().contains("websiteUrl"),
                Revision::V2025_11_25,
            ),
            (result.get("resultType").is_some(), Revision::V2026_07_28),
        ] {
            assert_eq!(
                is_sent,
                revision >= since,
                "{revision}: {tool} {result:?} {media}"
            );
        }
    }
}

#[tokio::test]
async fn an_output_that_is_no_object_is_structured_only_where_that_is_legal() {
    for revision in Revision::ALL {
        let client = connect(
            server(raw(json!({"type": "array"}), || {
                ToolResult::structured(&[1])
            })),
            revision,
        )
        .await;
        let result = client.call("raw", json!({})).await.unwrap();
        assert_eq!(
            client.tools().await.unwrap()[0]
                .get("outputSchema")
                .is_some(),
            revision.is_stateless()
        );
        assert_eq!(
            (result.text(), result.get("structuredContent").is_some()),
            ("[1]".to_owned(), revision.is_stateless())
        );
    }
}

#[tokio::test]
async fn a_declared_output_must_be_there_and_stays_on_one_line() {
    let missing = latest(server(raw(json!({"type": "object"}), || {
        "only text".into()
    })))
    .await;
    assert_eq!(
        missing.call("raw", json!({})).await.unwrap_err().code,
        -32603
    );

    let pretty = || {
        ToolResult::structured(
            &serde_json::value::RawValue::from_string("{\r\n}".to_owned()).unwrap(),
        )
    };
    assert_eq!(
        latest(server(raw(json!({"type": "object"}), pretty)))
            .await
            .call("raw", json!({}))
            .await
            .unwrap()
            .text(),
        "{  }"
    );
}

#[tokio::test]
async fn what_hosts_send_is_repaired_unless_the_server_is_strict() {
    let (lenient, strict) = (
        latest(server(routes![count])).await,
        latest(server(routes![count]).strict()).await,
    );
    for (arguments, read, is_valid) in [
        (
            json!({"limit": "10", "verbose": "false"}),
            "Some(10) Some(false)",
            false,
        ),
        (json!({"limit": null}), "None None", false),
        (json!({"limit": 30.0}), "Some(30) None", true),
        (Value::Null, "None None", true),
    ] {
        assert_eq!(
            lenient
                .call("count", arguments.clone())
                .await
                .unwrap()
                .text(),
            read
        );
        assert_eq!(
            strict.call("count", arguments).await.unwrap().is_error(),
            !is_valid
        );
    }
    assert_eq!(
        strict
            .request("tools/call", json!({"name": "count"}))
            .await
            .unwrap()["isError"],
        false
    );
    assert!(
        lenient
            .call("count", json!({"limit": 0.5}))
            .await
            .unwrap()
            .is_error()
    );
    assert!(
        lenient
            .call("count", json!({"limt": 1}))
            .await
            .unwrap()
            .text()
            .contains(r#"did you mean "limit""#)
    );
}

#[tokio::test]
async fn injected_keys_are_ignored_only_where_a_tool_does_not_declare_them() {
    let injected = json!({"limit": 1, "toolCallId": "c1", "wait_for_previous": true});
    assert!(
        latest(server(routes![count]))
            .await
            .call("count", injected.clone())
            .await
            .unwrap()
            .is_error()
    );
    let client = latest(server(routes![count]).ignore_arguments([
        "toolCallId",
        "wait_for_previous",
        "limit",
    ]))
    .await;
    assert_eq!(
        client.call("count", injected).await.unwrap().text(),
        "Some(1) None"
    );
}

#[tokio::test(start_paused = true)]
async fn a_rate_limit_holds_for_each_caller_and_tool() {
    let ada = latest(server(
        routes![count, media].each(|route| route.rate_limit(2, Duration::from_secs(60))),
    ))
    .await;
    let bob = Recorded(
        Client::builder()
            .caller(Caller::new("bob"))
            .connect_beside(&ada)
            .await,
    );
    let is_refused = async |client: &Client, tool| {
        client
            .call(tool, json!({}))
            .await
            .unwrap()
            .text()
            .contains("Rate limit")
    };
    assert_eq!(
        [
            is_refused(&ada, "count").await,
            is_refused(&ada, "count").await,
            is_refused(&ada, "count").await
        ],
        [false, false, true]
    );
    assert!(!is_refused(&ada, "media").await && !is_refused(&bob, "count").await);
    tokio::time::advance(Duration::from_secs(60)).await;
    assert!(!is_refused(&ada, "count").await);
}

#[tokio::test]
async fn a_handler_with_a_context_is_callable_from_a_plain_test() {
    let context = mcpwright::testing::context();
    context.progress(1.0, None);
    assert!(
        !context.is_cancelled()
            && context.arguments() == json!({})
            && context.caller().has_scope("any")
    );
}

#[mcp_type]
#[serde(tag = "kind")]
enum Shape {
    Circle { radius: f32, blur: Option<f32> },
}

#[mcp_tool]
fn draw(shape: Shape) -> String {
    let Shape::Circle { radius, blur } = shape;
    format!("{radius:e} {blur:?}")
}

#[tokio::test]
async fn a_number_too_large_for_an_f32_is_refused_within_a_tagged_type_too() {
    let client = latest(server(routes![draw])).await;
    let fields = &client.tools().await.unwrap()[0]["inputSchema"]["properties"]["shape"];
    assert!(
        !fields.to_string().contains("maximum") && !fields.to_string().contains("f32"),
        "{fields}"
    );
    let draw = async |radius: f64, blur: f64| {
        client
            .call(
                "draw",
                json!({"shape": {"kind": "Circle", "radius": radius, "blur": blur}}),
            )
            .await
            .unwrap()
            .text()
    };
    assert_eq!(draw(3.4028235e38, 1.0).await, "3.4028235e38 Some(1.0)");
    assert!(
        draw(1e300, 1.0).await.contains("/shape/radius")
            && draw(1.0, -1e300).await.contains("/shape/blur")
    );
}
