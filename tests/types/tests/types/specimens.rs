//! Types that use serde's attributes in every way that changes a schema.

use std::collections::{BTreeMap, BTreeSet};

use mcpwright::{Value, mcp_type};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[mcp_type]
pub struct Numbers(
    u8,
    i16,
    u32,
    i32,
    u64,
    i64,
    usize,
    f32,
    f64,
    std::num::NonZeroI8,
);

#[mcp_type]
#[serde(rename_all = "kebab-case")]
pub struct Fields<T> {
    r#type: T,
    title: Option<String>,
    #[serde(rename = "$ref", default)]
    reference: Vec<Option<bool>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    two_words: Option<Level>,
    #[serde(skip)]
    _cache: u8,
    #[serde(skip_deserializing)]
    computed: u8,
    #[schema(minimum = 1, maximum = 9, default = 5)]
    count: u8,
}

#[mcp_type]
pub struct Collections {
    set: BTreeSet<u8>,
    by_number: BTreeMap<u8, char>,
    by_name: BTreeMap<String, Value>,
    pair: (String, [bool; 2]),
    unit: (),
    outcome: Result<u8, String>,
}

#[mcp_type]
pub enum Level {
    /// The least.
    Low,
    #[serde(alias = "max")]
    High,
}

#[mcp_type]
pub struct Point {
    x: u8,
    y: u8,
    label: Option<String>,
}

#[mcp_type]
pub enum External {
    /// Nothing.
    Unit,
    Other,
    #[serde(alias = "New")]
    Newtype(Point),
    Tuple(u8, String),
    Struct {
        on: bool,
    },
}

#[mcp_type]
#[serde(tag = "kind")]
pub enum Internal {
    #[serde(alias = "None")]
    Unit,
    Newtype(Point),
    Map(BTreeMap<String, u8>),
    Nested(External),
    Struct {
        on: Option<bool>,
    },
}

#[mcp_type]
#[serde(tag = "t", content = "c")]
pub enum Adjacent {
    Unit,
    Newtype(Level),
    Tuple(u8, u8),
}

#[mcp_type]
#[serde(untagged)]
pub enum Untagged {
    Number(u8),
    Level(Level),
    Text(String),
    Point(Point),
    List(Vec<String>),
    Nothing,
}

#[mcp_type]
#[serde(tag = "kind")]
pub enum Open {
    Anything(Value),
}

#[mcp_type]
pub struct Flattened {
    id: u8,
    #[serde(flatten)]
    point: Option<Point>,
    #[serde(flatten)]
    extra: Tagged,
}

#[mcp_type]
pub struct TwoEnums {
    #[serde(flatten)]
    first: Adjacent,
    #[serde(flatten)]
    second: Option<External>,
}

#[mcp_type]
pub struct WithRest {
    id: u8,
    #[serde(flatten)]
    rest: BTreeMap<String, bool>,
}

#[mcp_type]
#[serde(tag = "type", rename = "tagged")]
pub struct Tagged {
    #[serde(alias = "flag", default)]
    on: bool,
}

#[mcp_type]
#[serde(transparent)]
pub struct Name(#[schema(min_length = 1, max_length = 5)] String);

#[mcp_type]
#[serde(tag = "op")]
pub enum Expression {
    Leaf { name: Name },
    Not { inner: Option<Box<Expression>> },
    All { of: Vec<Expression> },
}

/// Derived without `#[mcp_type]`.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Foreign {
    #[schemars(range(min = 1))]
    count: u16,
    nested: Option<Box<Foreign>>,
    elapsed: std::time::Duration,
}

#[mcp_type]
pub struct OtherCrates {
    id: uuid::Uuid,
    link: Option<url::Url>,
    day: chrono::NaiveDate,
    at: Option<chrono::DateTime<chrono::Utc>>,
    stamp: Option<jiff::Timestamp>,
    price: Option<rust_decimal::Decimal>,
}
