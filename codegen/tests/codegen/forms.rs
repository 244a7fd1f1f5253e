//! Every way to write a contract gives the same contract.

use mcpwright_codegen::load;
use serde_json::{Value, json};

use crate::{folder, loaded};

fn tool(name: &str) -> Value {
    json!({ "name": name, "inputSchema": { "type": "object", "properties": { "é": { "enum": ["no", "007"] } } } })
}

#[test]
fn every_form_reads_alike() {
    let (a, b) = (tool("a"), tool("b"));
    let clean = json!({ "tools": [a, b] });
    let page = |tool: &Value| json!({ "jsonrpc": "2.0", "id": 1, "result": { "tools": [tool], "nextCursor": "x" } });
    let yaml = "name: N\ninputSchema:\n  type: object\n  properties:\n    é: { enum: [no, 007] }\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let forms: [(&str, Vec<u8>); 9] = [
        ("array.json", json!([a, b]).to_string().into()),
        ("reply.json", json!({ "result": clean }).to_string().into()),
        ("pages.json", json!([page(&a), page(&b)]).to_string().into()),
        (
            "log.jsonl",
            format!(
                "{}\n{}\n{}\n",
                json!({ "jsonrpc": "2.0", "method": "ping" }),
                page(&a),
                page(&b)
            )
            .into(),
        ),
        (
            "edited.jsonc",
            format!("// Tools\n{{ \"tools\": [{a}, /* second */ {b},], }}").into(),
        ),
        (
            "windows.json",
            format!("\u{feff}{clean:#}").replace('\n', "\r\n").into(),
        ),
        ("powershell.json", utf16),
        (
            "documents.yaml",
            format!("{}---\n{}", yaml.replace('N', "a"), yaml.replace('N', "b")).into(),
        ),
        ("stdin", format!("# Tools\ntools:\n- {a}\n- {b}").into()),
    ];
    for (name, bytes) in forms {
        let loaded = loaded(name, bytes);
        assert_eq!(loaded.value.to_value(), clean, "{name}");
        assert!(loaded.warnings.is_empty(), "{name}: {:?}", loaded.warnings);
    }
}

#[test]
fn a_python_dump_is_tidied_and_unknown_members_stay() {
    let dump = json!({ "meta": null, "next_cursor": null, "prompts": null, "tools": [{
        "name": "a", "title": null, "output_schema": null, "meta": { "k": null }, "x-team": null,
        "input_schema": { "type": "object", "required": null, "properties": { "p": { "description": null, "default": null } } },
        "annotations": { "read_only_hint": true, "title": null },
    }] });
    let tidied = json!({ "tools": [{
        "name": "a", "_meta": { "k": null }, "x-team": null,
        "inputSchema": { "type": "object", "properties": { "p": { "default": null } } },
        "annotations": { "readOnlyHint": true },
    }] });
    assert_eq!(
        loaded("dump.json", dump.to_string())
            .value
            .to_value()
            .to_string(),
        tidied.to_string()
    );
}

#[test]
fn a_bare_schema_is_a_tool_named_by_its_title_or_file() {
    let name = |text| loaded("send-mail.schema.json", text).value.tools[0]["name"].clone();
    assert_eq!(name(r#"{"type": "object"}"#), "send-mail");
    assert_eq!(name(r#"{"type": "object", "title": ""}"#), "send-mail");
    assert_eq!(
        name(r#"{"type": "object", "title": "Post a letter"}"#),
        "post_a_letter"
    );
}

#[test]
fn in_a_folder_a_schema_that_serves_others_is_no_tool() {
    let folder = folder(&[
        (
            "b.json",
            r#"{"type": "object", "properties": {"to": {"$ref": "address.json"}}}"#,
        ),
        ("a.yaml", "{ name: a, inputSchema: { type: object } }"),
        ("address.json", r#"{"type": "object"}"#),
        ("common.json", r#"{"$defs": {"Id": {"type": "string"}}}"#),
        ("notes.txt", "not JSON"),
    ]);
    let loaded = load::contract(&[folder.path().into()]).unwrap();
    assert_eq!(
        loaded
            .value
            .tools
            .iter()
            .map(|tool| &tool["name"])
            .collect::<Vec<_>>(),
        ["a", "b"]
    );
}

#[test]
fn harmless_habits_are_mended_with_a_warning() {
    let written = json!({ "name": "a", "inputSchema": { "required": ["n", "n"], "properties": {
        "n": { "minimum": 0, "exclusiveMinimum": true, "maximum": 9, "exclusiveMaximum": false },
        "pair": { "items": [{}], "additionalItems": false },
        "php": { "properties": [], "required": true },
    } } });
    let served = json!({ "type": "object", "required": ["n", "php"], "properties": {
        "n": { "exclusiveMinimum": 0, "maximum": 9 },
        "pair": { "prefixItems": [{}], "items": false },
        "php": { "properties": {} },
    } });
    let loaded = loaded("a.json", written.to_string());
    assert_eq!(loaded.value.tools[0]["inputSchema"], served);
    assert_eq!(loaded.warnings.len(), 7);
}

#[test]
fn a_member_that_only_resembles_a_known_one_is_served_unchanged() {
    let tool = json!({ "name": "a", "inputSchema": { "type": "object" }, "_title": 1, "$description": null, "xmeta": 2 });
    assert_eq!(
        loaded("a.json", tool.to_string()).value.to_value()["tools"][0],
        tool
    );
}
