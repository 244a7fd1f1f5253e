//! Seeded property tests: a type's schemas agree with what serde reads and writes.

mod specimens;

use mcpwright::testing::{Client, block_on};
use mcpwright::{Server, Validator, Value, json, mcp_tool, routes};
use mcpwright_contract::json::Document;
use mcpwright_contract::schema::sample::Sampler;
use mcpwright_contract::schema::walk::for_each_subschema;

use specimens::*;

const SAMPLES: usize = 150;

/// A server whose one tool returns its argument.
macro_rules! echo {
    ($ty:ty) => {{
        #[mcp_tool]
        async fn echo(value: $ty) -> ($ty,) {
            (value,)
        }
        Server::new("echo", "1").with(routes![echo])
    }};
}

/// `exact` types take all that their schemas take. The others have values that JSON Schema cannot
/// tell from good ones, such as 2^64 for a `u64`.
macro_rules! properties {
    ($($name:ident: $ty:ty, exact = $is_exact:literal;)*) => {$(
        #[test]
        fn $name() {
            block_on(check(echo!($ty), $is_exact));
        }
    )*};
}

properties! {
    numbers: Numbers, exact = false;
    fields: Fields<Name>, exact = true;
    collections: Collections, exact = false;
    unit_enum: Option<Level>, exact = true;
    externally_tagged: External, exact = true;
    internally_tagged: Internal, exact = true;
    adjacently_tagged: Adjacent, exact = true;
    untagged: Vec<Untagged>, exact = true;
    tagged_value: Open, exact = true;
    flattened_structs: Flattened, exact = false;
    flattened_enums: TwoEnums, exact = true;
    flattened_map: WithRest, exact = true;
    recursive: Expression, exact = true;
    foreign_derives: Foreign, exact = false;
    other_crates: OtherCrates, exact = false;
}

async fn check(server: Server, is_exact: bool) {
    let tool = server.contract().unwrap()["tools"][0].take();
    assert_portable(&tool["inputSchema"]);
    assert_portable(&tool["outputSchema"]);
    let input = Validator::new(&tool["inputSchema"]).unwrap();
    let client = Client::new(server).await;
    let (mut sampler, mut served) = (Sampler::new(7), 0);
    for _ in 0..SAMPLES {
        let Some(valid) = sampler.valid(&input) else {
            continue;
        };
        let mutated = sampler.mutate(&valid);
        for arguments in [valid, mutated]
            .into_iter()
            .filter(|value| input.check_value(value).is_ok())
        {
            let document = Document::from_value(&arguments);
            assert!(
                matches!(input.check_repairing(document.root()), Ok(None)),
                "{arguments} was altered"
            );

            // An output that fails its schema is a protocol error.
            let result = client.call("echo", arguments.clone()).await;
            let result = result.unwrap_or_else(|error| panic!("{arguments}: {error}"));
            if result.is_error() {
                assert!(
                    !is_exact,
                    "{arguments} passed the schema, but: {}",
                    result.text()
                );
                assert!(
                    result.text().contains("/value"),
                    "{arguments}: {}",
                    result.text()
                );
            } else {
                served += 1;
            }
        }
    }
    assert!(served >= SAMPLES / 10, "only {served} calls were served");
}

/// None of the constructs that make a host drop the tools.
fn assert_portable(schema: &Value) {
    assert!(*schema != true && !schema["type"].is_array(), "{schema}");
    for keyword in [
        "oneOf",
        "allOf",
        "const",
        "$schema",
        "unevaluatedProperties",
    ] {
        assert!(schema.get(keyword).is_none(), "{keyword} in {schema}");
    }
    let keywords = schema.as_object().into_iter().flatten();
    assert!(
        !keywords
            .into_iter()
            .any(|(keyword, _)| keyword.starts_with("x-")),
        "{schema}"
    );
    assert!(
        schema["type"] != "array" || schema["items"].is_object(),
        "{schema}"
    );
    assert!(
        schema["type"] != "object" || schema.get("additionalProperties").is_some(),
        "{schema}"
    );
    assert!(
        schema["type"] == "string" || schema.get("format").is_none(),
        "{schema}"
    );
    for_each_subschema(schema, |_, child| assert_portable(child));
}

#[test]
fn closing_refuses_nothing_that_serde_reads() {
    let accepted = [
        (echo!(Open), json!({"kind": "Anything", "a": [1]})),
        (echo!(Internal), json!({"kind": "None"})),
        (echo!(Internal), json!({"kind": "Nested", "Unit": null})),
        (echo!(Internal), json!({"kind": "Map", "a": 1})),
        (echo!(External), json!({"New": {"x": 1, "y": 2}})),
        (
            echo!(Flattened),
            json!({"id": 1, "flag": true, "type": "tagged"}),
        ),
        (echo!(TwoEnums), json!({"t": "Unit"})),
        (
            echo!(TwoEnums),
            json!({"t": "Newtype", "c": "max", "Other": null}),
        ),
        (echo!(url::Url), json!("https://example.com/a")),
        (
            echo!(chrono::NaiveDateTime),
            json!("2026-01-02T03:04:05.25"),
        ),
        (echo!(jiff::civil::Time), json!("03:04:05")),
        (
            echo!(jiff::Zoned),
            json!("2026-01-02T03:04:05+00:00[+00:00]"),
        ),
        (echo!(rust_decimal::Decimal), json!("1.50")),
    ];
    for (server, value) in accepted {
        let result = block_on(async {
            Client::new(server)
                .await
                .call("echo", json!({"value": value}))
                .await
        });
        assert!(
            result.as_ref().is_ok_and(|result| !result.is_error()),
            "{value}: {result:?}"
        );
    }
}

#[test]
fn an_output_may_be_looser_than_its_format() {
    #[mcp_tool]
    fn loose() -> (url::Url, jiff::SignedDuration) {
        let link = "https://example.com/?a[]=1".parse().unwrap();
        (link, jiff::SignedDuration::from_millis(-1500))
    }
    let server = Server::new("loose", "1").with(routes![loose]);
    let result = block_on(async { Client::new(server).await.call("loose", json!({})).await });
    assert_eq!(
        result.unwrap()["structuredContent"],
        json!({"result": ["https://example.com/?a[]=1", "-PT1.5S"]})
    );
}
