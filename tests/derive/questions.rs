//! `#[ask(…)]`.

use mcpwright::prelude::*;
use mcpwright::testing::{Client, Scripted};
use mcpwright::{Revision, json};

use crate::support::connect;

#[mcp_type]
enum Language {
    /// British English
    English,
    French,
}

#[mcp_type]
struct Style {
    #[schema(title = "Your name", default = "Sam")]
    name: String,
    language: Option<Language>,
    #[schema(not_secret)]
    api_key_names: Option<Vec<Language>>,
}

struct Tracker {
    project: &'static str,
}

#[mcp_server]
impl Tracker {
    async fn request(&self, title: &str, style: &Style) -> Result<Sample, ToolError> {
        match title {
            "" => Err(ToolError::new("No title")),
            _ => Ok(Sample::new(
                format!("{} {title} {}", self.project, style.name),
                10,
            )),
        }
    }

    #[mcp_tool]
    fn file(
        &self,
        title: &str,
        #[ask(ListRoots)] roots: &Roots,
        #[ask(Form::new("Which style?"))] style: Style,
        #[cfg(false)]
        #[ask(undefined())]
        absent: Undefined,
        #[cfg(true)]
        #[ask(self.request(title, &style).await?)]
        summary: Sampled,
        #[ask(Confirm::new(format!("File {title} in {}?", self.project)))] _ok: Confirmed,
    ) -> String {
        format!("{} {} {}", roots.len(), style.name, summary.text())
    }
}

fn script() -> [Scripted; 4] {
    let form = Scripted::form(json!({"name": "Kim"}));
    [
        Scripted::roots(["file:///work"]),
        form,
        Scripted::sampled("short"),
        Scripted::accept(),
    ]
}

#[tokio::test]
async fn questions_see_arguments_state_and_earlier_answers() {
    for revision in [Revision::V2025_11_25, Revision::LATEST] {
        let server = Server::new("test", "1").with(Tracker { project: "app" });
        let client = Client::builder().revision(revision).connect(server).await;
        let result = client
            .script(script())
            .call("file", json!({"title": "bug"}))
            .await
            .unwrap();
        assert_eq!(result.text(), "1 Kim short");
        let questions = client.questions();
        assert_eq!(
            questions[2]["params"]["messages"][0]["content"]["text"],
            "app bug Kim"
        );
        assert_eq!(questions[3]["params"]["message"], "File bug in app?");

        let failed = client
            .script(script())
            .call("file", json!({"title": ""}))
            .await
            .unwrap();
        assert_eq!(
            (failed.is_error(), failed.text().as_str()),
            (true, "No title")
        );
    }
}

#[mcp_prompt]
async fn greet(
    #[ask(Form::new("Who?"))] style: Style,
    #[ask(Form::new({ let name = &style.name; format!("Really {name}?") }))] again: Answer<Style>,
) -> String {
    format!("{} {}", style.name, again.accepted().is_some())
}

#[tokio::test]
async fn a_form_has_titles_defaults_and_titled_choices() {
    let client = connect(routes![greet]).await;
    client.script([Scripted::form(json!({})), Scripted::decline()]);
    let prompt = client.prompt("greet", json!({})).await.unwrap();
    assert_eq!(prompt["messages"][0]["content"]["text"], "Sam false");

    let questions = client.questions();
    let choices = json!([{"const": "English", "title": "British English"}, {"const": "French", "title": "French"}]);
    let properties = json!({
        "name": {"type": "string", "title": "Your name", "default": "Sam"},
        "language": {"type": "string", "oneOf": choices},
        "api_key_names": {"type": "array", "items": {"anyOf": choices}},
    });
    assert_eq!(
        questions[0]["params"]["requestedSchema"]["properties"],
        properties
    );
    assert_eq!(questions[1]["params"]["message"], "Really Sam?");
}

#[tokio::test]
async fn a_format_capture_waits_for_its_answer() {
    #[mcp_resource(uri = "roots://count")]
    fn count(
        #[ask(ListRoots)] roots: Roots,
        #[ask(Sample::new(format!("{roots:?}"), 5))] reply: Sampled,
    ) -> String {
        reply.text()
    }
    let client = connect(routes![count]).await;
    client.script([
        Scripted::roots(["file:///project"]),
        Scripted::sampled("one"),
    ]);
    assert_eq!(
        client.read("roots://count").await.unwrap()["contents"][0]["text"],
        "one"
    );
    assert!(client.questions()[1].to_string().contains("project"));
}

#[tokio::test]
async fn a_required_task_asks_midway() {
    #[mcp_tool(task = "required")]
    async fn report(task: Task) -> Result<String, ToolError> {
        Ok(task.ask::<Style>(Form::new("Who?")).await?.name)
    }
    let client = connect(routes![report]).await;
    client.script([Scripted::form(json!({"name": "Kim"}))]);
    assert_eq!(
        client.call("report", json!({})).await.unwrap().text(),
        "Kim"
    );
}
