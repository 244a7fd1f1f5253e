//! The words of faults.

use serde_json::{Value, json};

use crate::{closed, compile, faults, parse, with};

#[test]
fn each_keyword_says_what_was_expected_and_what_came() {
    let rows = [
        (
            json!({"type": ["string", "null"]}),
            json!(7),
            "expected a string or null, got 7",
        ),
        (
            json!({"type": "integer"}),
            json!(0.5),
            "expected an integer, got 0.5",
        ),
        (
            json!({"exclusiveMinimum": 0}),
            json!(0),
            "expected more than 0, got 0",
        ),
        (
            json!({"multipleOf": 0.01}),
            json!(0.015),
            "expected a multiple of 0.01, got 0.015",
        ),
        (
            json!({"maxLength": 1}),
            json!("𝄞é"),
            r#"expected at most 1 character, got 2: "𝄞é""#,
        ),
        (
            json!({"pattern": r"^\d+$"}),
            json!("৩"),
            r#"expected a string that matches ^\d+$, got "৩""#,
        ),
        (
            json!({"format": "date"}),
            json!("2023-02-29"),
            r#"expected the format date, such as "2030-01-31", got "2023-02-29""#,
        ),
        (
            json!({"enum": ["celsius", "kelvin"]}),
            json!("Celsius"),
            r#"expected one of "celsius", "kelvin", got "Celsius"; did you mean "celsius"?"#,
        ),
        (
            json!({"oneOf": [{"const": "a"}, {"const": "b"}]}),
            json!("z"),
            r#"expected one of "a", "b", got "z""#,
        ),
        (
            json!({"uniqueItems": true}),
            json!([1, {"a": 1, "b": 2}, {"b": 2, "a": 1.0}]),
            "expected unique items, but items 1 and 2 are equal",
        ),
        (
            json!({"prefixItems": [{}], "items": false}),
            json!([1, 2]),
            "expected at most 1 item, got 2",
        ),
        (
            json!({"contains": {"const": 1}}),
            json!([2]),
            "expected at least 1 item to match `contains` (1), got 0",
        ),
        (
            json!({"dependentRequired": {"a": ["b"]}}),
            json!({"a": 1}),
            r#"/b: required, but missing (as "a" is given)"#,
        ),
        (
            json!({"propertyNames": {"maxLength": 1}}),
            json!({"ab": 1}),
            r#"/ab: this name is not allowed: expected at most 1 character, got 2: "ab""#,
        ),
        (
            json!({"not": {"required": ["a", "b"]}}),
            json!({"a": 1, "b": 2}),
            r#"must not have "a", "b" together"#,
        ),
        (
            json!({"oneOf": [{"minimum": 1}, {"maximum": 3}]}),
            json!(2),
            "matches alternatives 1 and 2, but must match only one",
        ),
        (
            json!({"anyOf": [{"required": ["a"]}, {"required": ["b"]}]}),
            json!({}),
            "matches none of the alternatives: (1) /a: required, but missing; (2) /b: required, but missing",
        ),
        (
            json!({"allOf": [{"properties": {"city": {}}}], "unevaluatedProperties": false}),
            json!({"citty": 1}),
            r#"/citty: unknown property; did you mean "city"?"#,
        ),
    ];
    for (schema, value, expected) in rows {
        assert_eq!(faults(schema, value), expected);
    }
}

#[test]
fn all_faults_come_at_once() {
    let properties = json!({"city": {"type": "string"}, "rows": {"items": closed(json!({"a/b": {"maximum": 1}}))}});
    let schema = with(closed(properties), json!({"required": ["city"]}));
    let expected = [
        r#"/cityName: unknown property; did you mean "city"?"#,
        "/rows/1/a~1b: expected at most 1, got 2",
        r#"/zzz: unknown property; allowed: "city", "rows""#,
        "/city: required, but missing; expected a string",
    ];
    assert_eq!(
        faults(
            schema,
            json!({"cityName": "Oslo", "rows": [{}, {"a/b": 2}], "zzz": 1})
        ),
        expected.join("\n")
    );
}

