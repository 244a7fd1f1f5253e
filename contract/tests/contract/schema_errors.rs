//! Schemas that are refused, and references to other documents.

use mcpwright_contract::schema::Validator;
use serde_json::{Value, json};

fn errors(schema: Value) -> String {
    Validator::new(&schema).unwrap_err().to_string()
}

#[test]
fn each_mistake_has_its_pointer() {
    let rows = [
        (json!(7), "expected a schema: an object or a boolean, got 7"),
        (
            json!({"type": ["string", "int"]}),
            "/type/1: expected one of string, number",
        ),
        (
            json!({"properties": {"a/b": {"minLength": -1}}}),
            "/properties/a~1b/minLength: expected an integer, 0 or more, got -1",
        ),
        (
            json!({"required": true}),
            "/required: expected an array, got true",
        ),
        (
            json!({"multipleOf": 0}),
            "/multipleOf: expected a number above 0",
        ),
        (
            json!({"anyOf": []}),
            "/anyOf: expected an array of one schema or more",
        ),
        (
            json!({"items": [{}]}),
            "/items: in 2020-12 a tuple is written with `prefixItems`",
        ),
        (
            json!({"$defs": {"unused": {"title": 1}}}),
            "/$defs/unused/title: expected a string",
        ),
        (
            json!({"pattern": "(a"}),
            "/pattern: not an ECMA-262 regular expression: unclosed group",
        ),
        (
            json!({"pattern": "(?i)a"}),
            "/pattern: not an ECMA-262 regular expression",
        ),
        (
            json!({"pattern": r"\p{Nope}"}),
            "/pattern: Unicode property not found",
        ),
        (
            json!({"pattern": "((a{999}){999}){999}"}),
            "/pattern: the regular expression repeats too much",
        ),
        (
            json!({"$schema": "http://json-schema.org/draft-04/schema#"}),
            "/$schema: the dialect",
        ),
        (
            json!({"$ref": "#/$defs/gone"}),
            r##"/$ref: cannot resolve "#/$defs/gone": "$defs" is not there"##,
        ),
        (
            json!({"$ref": "#gone"}),
            r##"/$ref: cannot resolve "#gone": there is no such anchor"##,
        ),
        (
            json!({"$ref": "https://example.com/a"}),
            r#"/$ref: cannot resolve "https://example.com/a": no such document was given"#,
        ),
        (json!({"$ref": "#"}), "this schema refers to itself"),
        (
            json!({"items": {"$ref": "#/$defs/a"}, "$defs": {"a": {"anyOf": [true, {"not": {"$ref": "#/$defs/a"}}]}}}),
            "/$defs/a: this schema refers to itself",
        ),
    ];
    for (schema, expected) in rows {
        let found = errors(schema);
        assert!(found.starts_with(expected), "{found}");
    }
}

#[test]
fn independent_mistakes_come_together() {
    assert_eq!(
        errors(json!({"minimum": "1", "not": {"enum": 1}}))
            .lines()
            .count(),
        2
    );
}

#[test]
fn other_documents_resolve_against_the_base_and_name_their_mistakes() {
    let (good, bad) = (json!({"type": "integer"}), json!({"type": 1}));
    let builder = Validator::builder()
        .base_uri("tools/main.json")
        .document("../my types.json", &good)
        .document("bad.json", &bad);
    assert!(
        builder
            .build(&json!({"$ref": "../my%20types.json"}))
            .unwrap()
            .check_value(&json!("x"))
            .is_err()
    );
    assert!(
        builder
            .build(&json!({"$ref": "bad.json"}))
            .unwrap_err()
            .to_string()
            .starts_with("tools/bad.json#/type: ")
    );
}

#[test]
fn a_schema_can_be_too_large() {
    let schema = json!({"anyOf": [{}, {}, {}]});
    assert!(
        Validator::builder()
            .max_subschemas(4)
            .build(&schema)
            .is_ok()
    );
    assert_eq!(
        Validator::builder()
            .max_subschemas(3)
            .build(&schema)
            .unwrap_err()
            .to_string(),
        "the schema has more than 3 subschemas"
    );
}
