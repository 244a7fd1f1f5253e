//! The order of questions, and what happens without an answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use mcpwright::prelude::*;
use mcpwright::testing::{Client, Scripted};
use mcpwright::{Revision, Value, json};
use mcpwright_runtime_tests::Recorded;

use super::{BOTH_ERAS, connect, latest, server};

#[mcp_type]
#[derive(Debug)]
pub struct Style {
    #[schema(min_length = 2)]
    pub language: String,
}

#[derive(Default)]
struct Tracker {
    runs: AtomicU32,
    drafts: AtomicU32,
}

#[mcp_server]
impl Tracker {
    #[mcp_tool]
    async fn create(
        &self,
        title: String,
        language: Option<String>,
        #[ask(ListRoots)] roots: Roots,
        #[ask(Form::new("Which language?").unless_known(language.clone().map(|language| Style { language })))]
        style: Style,
        #[ask(self.draft(&title, &style).await)] summary: Sampled,
        #[ask(Confirm::new(format!("Create {title}?")))] _ok: Confirmed,
    ) -> String {
        self.runs.fetch_add(1, SeqCst);
        format!(
            "{title} {} {} {}",
            roots.len(),
            style.language,
            summary.text()
        )
    }

    async fn draft(&self, title: &str, style: &Style) -> Sample {
        self.drafts.fetch_add(1, SeqCst);
        Sample::new(format!("{title} in {}", style.language), 10)
    }

    #[mcp_tool]
    fn optional(&self, #[ask(Form::new("Which?"))] style: Answer<Style>) -> String {
        format!("{style:?}")
    }

    #[mcp_prompt]
    fn styled(&self, #[ask(Form::new("Which?"))] style: Style) -> String {
        style.language
    }

    #[mcp_resource(uri = "project://roots", cache_ttl = "1h")]
    fn project(&self, #[ask(ListRoots)] roots: Roots) -> String {
        roots.len().to_string()
    }
}

fn french() -> Scripted {
    Scripted::form(json!({"language": "fr", "extra": "ignored"}))
}

fn project() -> Scripted {
    Scripted::roots([
        if cfg!(windows) {
            "file:///C:/project"
        } else {
            "file:///project"
        },
        "https://example.com/not-a-file",
    ])
}

#[tokio::test]
async fn one_body_serves_every_revision_with_elicitation_and_runs_once() {
    for revision in Revision::ALL
        .into_iter()
        .filter(|revision| *revision >= Revision::V2025_06_18)
    {
        let tracker = Arc::new(Tracker::default());
        let client = connect(server(tracker.clone()), revision).await;
        client.script([
            project(),
            french(),
            Scripted::sampled("bref"),
            Scripted::accept(),
        ]);
        assert_eq!(
            client
                .call("create", json!({"title": "A"}))
                .await
                .unwrap()
                .text(),
            "A 1 fr bref"
        );
        assert_eq!(
            (tracker.runs.load(SeqCst), tracker.drafts.load(SeqCst)),
            (1, 1)
        );
        let questions = client.questions();
        assert_eq!(
            (
                &questions[2]["params"]["messages"][0]["content"]["text"],
                &questions[3]["params"]["message"]
            ),
            (&json!("A in fr"), &json!("Create A?"))
        );

        client.script([french(), project()]);
        assert_eq!(
            client.prompt("styled", json!({})).await.unwrap()["messages"][0]["content"]["text"],
            "fr"
        );
        let read = client.read("project://roots").await.unwrap();
        assert_eq!(
            (
                &read["contents"][0]["text"],
                read["ttlMs"].as_u64().unwrap_or(0)
            ),
            (&json!("1"), 0)
        );
    }
}

#[tokio::test]
async fn independent_questions_share_a_round_and_a_known_answer_is_not_asked_for() {
    let rounds = async |arguments: Value, script: Vec<Scripted>| {
        let client = latest(server(Tracker::default())).await;
        client
            .script(script)
            .call("create", arguments)
            .await
            .unwrap();
        let asked = client.transcript().into_iter().filter_map(|message| {
            Some(
                message["result"]["inputRequests"]
                    .as_object()?
                    .keys()
                    .cloned()
                    .collect::<Vec<_>>()
                    .join("+"),
            )
        });
        asked.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        rounds(
            json!({"title": "A"}),
            vec![
                project(),
                french(),
                Scripted::sampled(""),
                Scripted::accept()
            ]
        )
        .await,
        "roots+style summary _ok"
    );
    assert_eq!(
        rounds(
            json!({"title": "A", "language": "de"}),
            vec![project(), Scripted::sampled(""), Scripted::accept()]
        )
        .await,
        "roots+summary _ok"
    );
}

#[tokio::test]
async fn an_invalid_answer_is_asked_for_again() {
    for revision in BOTH_ERAS {
        let client = connect(server(Tracker::default()), revision).await;
        client.script([
            Scripted::form(json!({"language": "f"})),
            Scripted::accept(),
            french(),
        ]);
        assert_eq!(
            client.call("optional", json!({})).await.unwrap().text(),
            r#"Accepted(Style { language: "fr" })"#
        );
        assert!(client.questions().len() == 3 && client.questions()[0] == client.questions()[2]);
    }
    let client = connect(server(Tracker::default()), Revision::V2025_11_25).await;
    assert!(
        client
            .script(vec![Scripted::accept(); 3])
            .call("optional", json!({}))
            .await
            .unwrap()
            .text()
            .contains("no valid answer")
    );
}

#[tokio::test]
async fn a_refusal_ends_the_call_unless_the_parameter_is_an_answer() {
    for revision in BOTH_ERAS {
        for (refusal, shown, said) in [
            (Scripted::decline(), "Declined", "declined"),
            (Scripted::cancel(), "Cancelled", "cancelled"),
        ] {
            let tracker = Arc::new(Tracker::default());
            let client = connect(server(tracker.clone()), revision).await;
            client.script([
                project(),
                french(),
                Scripted::sampled(""),
                refusal.clone(),
                refusal.clone(),
                refusal,
            ]);
            let result = client.call("create", json!({"title": "A"})).await.unwrap();
            assert!(
                result.is_error() && result.text().contains(said) && tracker.runs.load(SeqCst) == 0
            );
            assert_eq!(
                client.call("optional", json!({})).await.unwrap().text(),
                shown
            );
            assert!(
                client
                    .prompt("styled", json!({}))
                    .await
                    .unwrap_err()
                    .message
                    .contains(said)
            );
        }
    }
}

#[tokio::test]
async fn a_client_is_never_asked_what_it_did_not_declare() {
    for revision in Revision::ALL {
        let client = Client::builder()
            .revision(revision)
            .capabilities(json!({"roots": {}, "elicitation": {"url": {}}}));
        let client = Recorded(client.connect(server(Tracker::default())).await);
        assert_eq!(
            client.call("optional", json!({})).await.unwrap().text(),
            "Unsupported"
        );
        match client.call("create", json!({"title": "A"})).await {
            Ok(result) => assert!(
                !revision.is_stateless()
                    && result.is_error()
                    && result.text().contains("elicitation")
            ),
            Err(error) => assert_eq!(
                (revision, error.code, *error.data.unwrap()),
                (
                    Revision::LATEST,
                    -32021,
                    json!({"requiredCapabilities": {"elicitation": {"form": {}}}})
                )
            ),
        }
        assert_eq!(client.questions(), [Value::Null; 0]);
    }
}