#[test]
fn only_the_branch_that_was_meant_is_explained() {
    let variant = |kind, size: &str| {
        with(
            closed(json!({"kind": {"const": kind}, size: {"type": "number"}})),
            json!({"required": ["kind", size]}),
        )
    };
    let shape = || json!({"anyOf": [variant("circle", "radius"), variant("square", "side"), {"type": "null"}]});
    assert_eq!(
        faults(shape(), json!({"kind": "square"})),
        "/side: required, but missing; expected a number"
    );
    assert_eq!(
        faults(shape(), json!({"kind": "sqare"})),
        r#"/kind: expected one of "circle", "square", got "sqare"; did you mean "square"?"#
    );
    assert_eq!(
        faults(shape(), json!({"side": 1})),
        r#"/kind: required, but missing; expected one of "circle", "square""#
    );
    let untagged =
        json!({"anyOf": [closed(json!({"a": {}})), closed(json!({"b": {"type": "string"}}))]});
    assert_eq!(
        faults(untagged, json!({"b": 1})),
        "/b: expected a string, got 1"
    );
}

#[test]
fn huge_and_hostile_values_are_cut_and_escaped() {
    let huge = "é".repeat(100_000);
    assert!(faults(json!({"maxLength": 1}), json!(huge)).len() < 200);
    assert!(faults(closed(json!({})), json!({huge: 1})).len() < 1000);
    assert_eq!(
        faults(closed(json!({})), json!({"a\n\u{1b}[2J": 1})),
        r"/a\n\u{1b}[2J: unknown property"
    );
    let many = compile(json!({"items": {"type": "string"}}))
        .check_value(&Value::from_iter(0..1000))
        .unwrap_err();
    assert_eq!((many.iter().len(), many.has_more()), (20, true));
    assert!(
        faults(json!({"enum": Value::from_iter(0..1000)}), json!(-1))
            .ends_with("29 and 970 more, got -1")
    );
}

#[test]
fn an_object_that_is_checked_twice_hides_no_repeated_key_in_another() {
    let pair = json!({"properties": {"a": {}, "b": {}}});
    let validator = compile(json!({"prefixItems": [{"allOf": [pair, pair]}], "items": pair}));
    assert!(validator.is_valid(parse(r#"[{"a": 1, "b": 2}, {"b": 1, "a": 2}]"#).root()));
    for repeated in [
        r#"{"a": 1, "a": 2}"#,
        r#"{"c": 1, "c": 2}"#,
        r#"{"a": {"c": 1, "c": 2}}"#,
    ] {
        let text = format!(r#"[{{"a": 1, "b": 2}}, {repeated}]"#);
        assert!(!validator.is_valid(parse(&text).root()), "{text}");
    }
}

#[test]
fn a_repeated_key_is_a_fault_wherever_it_is() {
    let fault = |text: &str| {
        compile(json!({}))
            .check_repairing(parse(text).root())
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        fault(r#"[{"x": {"a": 1, "b": 2, "\u0061": 3}}]"#),
        "/0/x/a: this key appears more than once"
    );
    let wide: String = (0..100)
        .map(|index| format!(r#""k{index}": 0, "#))
        .collect();
    assert_eq!(
        fault(&format!(r#"{{{wide}"k7": 1}}"#)),
        "/k7: this key appears more than once"
    );
}

#[test]
fn numbers_are_compared_exactly() {
    let passes = |schema: Value, text| compile(schema).is_valid(parse(text).root());
    assert!(!passes(
        json!({"maximum": 9007199254740992u64}),
        "9007199254740993"
    ));
    assert!(!passes(
        json!({"maximum": 9007199254740992.0}),
        "9007199254740993"
    ));
    assert!(!passes(
        json!({"maximum": u64::MAX}),
        "18446744073709551616"
    ));
    assert!(!passes(
        json!({"const": 9007199254740993u64}),
        "9007199254740992"
    ));
    assert!(
        passes(json!({"multipleOf": 0.01}), "19.99") && passes(json!({"multipleOf": 0.1}), "0.3")
    );
    assert!(
        passes(json!({"multipleOf": 3}), "18446744073709551615")
            && !passes(json!({"multipleOf": 3}), "1e308")
    );
}
