//! `#[mcp_tool]` and `#[mcp_server]`.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use mcpwright::prelude::*;
use mcpwright::{Value, json};

use crate::support::{closed, connect, contract};

#[test]
fn options_and_docs_make_the_definition() {
    const TITLE: &str = "Find";
    /// Finds a [`Value`].
    ///
    /// Quickly.
    #[mcp_tool(name = "notes.find", title = TITLE, read_only, open_world = false, task = "optional")]
    fn plain() {}
    #[mcp_tool(description = "Own words.", icon = "https://example.com/a.png", meta = json!({"a": 1}))]
    fn r#move(
        /// Where to.
        #[schema(header = "Target")]
        r#in: String,
    ) {
        drop(r#in);
    }
    let target = json!({"type": "string", "description": "Where to.", "x-mcp-header": "Target"});
    let expected = json!([
        {
            "name": "notes.find", "title": "Find", "description": "Finds a `Value`.\n\nQuickly.",
            "annotations": {"readOnlyHint": true, "openWorldHint": false},
            "execution": {"taskSupport": "optional"},
            "inputSchema": closed(json!({}), &[]),
        },
        {
            "name": "move", "description": "Own words.", "icons": [{"src": "https://example.com/a.png"}], "_meta": {"a": 1},
            "inputSchema": closed(json!({"in": target}), &["in"]),
        },
    ]);
    assert_eq!(contract(routes![plain, r#move])["tools"], expected);
}

mod search {
    use mcpwright::prelude::*;

    type Call = Context;
    type Maybe = Option<u8>;

    #[mcp_tool]
    pub async fn search(
        search: &str,
        tags: &[String],
        language: Option<&str>,
        page: Maybe,
        #[schema(default = 10, rename = "max")] mut limit: u8,
        #[schema(default = "new")] order: &str,
        call: &Call,
        _: Context,
        #[cfg(false)] absent: Undefined,
    ) -> String {
        limit += 1;
        format!(
            "{search} {tags:?} {language:?} {page:?} {limit} {order} {}",
            call.method()
        )
    }
}

#[tokio::test]
async fn each_parameter_is_read_by_its_type() {
    let client = connect(routes![
        search::search,
        #[cfg(false)]
        undefined
    ])
    .await;
    let schema = &client.tools().await.unwrap()[0]["inputSchema"];
    assert_eq!(schema["required"], json!(["search", "tags"]));
    assert_eq!(schema["properties"]["max"]["default"], 10);
    assert_eq!(schema["properties"].as_object().unwrap().len(), 6);

    let text = async |arguments| client.call("search", arguments).await.unwrap().text();
    assert_eq!(
        text(json!({"search": "a", "tags": []})).await,
        "a [] None None 11 new tools/call"
    );
    assert_eq!(
        text(json!({"search": "a", "tags": ["b"], "language": "c", "page": 2.0, "max": 3, "order": "old"})).await,
        r#"a ["b"] Some("c") Some(2) 4 old tools/call"#
    );
}

#[tokio::test]
async fn a_number_that_does_not_fit_its_type_names_its_place() {
    #[mcp_tool]
    fn scale(factors: Vec<f32>) -> usize {
        factors.len()
    }
    let client = connect(routes![scale]).await;
    let result = client
        .call("scale", json!({"factors": [1, 1e300]}))
        .await
        .unwrap();
    assert!(
        result.is_error() && result.text().contains("/factors/1"),
        "{result:?}"
    );
}

#[tokio::test]
async fn flattened_parameters_share_the_arguments() {
    #[mcp_type]
    #[serde(deny_unknown_fields)]
    struct Page {
        #[serde(alias = "size")]
        limit: u8,
    }
    #[mcp_type]
    struct Range {
        from: u8,
        to: u8,
    }
    #[mcp_tool]
    fn list(
        query: String,
        #[schema(flatten)] Page { limit }: Page,
        #[schema(flatten)] range: Option<Range>,
        #[schema(rename = "all")] _: Option<bool>,
    ) -> String {
        format!(
            "{query} {limit} {:?}",
            range.map(|range| range.from..range.to)
        )
    }
    #[mcp_tool]
    fn label(id: u8, #[schema(flatten)] labels: BTreeMap<String, String>) -> String {
        format!("{id} {labels:?}")
    }
    let client = connect(routes![list, label]).await;
    let call = async |tool, arguments| client.call(tool, arguments).await.unwrap();
    assert_eq!(
        call("list", json!({"query": "q", "size": 5})).await.text(),
        "q 5 None"
    );
    assert_eq!(
        call(
            "list",
            json!({"query": "q", "limit": 5, "from": 1, "to": 2})
        )
        .await
        .text(),
        "q 5 Some(1..2)"
    );
    assert!(
        call("list", json!({"query": "q", "limit": 5, "from": 1}))
            .await
            .is_error()
    );
    assert!(
        call("list", json!({"query": "q", "limit": 5, "other": 1}))
            .await
            .is_error()
    );
    assert_eq!(
        call("label", json!({"id": 1, "a": "b"})).await.text(),
        r#"1 {"a": "b"}"#
    );
}

#[tokio::test]
async fn returns_go_by_type_not_by_spelling() {
    #[mcp_type]
    struct Sum {
        sum: u8,
    }
    struct Refusal;
    impl std::fmt::Display for Refusal {
        fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            formatter.write_str("refused")
        }
    }
    type Outcome<T> = Result<T, Refusal>;

    #[mcp_tool]
    fn nothing() {}
    #[mcp_tool]
    async fn text(word: &str) -> &str {
        word
    }
    #[mcp_tool]
    fn blocks() -> Vec<Content> {
        vec![Content::text("a"), Content::image(b"b", "image/png")]
    }
    #[mcp_tool]
    fn object(fail: bool) -> Outcome<Sum> {
        if fail {
            Err(Refusal)
        } else {
            Ok(Sum { sum: 3 })
        }
    }
    #[mcp_tool]
    fn list() -> std::io::Result<Vec<u8>> {
        Ok(vec![1])
    }

    let client = connect(routes![nothing, text, blocks, object, list]).await;
    let tools = client.tools().await.unwrap();
    let has_schema: Vec<_> = tools
        .iter()
        .map(|tool| tool.get("outputSchema").is_some())
        .collect();
    assert_eq!(has_schema, [false, false, false, true, true]);

    let call = async |tool, arguments| client.call(tool, arguments).await.unwrap();
    assert_eq!(call("nothing", json!({})).await["content"], json!([]));
    assert_eq!(call("text", json!({"word": "hi"})).await.text(), "hi");
    assert_eq!(
        call("blocks", json!({})).await["content"][1]["type"],
        "image"
    );
    assert_eq!(
        call("object", json!({"fail": false}))
            .await
            .structured::<Value>(),
        json!({"sum": 3})
    );
    assert_eq!(
        call("list", json!({})).await["structuredContent"],
        json!({"result": [1]})
    );
    let failed = call("object", json!({"fail": true})).await;
    assert_eq!(
        (failed.is_error(), failed.text().as_str()),
        (true, "refused")
    );
}

#[tokio::test]
async fn timeouts_and_scopes_reach_the_route() {
    #[mcp_tool(timeout = "1ms")]
    async fn endless() {
        std::future::pending().await
    }
    #[mcp_tool(scopes = ["admin"])]
    fn guarded() {}
    let server = Server::new("test", "1").with(routes![endless, guarded]);
    let client = mcpwright::testing::Client::builder()
        .caller(mcpwright::Caller::new("guest"))
        .connect(server)
        .await;
    assert_eq!(client.tools().await.unwrap().len(), 1);
    assert!(client.call("endless", json!({})).await.unwrap().is_error());
}

#[derive(Default)]
struct Counter<T> {
    count: AtomicU32,
    unit: T,
}

#[mcp_server]
impl<T: std::fmt::Display> Counter<T> {
    const STEP: u32 = 2;

    #[mcp_tool]
    async fn add(&self, #[schema(default = Self::STEP, maximum = 9)] step: u32) {
        self.count.fetch_add(step, Ordering::Relaxed);
    }

    #[mcp_tool]
    fn show(self: Arc<Self>) -> String {
        format!("{} {}", self.count.load(Ordering::Relaxed), self.unit)
    }

    #[mcp_tool]
    #[cfg(true)]
    fn version() -> u8 {
        1
    }

    #[cfg(false)]
    #[mcp_tool]
    fn version(&self, value: Undefined) {}
}

#[tokio::test]
async fn methods_share_their_state_and_stay_callable() {
    let counter = Arc::new(Counter {
        count: AtomicU32::new(0),
        unit: "cm",
    });
    counter.add(5).await;
    let client = connect(counter).await;
    client.call("add", json!({})).await.unwrap();
    assert_eq!(client.call("show", json!({})).await.unwrap().text(), "7 cm");
    assert_eq!(client.tools().await.unwrap().len(), 3);
}

#[tokio::test]
async fn the_test_client_reads_back_a_tools_own_type() {
    macro_rules! reads_back {
        ($($ty:ty = $value:expr;)*) => {$({
            #[mcp_tool]
            fn give() -> $ty {
                $value
            }
            let result = connect(routes![give]).await.call("give", json!({})).await;
            assert_eq!(result.unwrap().structured::<$ty>(), give());
        })*};
    }
    #[mcp_type]
    #[derive(Debug, PartialEq)]
    struct Lookalike {
        result: Option<Value>,
    }
    reads_back! {
        Vec<u8> = vec![1, 2];
        Option<u8> = Some(1);
        Option<Lookalike> = None;
        Option<Lookalike> = Some(Lookalike { result: Some(json!(1)) });
        Lookalike = Lookalike { result: Some(json!({"result": 1})) };
        Value = json!([1]);
    }
}

#[test]
fn a_module_that_is_spelled_like_a_type_is_still_listed() {
    #[allow(non_snake_case)]
    mod Notes {
        #[mcpwright::mcp_tool]
        pub fn search() {}
    }
    assert_eq!(
        contract(routes![Notes::search])["tools"][0]["name"],
        "search"
    );
}
