//! What a caller sends reaches the function, or is refused: serde must not drop it unseen.

use std::collections::BTreeMap;

use mcpwright::prelude::*;
use mcpwright::{Value, json};
use serde::{Deserialize, Deserializer};

use crate::support::connect;

/// What a tool that prints its parameter gets for `value`. `None` if the call is refused.
macro_rules! received {
    ($ty:ty, $value:tt) => {{
        #[mcp_tool]
        fn show(value: $ty) -> String {
            format!("{value:?}")
        }
        outcome(routes![show], json!({"value": $value})).await
    }};
}

async fn outcome(routes: impl IntoRoutes, arguments: Value) -> Option<String> {
    let result = connect(routes).await.call("show", arguments).await.unwrap();
    (!result.is_error()).then(|| result.text())
}

#[mcp_type]
#[derive(Debug)]
struct Range {
    from: u8,
    #[serde(alias = "end")]
    to: u8,
}

#[mcp_type]
#[derive(Debug)]
struct Excerpt {
    file: u8,
    #[schema(flatten)]
    range: Option<Range>,
}

#[tokio::test]
async fn an_alias_is_no_way_to_send_half_of_a_flattened_option() {
    assert_eq!(received!(Excerpt, {"file": 1, "end": 2}), None);
}

#[tokio::test]
async fn nested_flattened_options_are_each_all_or_nothing() {
    #[mcp_type]
    #[derive(Debug)]
    struct Query {
        #[schema(flatten)]
        excerpt: Option<Excerpt>,
    }
    assert_eq!(received!(Query, {"file": 1, "from": 2}), None);
    assert_eq!(received!(Query, {"from": 2, "to": 3}), None);
    let whole = received!(Query, {"file": 1, "from": 2, "to": 3});
    assert!(whole.unwrap().contains("Range { from: 2, to: 3 }"));
}

#[tokio::test]
async fn a_flattened_option_is_absent_beside_the_keys_of_a_map() {
    #[mcp_tool]
    fn show(
        #[schema(flatten)] range: Option<Range>,
        #[schema(flatten)] labels: Option<BTreeMap<String, u8>>,
    ) -> String {
        format!("{range:?} {labels:?}")
    }
    let shown = outcome(routes![show], json!({"a": 1})).await;
    assert_eq!(shown.unwrap(), r#"None Some({"a": 1})"#);
}

#[tokio::test]
async fn a_double_option_tells_null_from_absence() {
    fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
        value: D,
    ) -> Result<Option<T>, D::Error> {
        T::deserialize(value).map(Some)
    }
    type Change<T> = Option<Option<T>>;
    #[mcp_type]
    #[derive(Debug)]
    struct Patch {
        #[serde(default, deserialize_with = "present")]
        due: Change<u8>,
    }
    let cleared = received!(Patch, {"due": null});
    assert_eq!(cleared.unwrap(), "Patch { due: Some(None) }");
    assert_eq!(received!(Patch, {}).unwrap(), "Patch { due: None }");
}

#[tokio::test]
async fn an_aliased_f32_never_becomes_infinite() {
    #[mcp_type]
    #[derive(Debug)]
    #[serde(tag = "kind")]
    enum Shape {
        Circle {
            #[serde(alias = "r")]
            radius: f32,
        },
    }
    assert_eq!(received!(Shape, {"kind": "Circle", "r": 1e300}), None);
    assert!(received!(Shape, {"kind": "Circle", "r": 1}).is_some());
}
