//! Uses every macro with only `mcpwright` as a dependency, and with the prelude's names taken.

#![forbid(unsafe_code)]

use mcpwright::{mcp_prompt, mcp_resource, mcp_server, mcp_tool, mcp_type};

macro_rules! take_names {
    ($($name:ident)*) => {$(
        #[allow(dead_code)]
        struct $name;
    )*};
}

take_names!(Result Ok Err Option Some None Box String Vec Default From Into Send Sync Arc Route Context);

mod core {}
mod std {}

type Text = ::std::string::String;
type Maybe<T> = ::core::option::Option<T>;
type Outcome<T> = ::core::result::Result<T, mcpwright::ToolError>;

#[mcp_type]
#[serde(tag = "kind")]
struct Note {
    #[schema(min_length = 1, default = "empty")]
    #[serde(alias = "body")]
    text: Text,
    #[serde(default, skip_serializing_if = "Maybe::is_none")]
    author: Maybe<Text>,
    #[serde(
        default,
        serialize_with = "mcpwright::__derive::serde::Serialize::serialize"
    )]
    topic: Text,
    #[schema(flatten)]
    place: Maybe<Place>,
}

#[mcp_type]
struct Place {
    line: u8,
}

/// Its parameters have the names of the expansion's own variables.
#[mcp_tool(read_only, timeout = "1s")]
async fn route(
    route: Note,
    inputs: &str,
    #[schema(default)] value: u8,
    callee: Maybe<u8>,
    wraps: bool,
) -> Outcome<Text> {
    ::core::result::Result::Ok(format!(
        "{} {inputs} {value} {callee:?} {wraps}",
        route.text
    ))
}

#[mcp_resource(uri = "notes://{line}")]
fn note(line: u8) -> Maybe<Place> {
    (line > 0).then_some(Place { line })
}

struct App;

#[mcp_server]
impl App {
    #[mcp_prompt]
    fn ask(
        &self,
        #[complete(Self::states)] state: Text,
        #[ask(mcpwright::Form::new(format!("Where in {state}?")))] asks: Place,
    ) -> Text {
        asks.line.to_string()
    }

    async fn states(&self, request: mcpwright::Completion) -> ::std::vec::Vec<Text> {
        request.matching(["open"])
    }
}

/// A prompt that `routes!` finds by its path.
#[mcp_prompt]
pub fn greet() -> &'static str {
    "Hello"
}

/// A server with all of them.
pub fn server() -> mcpwright::Server {
    let routes = mcpwright::routes![route, note, self::greet];
    mcpwright::Server::new("alone", "1").with(routes).with(App)
}

#[test]
fn it_serves() {
    let arguments = mcpwright::json!({"route": {}, "inputs": "a", "wraps": true});
    let result = mcpwright::testing::block_on(async {
        let client = mcpwright::testing::Client::new(server()).await;
        client.call("route", arguments).await.unwrap()
    });
    assert_eq!(result.text(), "empty a 0 None true");
}
