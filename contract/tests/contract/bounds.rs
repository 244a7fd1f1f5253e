//! Inputs on which a careless validator would hang or overflow its stack. No test is timed: each
//! would simply never end.

use mcpwright_contract::json::Document;
use mcpwright_contract::schema::Validator;
use serde_json::{Map, Value, json};

use crate::{compile, faults, parse, tool};

fn nested(depth: usize, innermost: Value, wrap: impl Fn(Value) -> Value) -> Value {
    (0..depth).fold(innermost, |inner, _| wrap(inner))
}

/// Each level refers twice to the next.
fn doubling(keyword: &str, last: Value) -> Value {
    let level = |level: usize| {
        let next = json!({"$ref": format!("#/$defs/{}", level + 1)});
        (level.to_string(), json!({keyword: [next, next]}))
    };
    let levels: Map<_, _> = (0..40)
        .map(level)
        .chain([("40".to_owned(), last)])
        .collect();
    json!({"$defs": levels, "$ref": "#/$defs/0"})
}

#[test]
fn shared_definitions_do_not_multiply() {
    for keyword in ["anyOf", "oneOf", "allOf"] {
        let schema = |limit: u8| {
            doubling(
                keyword,
                json!({"items": {"type": "integer", "maximum": limit}}),
            )
        };
        let validator = compile(schema(1));
        assert_eq!(validator.is_valid(parse("[1]").root()), keyword != "oneOf");
        assert!(validator.check_repairing(parse(r#"["2"]"#).root()).is_err());
        let [old, new] = [1, 0].map(|limit| tool(json!({"inputSchema": schema(limit)})));
        assert!(mcpwright_contract::diff(&old, &new).is_breaking());
    }
}

#[test]
fn recursive_unions_do_not_multiply() {
    let branch = |name| json!({"properties": {"next": {"$ref": "#"}, "n": {"type": "integer"}}, "required": [name]});
    let validator = compile(json!({"anyOf": [branch("a"), branch("b"), branch("c")]}));
    let chain = |n: Value| {
        Document::from_value(&nested(
            60,
            json!({"c": 0, "n": n}),
            |next| json!({"next": next, "c": 0}),
        ))
    };
    assert!(validator.is_valid(chain(json!(1)).root()));
    assert!(
        validator
            .check_repairing(chain(json!("1")).root())
            .unwrap()
            .is_some()
    );
    assert!(validator.check_repairing(chain(json!("x")).root()).is_err());
}

#[test]
fn nested_unevaluated_properties_do_not_multiply() {
    let schema = nested(
        60,
        json!({"properties": {"a": {}}}),
        |inner| json!({"anyOf": [inner], "unevaluatedProperties": false}),
    );
    assert_eq!(faults(schema.clone(), json!({"a": 1})), "");
    assert_ne!(faults(schema, json!({"b": 1})), "");
}

#[test]
fn long_arrays_and_large_enums_are_not_quadratic() {
    let names = || Value::from_iter((0..50_000).map(|index| format!("name {index}")));
    assert_eq!(
        faults(
            json!({"uniqueItems": true, "items": {"enum": names()}}),
            names()
        ),
        ""
    );
}

#[test]
fn a_pattern_that_runs_out_of_steps_refuses_even_under_not() {
    let text = json!("a".repeat(60) + "!");
    assert!(
        faults(json!({"pattern": "^(a+)+$"}), text.clone())
            .starts_with("expected a string that matches")
    );
    let costly = json!({"pattern": r"^((?=a)a+)+\1$"});
    for schema in [
        json!({"not": costly}),
        json!({"anyOf": [costly, true]}),
        json!({"if": costly}),
        costly,
    ] {
        assert!(faults(schema, text.clone()).starts_with("takes too long to match"));
    }
}

#[test]
fn depth_never_overflows_the_stack() {
    let run = || {
        let deep_schema = |depth| {
            nested(
                depth,
                json!({"type": "integer"}),
                |inner| json!({"items": inner}),
            )
        };
        assert!(Validator::new(&deep_schema(255)).is_ok());
        assert!(
            Validator::new(&deep_schema(256))
                .unwrap_err()
                .to_string()
                .contains("nested more than 256 deep")
        );
        let link = |level: usize| {
            (
                level.to_string(),
                json!({"$ref": format!("#/$defs/{}", level + 1)}),
            )
        };
        let chain: Map<_, _> = (0..5000)
            .map(link)
            .chain([("5000".to_owned(), json!({}))])
            .collect();
        assert!(
            Validator::new(&json!({"$defs": chain, "$ref": "#/$defs/0"}))
                .unwrap_err()
                .to_string()
                .contains("chained")
        );

        let tree = json!({"anyOf": [{"type": "integer"}, {"type": "array", "items": {"$ref": "#"}}, {"type": "array", "maxItems": 0}]});
        let arrays = |depth, leaf| {
            Document::parse(
                format!("{}{leaf}{}", "[".repeat(depth), "]".repeat(depth)).into(),
                1000,
            )
            .unwrap()
        };
        assert!(
            compile(tree.clone())
                .check_repairing(arrays(128, r#""1""#).root())
                .unwrap()
                .is_some()
        );
        for leaf in ["1", "true", r#""1""#] {
            let refused = compile(tree.clone())
                .check_repairing(arrays(400, leaf).root())
                .unwrap_err();
            assert_eq!(
                refused.iter().next().unwrap().message(),
                "nested too deeply to be checked"
            );
        }
        let objects =
            Document::from_value(&nested(127, json!({"a": "x"}), |inner| json!({"a": inner})));
        let padded = nested(
            5,
            json!({"type": "object", "properties": {"a": {"$ref": "#"}}}),
            |inner| json!({"anyOf": [inner, false], "unevaluatedProperties": false}),
        );
        assert!(compile(padded).check_repairing(objects.root()).is_err());
    };
    std::thread::Builder::new()
        .stack_size(2 << 20)
        .spawn(run)
        .unwrap()
        .join()
        .unwrap();
}
