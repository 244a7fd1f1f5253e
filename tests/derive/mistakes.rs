//! What only a derived schema can show is reported when the server is built.

use mcpwright::{Context, Server, mcp_resource, mcp_tool, mcp_type, routes};

#[mcp_type]
struct Id(u8);

#[mcp_type]
struct Filter {
    #[schema(min_length = 1)]
    id: Id,
    #[schema(pattern = "^a")]
    parent: Option<Box<Filter>>,
}

#[mcp_type]
#[serde(tag = "kind")]
enum Choice {
    Left,
    Right,
}

#[mcp_type]
struct Page {
    limit: u8,
}

#[mcp_tool]
fn constraints(
    _filter: Filter,
    #[schema(minimum = 300)] _small: u8,
    #[schema(enum = [1])] _word: String,
    #[schema(title = "Context")] _context: Context,
) {
}

#[mcp_tool]
fn flattening(
    #[schema(flatten)] _choice: Choice,
    #[schema(flatten)] _id: Id,
    #[schema(flatten)] _page: Page,
    limit: u8,
) -> u8 {
    limit
}

#[mcp_resource(uri = "files://root{/path*}{?depth}")]
fn file(path: String, depth: u8) -> String {
    path.repeat(depth.into())
}

#[test]
fn all_are_reported_at_once_with_their_routes() {
    let server = Server::new("wrong", "1").with(routes![constraints, flattening, file]);
    let report = server.contract().unwrap_err().to_string();
    let expected = [
        "tool `constraints`: `_filter.id`: `minLength` applies only to strings",
        "tool `constraints`: `_filter.parent`: `pattern` applies only to strings",
        "tool `constraints`: `_small`: no value fits both `minimum` 300 and `maximum` 255",
        "tool `constraints`: `_word`: 1 is not a value of this type",
        "tool `constraints`: `_context`: the server provides it",
        "tool `flattening`: `_choice`: it would put an enum at the root",
        "tool `flattening`: `_id`: only a struct or a map can be flattened",
        "tool `flattening`: two arguments are named `limit`",
        "the variable `path` is a list",
        "the variable `depth` can be left out",
    ];
    for mistake in expected {
        assert_eq!(report.matches(mistake).count(), 1, "{mistake}\n{report}");
    }
}
