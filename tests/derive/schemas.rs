//! The schema that each kind of Rust type gets.

use std::collections::{BTreeMap, BTreeSet};

use mcpwright::{Value, json, mcp_type};

use crate::support::{closed, input_of, output_of};

#[test]
fn numbers_have_true_bounds_and_no_format() {
    let integer =
        |least: i64, most: i64| json!({"type": "integer", "minimum": least, "maximum": most});
    assert_eq!(input_of!(u8), integer(0, 255));
    assert_eq!(input_of!(i16), integer(-32768, 32767));
    assert_eq!(input_of!(i32), integer(-2147483648, 2147483647));
    assert_eq!(input_of!(u32), integer(0, 4294967295));
    assert_eq!(input_of!(std::num::NonZeroU32), integer(1, 4294967295));
    assert_eq!(input_of!(usize), json!({"type": "integer", "minimum": 0}));
    assert_eq!(input_of!(i64), json!({"type": "integer"}));
    assert_eq!(input_of!(f32), json!({"type": "number"}));
}

#[test]
fn collections_always_say_what_they_hold() {
    let (string, boolean) = (json!({"type": "string"}), json!({"type": "boolean"}));
    assert_eq!(input_of!(Value), json!({}));
    assert_eq!(input_of!(Vec<Value>), json!({"type": "array", "items": {}}));
    assert_eq!(
        input_of!(BTreeSet<String>),
        json!({"type": "array", "uniqueItems": true, "items": string})
    );
    assert_eq!(
        input_of!(BTreeMap<String, bool>),
        json!({"type": "object", "additionalProperties": boolean})
    );
    assert_eq!(
        input_of!(BTreeMap<String, Value>),
        json!({"type": "object", "additionalProperties": {}})
    );
    assert_eq!(
        input_of!((bool, bool)),
        json!({"type": "array", "items": boolean, "minItems": 2, "maxItems": 2})
    );
    assert_eq!(
        input_of!((String, bool)),
        json!({"type": "array", "prefixItems": [string, boolean], "items": {"anyOf": [string, boolean]}, "minItems": 2, "maxItems": 2})
    );
    assert_eq!(
        input_of!(Vec<Option<bool>>)["items"],
        json!({"anyOf": [boolean, {"type": "null"}]})
    );
}

#[mcp_type]
#[derive(Default)]
struct Inner {
    flag: Option<bool>,
}

#[test]
fn structs_are_inlined_closed_and_in_order() {
    #[mcp_type]
    #[serde(rename_all = "camelCase")]
    struct Outer<T> {
        /// Goes into [`Inner`].
        zebra_crossing: Option<Inner>,
        r#type: T,
        #[serde(default)]
        title: Inner,
        #[serde(rename = "$ref")]
        reference: bool,
        #[serde(skip)]
        _cache: u8,
    }
    let inner = closed(json!({"flag": {"type": "boolean"}}), &[]);
    let (mut described, mut defaulted) = (inner.clone(), inner);
    described["description"] = json!("Goes into `Inner`.");
    defaulted["default"] = json!({});
    let properties = json!({"zebraCrossing": described, "type": {"type": "string"}, "title": defaulted, "$ref": {"type": "boolean"}});
    let schema = input_of!(Outer<String>);
    assert_eq!(schema, closed(properties, &["type", "$ref"]));
    let names: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
    assert_eq!(names, ["zebraCrossing", "type", "title", "$ref"]);
}

#[test]
fn an_output_has_what_serde_writes() {
    #[mcp_type]
    struct Empty {}
    let nullable = json!({"anyOf": [{"type": "boolean"}, {"type": "null"}]});
    assert_eq!(
        output_of!(Inner),
        closed(json!({"flag": nullable}), &["flag"])
    );
    assert_eq!(output_of!(Empty), closed(json!({}), &[]));
    assert_eq!(
        output_of!(bool),
        closed(json!({"result": {"type": "boolean"}}), &["result"])
    );
    assert_eq!(output_of!(Option<Inner>)["required"], json!(["result"]));
}

#[test]
fn null_stays_where_absence_means_something_else() {
    #[mcp_type]
    struct Limit {
        #[schema(default = Some(true))]
        flag: Option<bool>,
    }
    let expected = json!({"default": true, "anyOf": [{"type": "boolean"}, {"type": "null"}]});
    assert_eq!(input_of!(Limit)["properties"]["flag"], expected);
}

#[test]
fn unit_variants_are_one_enum_with_their_docs() {
    /// How far.
    #[mcp_type]
    #[serde(rename_all = "lowercase")]
    enum Depth {
        /// Only the
        /// top.
        Shallow,
        #[serde(alias = "mid")]
        Middle,
        /// See [`Depth`].
        Deep,
    }
    let description = "How far.\n\n- `shallow`: Only the top.\n- `deep`: See `Depth`.";
    let expected = json!({"type": "string", "enum": ["shallow", "middle", "mid", "deep"], "description": description});
    assert_eq!(input_of!(Option<Depth>), expected);
    assert_eq!(
        output_of!(Depth)["properties"]["result"]["enum"],
        json!(["shallow", "middle", "deep"])
    );
}

#[mcp_type]
#[serde(tag = "kind")]
enum Shape {
    Dot,
    Ring { wide: bool },
}

fn tag(name: &str) -> Value {
    json!({"type": "string", "enum": [name]})
}

