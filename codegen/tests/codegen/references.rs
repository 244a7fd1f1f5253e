//! Bundling.

use mcpwright_codegen::load;
use mcpwright_contract::schema::Validator;
use serde_json::json;

use crate::{folder, loaded};

#[test]
fn only_the_shared_definitions_that_a_schema_uses_are_copied() {
    let written = json!({
        "$defs": { "A": { "items": { "$ref": "#/$defs/B" } }, "B": { "type": "null" }, "C": true },
        "tools": [{ "name": "t", "inputSchema": { "type": "object", "properties": { "a": { "$ref": "#/$defs/A" } } } }],
    });
    let loaded = loaded("c.json", written.to_string());
    assert_eq!(
        loaded.value.tools[0]["inputSchema"]["$defs"],
        json!({ "A": written["$defs"]["A"], "B": written["$defs"]["B"] })
    );
}

#[test]
fn files_that_refer_to_each_other_keep_their_meanings_apart() {
    let folder = folder(&[
        (
            "contract.yaml",
            "tools: [{ name: t, inputSchema: { $ref: 'schemas/in put.json' } }]",
        ),
        (
            "schemas/in put.json",
            r##"{"type": "object", "$defs": {"Id": {"type": "integer"}},
                "properties": {"id": {"$ref": "#/$defs/Id"}, "user": {"$ref": "../user.yaml"}}}"##,
        ),
        (
            "user.yaml",
            "$id: https://example.com/user.yaml\n$defs: { Id: { $anchor: id, type: string } }\n\
             properties: { id: { $ref: '#id' }, friend: { $ref: '#' }, call: { $ref: 'schemas/in%20put.json' } }",
        ),
    ]);
    let loaded = load::contract(&[folder.path().join("contract.yaml").into()]).unwrap();
    let validator = Validator::new(&loaded.value.tools[0]["inputSchema"]).unwrap();
    assert_eq!(
        validator.check_value(
            &json!({ "id": 1, "user": { "friend": { "id": "a" }, "call": { "id": 2 } } })
        ),
        Ok(())
    );
    assert!(
        validator
            .check_value(&json!({ "user": { "friend": { "id": 1 } } }))
            .is_err()
    );
    assert!(
        validator
            .check_value(&json!({ "user": { "call": { "id": "a" } } }))
            .is_err()
    );
    assert_eq!(loaded.paths.len(), 3);
    let place = loaded
        .place("/tools/0/inputSchema/$defs/user/properties/friend")
        .unwrap();
    assert!(
        place.file().ends_with("user.yaml") && place.line() == 3,
        "{place}"
    );
}

#[test]
fn a_reference_in_data_is_data() {
    let schema = json!({ "type": "object", "properties": { "$ref": { "default": { "$ref": "nowhere.json" } } } });
    assert_eq!(
        loaded("t.json", schema.to_string()).value.tools[0]["inputSchema"],
        schema
    );
}
