use mcpwright::prelude::*;
use mcpwright::{Revision, json};

use super::{connect, latest, server};

#[mcp_type]
#[derive(Debug)]
#[serde(rename_all = "lowercase")]
enum Tone {
    Blunt,
    Brief,
    Kind,
}

#[mcp_type]
struct Page {
    path: Vec<String>,
    revision: Option<u32>,
}

#[mcp_resource(uri = "notes://{id}", mime_type = "text/markdown", list = all_notes, cache_ttl = "1m")]
async fn note(#[schema(maximum = 99)] id: u32) -> Result<Option<String>, &'static str> {
    if id == 13 {
        Err("unlucky")
    } else {
        Ok((id < 3).then(|| format!("# {id}")))
    }
}

async fn all_notes(_: Context) -> Result<Vec<Resource>, ToolError> {
    Ok([2, 1, 2]
        .map(|id| Resource::new(format!("notes://{id}"), "note").title("A note"))
        .into())
}

#[mcp_resource(uri = "notes://logo", mime_type = "image/png", size = 3, audience = ["user"])]
fn logo() -> Vec<u8> {
    vec![1, 2, 3]
}

#[mcp_resource(uri = "wiki://pages{/path*}{?revision}")]
fn page(path: Vec<String>, revision: Option<u32>) -> Page {
    Page { path, revision }
}

#[mcp_resource(uri = "wiki://pages/help/{topic}")]
fn help(#[complete(topics)] topic: String) -> String {
    topic
}

async fn topics(request: Completion) -> Vec<String> {
    request.matching(
        (0..150).map(|index| format!("{}{index}", request.argument("prefix").unwrap_or("t"))),
    )
}

/// Drafts a reply.
#[mcp_prompt]
fn reply(
    /// What to answer.
    text: String,
    tone: Option<Tone>,
    #[schema(minimum = 1)] lines: Option<u8>,
    signed: Option<bool>,
) -> Vec<Message> {
    vec![
        Message::user(format!("{text} {tone:?} {lines:?} {signed:?}")),
        Message::assistant(Content::audio(b"", "audio/wav")),
    ]
}

