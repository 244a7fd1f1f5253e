//! A default fits its own schema, or the server is not built.

use mcpwright::json;
use mcpwright::prelude::*;

use crate::support::{contract, input_of};

const TWENTY: u32 = 20;

#[mcp_type]
struct Person {
    #[serde(default)]
    #[schema(min_length = 1)]
    name: String,
}

#[mcp_type]
struct Tree {
    #[schema(min_items = 1, default)]
    children: Vec<Tree>,
}

#[test]
fn a_default_that_breaks_its_schema_is_a_mistake() {
    #[mcp_tool]
    fn tool(
        #[schema(maximum = 10, default = TWENTY)] _count: u32,
        #[schema(pattern = "^[a-z]+$", default = "A")] _word: &str,
        #[schema(maximum = 10, default = Some(11))] _optional: Option<u8>,
        _people: Vec<Person>,
        _tree: Tree,
        #[ask(Form::new("Who?"))] _who: Person,
    ) {
    }
    #[mcp_prompt]
    fn prompt(#[schema(enum = ["a", "b"], default = "c")] letter: String) -> String {
        letter
    }
    let server = Server::new("wrong", "1").with(routes![tool, prompt]);
    let report = server.contract().unwrap_err().to_string();
    let expected = [
        "`_count`: the default 20 breaks its own schema (expected at most 10, got 20)",
        "`_word`: the default \"A\" breaks",
        "`_optional`: the default 11 breaks",
        "`_people.name`: the default \"\" breaks",
        "`_tree.children`: the default [] breaks",
        "the question `_who`: `name`: the default \"\" breaks",
        "prompt `prompt`: `letter`: the default \"c\" breaks",
    ];
    for mistake in expected {
        assert!(report.contains(mistake), "{mistake}\n{report}");
    }
    assert_eq!(report.matches("breaks").count(), expected.len(), "{report}");
}

#[test]
fn an_output_advertises_no_default_to_break() {
    #[mcp_tool]
    fn person() -> Person {
        Person { name: "A".into() }
    }
    contract(routes![person]);
}

#[test]
fn a_none_within_a_default_is_left_out_at_any_depth() {
    #[mcp_type]
    #[derive(Default)]
    struct Link {
        label: Option<String>,
        next: Option<Box<Link>>,
    }
    #[mcp_type]
    #[serde(tag = "kind")]
    enum Target {
        Page { anchor: Option<String> },
        Home,
    }
    #[mcp_type]
    struct Menu {
        #[schema(default = vec![Link { label: None, next: Some(Box::default()) }])]
        links: Vec<Link>,
        #[schema(default = Some(Target::Page { anchor: None }))]
        target: Option<Target>,
    }
    let fields = &input_of!(Menu)["properties"];
    assert_eq!(fields["links"]["default"], json!([{"next": {}}]));
    assert_eq!(fields["target"]["default"], json!({"kind": "Page"}));
}

#[test]
fn a_default_that_is_written_otherwise_than_it_is_read_is_no_mistake() {
    #[mcp_type]
    struct Tuning {
        #[schema(maximum = 0.1)]
        rate: f32,
    }

    #[mcp_type]
    #[derive(Default)]
    struct Paging {
        limit: u32,
        #[serde(skip_deserializing)]
        cached: u32,
    }

    #[mcp_type]
    struct Query {
        #[serde(default = "gentle")]
        tuning: Tuning,
        #[serde(default)]
        paging: Paging,
    }

    fn gentle() -> Tuning {
        Tuning { rate: 0.1 }
    }

    #[mcp_tool]
    fn find(#[schema(flatten)] _query: Query) {}

    let contract = Server::new("tests", "1")
        .with(routes![find])
        .contract()
        .unwrap();
    let properties = &contract["tools"][0]["inputSchema"]["properties"];
    assert_eq!(properties["tuning"]["default"], json!({"rate": 0.1}));
    assert_eq!(properties["paging"].get("default"), None);
}
