//! Each kind of question on the wire.

use mcpwright::prelude::*;
use mcpwright::testing::{Client, Scripted};
use mcpwright::{IncludeContext, RawForm, Revision, ToolChoice, json};
use mcpwright_runtime_tests::Recorded;

use super::{BOTH_ERAS, connect, latest, server};

#[mcp_type]
#[derive(Debug)]
enum Size {
    /// Fits a pocket
    Small,
    /// Needs a van
    Large,
}

#[mcp_type]
#[derive(Debug)]
struct Order {
    #[schema(title = "Your e-mail", format = "email")]
    contact: String,
    size: Size,
    #[schema(default = 2, minimum = 1)]
    count: u8,
    #[schema(not_secret)]
    token: Option<String>,
}

#[mcp_type]
#[derive(Debug)]
struct Extras {
    sizes: Vec<Size>,
}

#[mcp_type]
struct Careless {
    api_key: String,
    order: Order,
}

#[mcp_tool]
async fn order(#[ask(Form::new("Order?"))] order: Order) -> String {
    format!("{order:?}")
}

#[mcp_tool]
async fn extras(#[ask(Form::new("Extras?"))] extras: Answer<Extras>) -> String {
    format!("{extras:?}")
}

#[mcp_tool]
async fn careless(#[ask(Form::new("?"))] _form: Answer<Careless>) {}

#[mcp_tool]
async fn link(
    url: String,
    #[ask(OpenUrl::new("Link your account.", &url))] opened: UrlAccepted,
) -> Result<String, ToolError> {
    opened.notify_completed().await?;
    Ok(opened.url().unwrap_or_default().to_owned())
}

fn with_tools() -> Sample {
    Sample::new("What is 2+2?", 50)
        .model_hints(["small"])
        .speed_priority(3.0)
        .tool("add", "Adds.", json!({"type": "object"}))
        .tool_choice(ToolChoice::Auto)
}

#[mcp_tool]
async fn agent(
    #[ask(with_tools())] first: Sampled,
    #[ask(with_tools().after_tools(&first, |used| Ok(used.name.clone().into())))] last: Sampled,
) -> String {
    last.text()
}

#[mcp_tool]
async fn nosy(
    #[ask(Sample::new("Hm?", 5).include_context(IncludeContext::ThisServer))] reply: Answer<
        Sampled,
    >,
) -> bool {
    reply == Answer::Unsupported
}

#[tokio::test]
async fn a_form_has_titles_formats_defaults_and_choices() {
    for revision in [
        Revision::V2026_07_28,
        Revision::V2025_11_25,
        Revision::V2025_06_18,
    ] {
        let client = connect(server(routes![order, extras]), revision).await;
        client.script([
            Scripted::form(json!({"contact": "nobody", "size": "Small"})),
            Scripted::form(json!({"contact": "a@example.com", "size": "Large"})),
        ]);
        assert_eq!(
            client.call("order", json!({})).await.unwrap().text(),
            r#"Order { contact: "a@example.com", size: Large, count: 2, token: None }"#
        );

        let fields = &client.questions()[0]["params"]["requestedSchema"]["properties"];
        assert_eq!(
            (
                &fields["contact"]["title"],
                &fields["count"]["default"],
                &fields["token"]
            ),
            (&json!("Your e-mail"), &json!(2), &json!({"type": "string"}))
        );
        let several = client
            .script([Scripted::form(json!({"sizes": ["Small"]}))])
            .call("extras", json!({}))
            .await
            .unwrap()
            .text();
        if revision == Revision::V2025_06_18 {
            assert_eq!(
                (&fields["size"]["enumNames"][1], &*several),
                (&json!("Needs a van"), "Unsupported")
            );
        } else {
            assert_eq!(
                (&fields["size"]["oneOf"][1]["title"], &*several),
                (&json!("Needs a van"), "Accepted(Extras { sizes: [Small] })")
            );
        }
    }
}

#[test]
fn a_form_that_is_not_flat_or_asks_for_a_secret_is_refused_before_serving() {
    let report = server(routes![careless])
        .contract()
        .unwrap_err()
        .to_string();
    assert!(
        report.contains("tool `careless`")
            && report.contains("`order` is not flat")
            && report.contains("`api_key` asks for a secret")
            && report.contains("URL mode"),
        "{report}"
    );
    assert!(
        RawForm::new(
            "?",
            json!({"type": "object", "properties": {"id": {"type": "string", "format": "uuid"}}})
        )
        .is_err()
    );
    assert!(
        RawForm::new(
            "?",
            json!({"type": "object", "properties": {"password": {"type": "string"}}})
        )
        .is_err()
    );
}

#[tokio::test]
async fn a_url_must_be_secure_and_only_2025_11_25_gets_a_completion_notice() {
    for revision in BOTH_ERAS {
        let client = connect(server(routes![link]), revision).await;
        for url in [
            "http://example.com/link",
            "https://user:word@example.com",
            "javascript:alert(1)",
            "http://localhost.example.com",
        ] {
            assert_eq!(
                client
                    .call("link", json!({"url": url}))
                    .await
                    .unwrap_err()
                    .code,
                -32603
            );
        }
        for url in [
            "https://example.com/link?a=1#b",
            "http://127.0.0.1:8080/link",
        ] {
            assert_eq!(
                client
                    .script([Scripted::accept()])
                    .call("link", json!({"url": url}))
                    .await
                    .unwrap()
                    .text(),
                url
            );
        }
        let id = &client.questions()[0]["params"]["elicitationId"];
        assert_eq!(id.is_string(), !revision.is_stateless());
        if id.is_string() {
            assert_eq!(
                client
                    .notification("notifications/elicitation/complete")
                    .await["elicitationId"],
                *id
            );
        } else {
            let sent = client.notifications();
            assert!(
                sent.iter()
                    .all(|message| message["method"] != "notifications/elicitation/complete")
            );
        }
    }
    assert!(
        connect(server(routes![link]), Revision::V2025_06_18)
            .await
            .call("link", json!({"url": "https://example.com"}))
            .await
            .unwrap()
            .is_error()
    );
}

#[tokio::test]
async fn sampling_with_tools_goes_round_with_their_results() {
    for revision in BOTH_ERAS {
        let client = connect(server(routes![agent]), revision).await;
        client.script([
            Scripted::sampled_content(
                json!([{"type": "tool_use", "id": "u1", "name": "add", "input": {}}]),
            ),
            Scripted::sampled("4"),
        ]);
        assert_eq!(client.call("agent", json!({})).await.unwrap().text(), "4");
        let params = &client.questions()[1]["params"];
        assert_eq!(
            params["modelPreferences"],
            json!({"hints": [{"name": "small"}], "speedPriority": 1.0})
        );
        assert_eq!(params["messages"][2]["content"][0]["toolUseId"], "u1");
    }
}

#[tokio::test]
async fn tools_and_context_in_sampling_need_their_own_capabilities() {
    let plain = Recorded(
        Client::builder()
            .capabilities(json!({"sampling": {}}))
            .connect(server(routes![agent, nosy]))
            .await,
    );
    assert_eq!(
        plain
            .call("agent", json!({}))
            .await
            .unwrap_err()
            .data
            .unwrap()["requiredCapabilities"],
        json!({"sampling": {"tools": {}}})
    );
    assert_eq!(
        plain.call("nosy", json!({})).await.unwrap()["structuredContent"]["result"],
        true
    );
    assert!(plain.questions().is_empty());
    assert_eq!(
        latest(server(routes![nosy]))
            .await
            .script([Scripted::sampled("")])
            .call("nosy", json!({}))
            .await
            .unwrap()["structuredContent"]["result"],
        false
    );
}