#[tokio::test]
async fn resources_are_listed_and_read_in_every_revision() {
    for revision in Revision::ALL {
        let client = connect(
            server(routes![note, logo, page, help]).limits(|limits| limits.page_size = 2),
            revision,
        )
        .await;
        let listed: Vec<_> = client
            .resources()
            .await
            .unwrap()
            .iter()
            .map(|resource| resource["uri"].clone())
            .collect();
        assert_eq!(listed, ["notes://logo", "notes://1", "notes://2"]);
        assert_eq!(client.templates().await.unwrap().len(), 3);

        let read = async |uri| {
            client
                .read(uri)
                .await
                .map(|result| result["contents"][0].clone())
        };
        assert_eq!(
            read("notes://1").await.unwrap(),
            json!({"uri": "notes://1", "mimeType": "text/markdown", "text": "# 1"})
        );
        assert_eq!(read("notes://logo").await.unwrap()["blob"], "AQID");
        let page = read("wiki://pages/a%2Fb/c?revision=4").await.unwrap();
        assert_eq!(
            (&page["text"], &page["mimeType"]),
            (
                &json!(r#"{"path":["a/b","c"],"revision":4}"#),
                &json!("application/json")
            )
        );
        assert_eq!(read("wiki://pages/help/10").await.unwrap()["text"], "10");

        for missing in ["notes://7", "other://1"] {
            let error = read(missing).await.unwrap_err();
            assert_eq!(
                (error.code, *error.data.unwrap()),
                (
                    if revision.is_stateless() {
                        -32602
                    } else {
                        -32002
                    },
                    json!({"uri": missing})
                )
            );
        }
        for invalid in ["notes://x", "notes://100"] {
            assert!(
                read(invalid)
                    .await
                    .is_err_and(|error| error.code == -32602 && error.message.contains("/id"))
            );
        }
        assert!(
            read("notes://13")
                .await
                .is_err_and(|error| error.code == -32603 && error.message == "unlucky")
        );
    }
    assert_eq!(
        latest(server(routes![note]))
            .await
            .read("notes://1")
            .await
            .unwrap()["ttlMs"],
        60_000
    );
}

#[tokio::test]
async fn updates_reach_only_subscribers_and_a_prefix_is_no_parent() {
    for revision in Revision::ALL {
        let server = server(routes![page]);
        let (handle, client) = (server.handle(), connect(server, revision).await);
        client.subscribe(&["wiki://pages/a"]).await.unwrap();
        handle.resource_updated("wiki://pages/a/unnamed");
        handle.resource_updated("wiki://pages/ab");
        handle.resource_updated_within("wiki://pages/a/child", ["wiki://pages/a"]);
        handle.resource_updated("wiki://pages/a");
        for uri in ["wiki://pages/a/child", "wiki://pages/a"] {
            assert_eq!(
                client.notification("notifications/resources/updated").await["uri"],
                uri
            );
        }
        if !revision.is_stateless() {
            client.subscribe(&["wiki://pages/b"]).await.unwrap();
            client
                .request("resources/unsubscribe", json!({"uri": "wiki://pages/a"}))
                .await
                .unwrap();
            handle.resource_updated("wiki://pages/a");
            handle.resource_updated("wiki://pages/b");
            assert_eq!(
                client.notification("notifications/resources/updated").await["uri"],
                "wiki://pages/b"
            );
        }
    }
}

#[tokio::test]
async fn prompt_arguments_are_parsed_from_strings_even_on_a_strict_server() {
    for revision in Revision::ALL {
        let client = connect(server(routes![reply]).strict(), revision).await;
        let arguments = client.prompts().await.unwrap()[0]["arguments"].clone();
        assert_eq!(
            (&arguments[0], &arguments[3]["name"]),
            (
                &json!({"name": "text", "description": "What to answer.", "required": true}),
                &json!("signed")
            )
        );

        let result = client
            .prompt(
                "reply",
                json!({"text": "7", "tone": "kind", "lines": "2", "signed": "false"}),
            )
            .await
            .unwrap();
        assert_eq!(
            result["messages"][0]["content"]["text"],
            "7 Some(Kind) Some(2) Some(false)"
        );
        for (arguments, place) in [
            (json!({}), "/text"),
            (json!({"text": "", "lines": "0"}), "/lines"),
            (json!({"text": "", "tone": "rude"}), "/tone"),
        ] {
            assert!(
                client
                    .prompt("reply", arguments)
                    .await
                    .is_err_and(|error| error.code == -32602 && error.message.contains(place))
            );
        }
    }
}

#[tokio::test]
async fn completion_comes_from_types_or_from_a_function() {
    for revision in Revision::ALL {
        let client = connect(server(routes![reply, help]), revision).await;
        assert_eq!(
            client.complete("reply", "tone", "B").await.unwrap(),
            ["blunt", "brief"]
        );
        assert_eq!(
            client.complete("reply", "signed", "t").await.unwrap(),
            ["true"]
        );
        assert_eq!(client.complete("reply", "text", "").await.unwrap(), [""; 0]);
        assert_eq!(
            client
                .complete("reply", "nothing", "")
                .await
                .unwrap_err()
                .code,
            -32602
        );

        let reference = json!({"type": "ref/resource", "uri": "wiki://pages/help/{topic}"});
        let params = json!({"ref": reference, "argument": {"name": "topic", "value": ""}, "context": {"arguments": {"prefix": "p"}}});
        let completion =
            &client.request("completion/complete", params).await.unwrap()["completion"];
        assert_eq!(
            (&completion["values"][99], &completion["values"][100]),
            (&json!("p99"), &json!(null))
        );
        assert_eq!(
            (&completion["total"], &completion["hasMore"]),
            (&json!(150), &json!(true))
        );
    }
}

#[tokio::test]
async fn every_kind_of_string_is_text_and_of_bytes_is_a_blob() {
    #[mcp_resource(uri = "logo://main")]
    fn logo() -> &'static [u8; 2] {
        b"hi"
    }

    #[mcp_resource(uri = "word://{id}")]
    fn word(id: String) -> Result<Box<str>, ToolError> {
        (id == "1")
            .then(|| "hi".into())
            .ok_or(ToolError::invalid_params("no such word"))
    }

    let client = latest(server(routes![logo, word])).await;
    let read = async |uri| client.request("resources/read", json!({"uri": uri})).await;
    assert_eq!(
        read("logo://main").await.unwrap()["contents"][0]["blob"],
        "aGk="
    );
    assert_eq!(read("word://1").await.unwrap()["contents"][0]["text"], "hi");
    assert_eq!(read("word://2").await.unwrap_err().code, -32602);
}
