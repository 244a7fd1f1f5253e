//! `#[mcp_prompt]` and `#[mcp_resource]`.

use mcpwright::prelude::*;
use mcpwright::{Access, json};

use crate::support::{connect, contract};

#[mcp_type]
#[derive(Debug)]
#[serde(rename_all = "lowercase")]
enum Tone {
    Kind,
    Blunt,
}

async fn languages(request: Completion) -> Vec<String> {
    request.matching(["rust", "ruby", "go"])
}

/// Reviews code.
#[mcp_prompt(title = "Review")]
fn review(
    /// Its language.
    #[complete(languages)]
    language: &str,
    #[schema(maximum = 5)] findings: Option<u8>,
    tone: Option<Tone>,
    #[cfg(false)]
    #[complete(languages)]
    absent: String,
) -> String {
    format!("{language} {findings:?} {tone:?}")
}

#[tokio::test]
async fn a_prompts_strings_are_parsed_checked_and_completed() {
    let client = connect(routes![review]).await;
    let arguments = json!([
        {"name": "language", "description": "Its language.", "required": true},
        {"name": "findings", "required": false},
        {"name": "tone", "required": false},
    ]);
    let definition = json!({"name": "review", "title": "Review", "description": "Reviews code.", "arguments": arguments});
    assert_eq!(client.prompts().await.unwrap(), [definition]);

    let got = client
        .prompt(
            "review",
            json!({"language": "go", "findings": "3", "tone": "kind"}),
        )
        .await;
    assert_eq!(
        got.unwrap()["messages"][0]["content"]["text"],
        "go Some(3) Some(Kind)"
    );
    assert!(
        client
            .prompt("review", json!({"language": "go", "findings": "6"}))
            .await
            .is_err()
    );
    assert_eq!(
        client.complete("review", "language", "ru").await.unwrap(),
        ["rust", "ruby"]
    );
    assert_eq!(
        client.complete("review", "tone", "b").await.unwrap(),
        ["blunt"]
    );
}

#[mcp_resource(
    uri = "logo://main",
    mime_type = "image/png",
    size = 3,
    audience = "user",
    priority = 0.5,
    last_modified = "2025-01-01T00:00:00Z",
    cache_ttl = "1m",
    cache_public
)]
fn logo() -> Vec<u8> {
    vec![1, 2, 3]
}

#[tokio::test]
async fn a_fixed_resource_has_its_options() {
    let annotations =
        json!({"audience": ["user"], "priority": 0.5, "lastModified": "2025-01-01T00:00:00Z"});
    let definition = json!({"name": "logo", "uri": "logo://main", "mimeType": "image/png", "size": 3, "annotations": annotations});
    assert_eq!(contract(routes![logo])["resources"], json!([definition]));
    let read = connect(routes![logo])
        .await
        .read("logo://main")
        .await
        .unwrap();
    assert_eq!(read["contents"][0]["blob"], "AQID");
    assert_eq!(
        (&read["ttlMs"], &read["cacheScope"]),
        (&json!(60_000), &json!("public"))
    );
}

#[mcp_type]
struct Note {
    text: String,
}

struct Notes(Vec<&'static str>);

#[mcp_server]
impl Notes {
    #[mcp_resource(uri = "notes://{id}{?copies}", list = Self::all, authorize = Self::allows)]
    async fn note(
        &self,
        #[complete(Self::ids)] id: usize,
        #[schema(default = 1)] copies: usize,
        _context: Context,
    ) -> Option<Note> {
        Some(Note {
            text: self.0.get(id)?.repeat(copies),
        })
    }

    #[mcp_resource(uri = "files://root{/path*}")]
    fn file(path: &[String]) -> Result<String, ToolError> {
        Ok(path.join("+"))
    }

    async fn all(&self, _context: Context) -> Result<Vec<Resource>, ToolError> {
        let notes = self.0.iter().enumerate();
        Ok(notes
            .map(|(id, text)| Resource::new(format!("notes://{id}"), *text))
            .collect())
    }

    async fn allows(&self, access: Access) -> bool {
        access.variable("id") != Some("1")
    }

    async fn ids(&self, _request: Completion) -> Vec<String> {
        vec![self.0.len().to_string()]
    }
}

#[tokio::test]
async fn templates_read_their_variables_and_call_their_hooks() {
    let client = connect(Notes(vec!["a", "secret"])).await;
    let text = async |uri| {
        client
            .read(uri)
            .await
            .map(|mut read| read["contents"][0]["text"].take())
    };
    assert_eq!(
        text("notes://0?copies=2").await.unwrap(),
        r#"{"text":"aa"}"#
    );
    assert_eq!(text("files://root/a%20b/c").await.unwrap(), "a b+c");
    assert!(text("notes://1").await.is_err() && text("notes://2").await.is_err());
    assert_eq!(
        client.resources().await.unwrap(),
        [json!({"uri": "notes://0", "name": "a"})]
    );
    assert_eq!(
        client
            .complete("notes://{id}{?copies}", "id", "")
            .await
            .unwrap(),
        ["2"]
    );
}

#[tokio::test]
async fn a_listed_uri_outside_its_template_is_not_authorized() {
    #[mcp_resource(uri = "notes://{id}", list = strays, authorize = allows)]
    fn note(id: String) -> String {
        id
    }
    async fn strays(_context: Context) -> Result<Vec<Resource>, ToolError> {
        let uris = ["notes://open", "notes://secret/draft"];
        Ok(uris.map(|uri| Resource::new(uri, "A note")).into())
    }
    async fn allows(access: Access) -> bool {
        access.variable("id") != Some("secret")
    }
    let listed = connect(routes![note]).await.resources().await.unwrap();
    assert_eq!(listed, [json!({"uri": "notes://open", "name": "A note"})]);
}