#[test]
fn tagged_enums_are_closed_branches() {
    let dot = closed(json!({"kind": tag("Dot")}), &["kind"]);
    let ring = closed(
        json!({"kind": tag("Ring"), "wide": {"type": "boolean"}}),
        &["kind", "wide"],
    );
    assert_eq!(input_of!(Shape), json!({"anyOf": [dot, ring]}));
    assert_eq!(
        output_of!(Shape),
        closed(json!({"result": {"anyOf": [dot, ring]}}), &["result"])
    );
}

#[test]
fn a_flattened_enum_shares_its_neighbours() {
    #[mcp_type]
    struct Drawn {
        id: String,
        #[serde(flatten)]
        shape: Shape,
    }
    let schema = input_of!(Drawn);
    assert_eq!(schema.as_object().unwrap().len(), 1);
    assert_eq!(
        schema["anyOf"][0],
        closed(
            json!({"id": {"type": "string"}, "kind": tag("Dot")}),
            &["id", "kind"]
        )
    );
    assert_eq!(
        schema["anyOf"][1]["required"],
        json!(["id", "kind", "wide"])
    );
}

#[test]
fn a_flattened_option_is_all_or_nothing() {
    #[mcp_type]
    struct Range {
        from: bool,
        to: bool,
    }
    #[mcp_type]
    struct Query {
        #[serde(flatten)]
        range: Option<Range>,
    }
    let schema = input_of!(Query);
    assert_eq!(
        schema["dependentRequired"],
        json!({"from": ["to"], "to": ["from"]})
    );
    assert_eq!(
        (&schema["required"], &schema["additionalProperties"]),
        (&Value::Null, &json!(false))
    );
}

#[test]
fn a_structs_tag_and_aliases_are_advertised() {
    #[mcp_type]
    #[serde(tag = "type", rename = "note")]
    struct Note {
        #[serde(alias = "body")]
        text: String,
    }
    let properties = json!({
        "type": tag("note"),
        "text": {"type": "string", "description": "Required, unless `body` is given."},
        "body": {"type": "string", "description": "Another name for `text`."},
    });
    assert_eq!(input_of!(Note), closed(properties, &[]));
    assert_eq!(
        output_of!(Note),
        closed(
            json!({"type": tag("note"), "text": {"type": "string"}}),
            &["type", "text"]
        )
    );
}

#[test]
fn only_recursion_has_definitions() {
    #[mcp_type]
    struct Tree {
        next: Option<Box<Tree>>,
    }
    let tree = closed(json!({"next": {"$ref": "#/$defs/Tree"}}), &[]);
    assert_eq!(input_of!(Tree), tree);
    let wrapped = output_of!(Vec<Tree>);
    assert_eq!(wrapped["$defs"]["Tree"]["additionalProperties"], false);
    assert!(wrapped["properties"]["result"].get("$defs").is_none());
}

#[test]
fn constraints_reach_through_options_aliases_and_wrappers() {
    const MOST: u32 = 9;
    type Name = Option<String>;
    #[mcp_type]
    #[serde(transparent)]
    struct Code(#[schema(pattern = "^[a-z]+$")] String);
    #[mcp_type]
    struct Checked {
        #[schema(min_length = 1, enum = ["a", "b"])]
        name: Name,
        #[schema(minimum = -5, maximum = MOST, default = 3)]
        count: u32,
        #[schema(max_items = 2, items(max_length = 4), rename = "all")]
        codes: Vec<Code>,
        #[cfg(false)]
        #[schema(minimum = 1, default = 1)]
        absent: Undefined,
    }
    let properties = json!({
        "name": {"type": "string", "minLength": 1, "enum": ["a", "b"]},
        "count": {"type": "integer", "minimum": 0, "maximum": 9, "default": 3},
        "all": {"type": "array", "maxItems": 2, "items": {"type": "string", "pattern": "^[a-z]+$", "maxLength": 4}},
    });
    assert_eq!(input_of!(Checked), closed(properties, &["all"]));
    let name = json!({"anyOf": [{"type": "string", "minLength": 1, "enum": ["a", "b"]}, {"type": "null"}]});
    assert_eq!(output_of!(Checked)["properties"]["name"], name);
}

#[test]
fn an_f32_is_advertised_as_it_is_written() {
    const MOST: f32 = 0.7;
    #[mcp_type]
    struct Sampling {
        #[schema(maximum = MOST, default = 0.1)]
        temperature: f32,
    }
    let expected = json!({"type": "number", "maximum": 0.7, "default": 0.1});
    assert_eq!(input_of!(Sampling)["properties"]["temperature"], expected);
}

#[test]
fn an_option_with_its_own_reader_is_required_unless_it_has_a_default() {
    #[mcp_type]
    struct Fields<T: serde::de::DeserializeOwned> {
        #[serde(deserialize_with = "Option::deserialize")]
        #[serde(skip_serializing_if = "Option::is_none", bound(deserialize = ""))]
        needed: Option<T>,
        #[serde(deserialize_with = "Option::deserialize")]
        #[schemars(title = "Described", with = "Option<u8>")]
        described: Option<u16>,
        #[serde(default, deserialize_with = "Option::deserialize")]
        spare: Option<bool>,
    }
    let input = input_of!(Fields<bool>);
    assert_eq!(input["required"], json!(["needed", "described"]));
    assert_eq!(
        input["properties"]["needed"],
        json!({"anyOf": [{"type": "boolean"}, {"type": "null"}]})
    );
    assert_eq!(input["properties"]["described"]["anyOf"][0]["maximum"], 255);
    let output = output_of!(Fields<bool>);
    assert_eq!(output["required"], json!(["described", "spare"]));
}
