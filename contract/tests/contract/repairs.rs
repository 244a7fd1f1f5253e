//! What hosts send, and the repairs that have done harm elsewhere.

use serde_json::{Value, json};

use crate::{closed, compile, parse, with};

/// The value that a handler would see, or the faults.
fn seen(schema: &Value, sent: Value) -> Result<Value, String> {
    let outcome = compile(schema.clone()).check_repairing(parse(&sent.to_string()).root());
    outcome
        .map(|repaired| repaired.map_or(sent, |repaired| repaired.root().to_value()))
        .map_err(|faults| faults.to_string())
}

fn of_type(name: &str) -> Value {
    json!({"type": name})
}

#[test]
fn what_hosts_send_is_repaired() {
    let filter = closed(json!({"limit": {"type": "integer"}, "tag": {"type": "string"}}));
    assert_eq!(seen(&of_type("number"), json!("10")), Ok(json!(10)));
    assert_eq!(seen(&of_type("number"), json!("-2.50e1")), Ok(json!(-25.0)));
    assert_eq!(seen(&of_type("boolean"), json!("true")), Ok(json!(true)));
    assert_eq!(seen(&of_type("array"), json!(" [1] ")), Ok(json!([1])));
    assert_eq!(
        seen(&filter, json!(r#"{"limit": "5", "tag": null}"#)),
        Ok(json!({"limit": 5}))
    );
    assert_eq!(
        seen(&filter, json!({"limit": 30.0, "tag": null})),
        Ok(json!({"limit": 30.0}))
    );
    assert_eq!(
        seen(&filter, json!({"limt": 5})),
        Err(r#"/limt: unknown property; did you mean "limit"?"#.to_owned())
    );
}

#[test]
fn repairs_that_did_harm_are_not_made() {
    let optional_text =
        json!({"anyOf": [{"type": "string"}, {"type": "object"}, {"type": "null"}]});
    assert_eq!(
        seen(&optional_text, json!(r#"{"a": 1}"#)),
        Ok(json!(r#"{"a": 1}"#))
    );
    assert_eq!(seen(&of_type("boolean"), json!("false")), Ok(json!(false)));
    assert_eq!(
        seen(&of_type("integer"), json!(0.5)),
        Err("expected an integer, got 0.5".to_owned())
    );
}

#[test]
fn nothing_else_is_guessed() {
    let rows = [
        (
            "integer",
            json!([
                "0.5",
                "",
                " 10",
                "010",
                "+1",
                "1,000",
                "0x1",
                "1.0000000000000000001",
                "18446744073709551617",
                true
            ]),
        ),
        (
            "number",
            json!(["NaN", "1e999", "1e-999", "0.12345678901234567890123"]),
        ),
        ("boolean", json!(["True", "yes", "1", 1, "true "])),
        ("string", json!([7, true, {}])),
        ("null", json!(["null", ""])),
        ("array", json!(["a", 1, "{}", "\"[]\""])),
        ("object", json!(["{a: 1}", r#"{"a": 1, "a": 2}"#])),
    ];
    for (name, values) in rows {
        for value in values.as_array().unwrap() {
            assert!(
                seen(&of_type(name), value.clone()).is_err(),
                "{value} became {name}"
            );
        }
    }
    assert!(seen(&json!({"minLength": 3}), json!("10")).is_err());
    assert!(
        seen(
            &json!({"type": "array", "items": {"type": "array"}}),
            json!(r#"["[]"]"#)
        )
        .is_err()
    );
}

#[test]
fn only_a_null_that_is_optional_and_not_allowed_is_dropped() {
    let schema = with(
        closed(
            json!({"a": {"type": ["string", "null"]}, "b": {"type": "string"}, "c": {"type": "string"}}),
        ),
        json!({"required": ["c"]}),
    );
    assert_eq!(
        seen(&schema, json!({"a": null, "b": null, "c": "1"})),
        Ok(json!({"a": null, "c": "1"}))
    );
    assert_eq!(
        seen(&schema, json!({"c": null})),
        Err("/c: expected a string, got null".to_owned())
    );
    assert!(seen(&schema, json!({"c": "", "unknown": null})).is_err());
    assert!(seen(&json!({"items": {"type": "string"}}), json!([null])).is_err());
}

#[test]
fn a_repaired_value_is_checked_in_full() {
    let schema = json!({"items": {"type": "integer", "maximum": 9}, "uniqueItems": true});
    assert_eq!(
        seen(&schema, json!(["10"])),
        Err("/0: expected at most 9, got 10".to_owned())
    );
    assert!(seen(&schema, json!([1, "1"])).is_err());
}

#[test]
fn a_union_is_repaired_only_when_one_way_is_smallest() {
    let pair = |a, b| closed(json!({"a": of_type(a), "b": of_type(b)}));
    let sent = || json!({"a": "1", "b": "2"});
    assert_eq!(
        seen(
            &json!({"anyOf": [pair("integer", "integer"), pair("string", "integer")]}),
            sent()
        ),
        Ok(json!({"a": "1", "b": 2}))
    );
    assert!(
        seen(
            &json!({"anyOf": [pair("integer", "string"), pair("string", "integer")]}),
            sent()
        )
        .is_err()
    );
    let tagged = |kind, a| closed(json!({"kind": {"const": kind}, "a": of_type(a)}));
    let schema = json!({"oneOf": [tagged("text", "string"), tagged("count", "integer")]});
    assert_eq!(
        seen(&schema, json!({"kind": "count", "a": "1"})),
        Ok(json!({"kind": "count", "a": 1}))
    );
}

#[test]
fn a_condition_is_read_after_the_repair_of_what_it_tests() {
    let schema = json!({
        "properties": {"exact": {"type": "boolean"}},
        "if": {"properties": {"exact": {"const": true}}},
        "then": {"properties": {"id": {"type": "string"}}},
        "else": {"properties": {"id": {"type": "integer"}}},
    });
    assert_eq!(
        seen(&schema, json!({"exact": "true", "id": "7"})),
        Ok(json!({"exact": true, "id": "7"}))
    );
    assert_eq!(
        seen(&schema, json!({"exact": "false", "id": "7"})),
        Ok(json!({"exact": false, "id": 7}))
    );
}
