//! Bad input gets a place and a cause.

use mcpwright_codegen::load::Input;
use mcpwright_codegen::{Error, Generator};
use mcpwright_contract::schema::sample::Sampler;

fn error(name: &str, text: impl Into<Vec<u8>>) -> Error {
    Generator::new()
        .contract(Input::bytes(name, text))
        .render()
        .map(drop)
        .unwrap_err()
}

/// Each finding's line, with a part of its message.
#[track_caller]
fn assert_findings(error: &Error, expected: &[(usize, &str)]) {
    assert_eq!(error.diagnostics().len(), expected.len(), "{error}");
    for (found, (line, message)) in error.diagnostics().iter().zip(expected) {
        assert!(
            found.place.as_ref().unwrap().line() == *line && found.message.contains(message),
            "{found}"
        );
    }
}

#[test]
fn a_syntax_error_is_shown_in_place() {
    insta::assert_snapshot!(error("tools.json", "{\r\n  \"tools\": [1 2]\r\n}"), @r#"
    error: invalid JSON: Expected comma
     --> tools.json:2:14
      |
    2 |   "tools": [1 2]
      |              ^
    "#);
    assert_findings(
        &error("a.yaml", "tools:\n  - name: [a\n"),
        &[(2, "invalid YAML")],
    );
    assert_findings(
        &error("a.json", "{\"a\": 1,\n\"a\": 2}"),
        &[(2, "appears twice")],
    );
    assert_findings(
        &error("a.json", b"\n\"caf\xe9\"".as_slice()),
        &[(2, "not UTF-8")],
    );
    assert_findings(&error("a.json", " // nothing\n"), &[(1, "empty")]);
    assert_findings(
        &error("a.json", "[".repeat(200) + &"]".repeat(200)),
        &[(1, "nested")],
    );
    assert_findings(
        &error("a.json", r#"{"tool": []}"#),
        &[(1, "not a contract")],
    );
}

#[test]
fn every_mistake_is_found_in_one_run() {
    let contract = "\
tools:
- { name: a, inputSchema: { type: object, minLength: -1 } }
- { name: b, inputSchema: { type: object, not: { $ref: '#/$defs/Gone' } } }
- { name: c, inputSchema: { type: object, not: { $ref: 'https://example.com/c.json' } } }
- { name: d, inputSchema: { type: object, not: { $ref: gone.json } } }
- { name: e, inputSchema: { type: object, allOf: [{ $ref: '#' }] } }
- { name: f, inputSchema: { type: object, $schema: 'https://example.com/dialect' } }
- { name: g, inputSchema: { type: string } }
- { name: h }
- { name: i, inputSchema: { type: object }, annotations: { readOnlyHint: 1 } }
- { name: j, inputSchema: { $ref: '#/tools/9/inputSchema' } }
- { name: a, inputSchema: { type: object } }
";
    let expected = [
        (2, "-1"),
        (3, "refers to nothing"),
        (4, "never fetched"),
        (5, "no file"),
        (6, "itself"),
        (7, "dialect"),
        (8, "arguments are an object"),
        (9, "inputSchema"),
        (10, "readOnlyHint"),
        (11, "never reaches"),
        (12, "defined twice"),
    ];
    assert_findings(&error("c.yaml", contract), &expected);
}

#[test]
fn what_the_runtime_would_refuse_is_found_at_build_time() {
    let contract = "\
tools: [{ name: a, inputSchema: { type: object, properties: { p: { type: string, x-mcp-header: a b } } } }]
resources: [{ name: r, uri: readme }]
resourceTemplates: [{ name: t, uriTemplate: 'a://{open' }]
";
    assert_findings(
        &error("c.yaml", contract),
        &[(1, "header"), (2, "scheme"), (3, "closed")],
    );
}

#[test]
fn a_contract_cannot_steer_the_terminal_or_flood_it() {
    let tool = format!(
        r#"{{"name": "\u001b[2J", "description": "{}", "inputSchema": {{"type": "object"}}}}"#,
        "é".repeat(50_000)
    );
    let shown = error("a.json", format!("[{tool}, {tool}]")).to_string();
    assert!(
        shown.contains("defined twice") && !shown.contains('\u{1b}') && shown.len() < 1000,
        "{shown}"
    );
}

#[test]
fn a_snippet_cannot_steer_the_terminal() {
    let shown = error("a\u{9b}.json", "[\"\u{9b}2J\", ?, \"\u{9b}\"]").to_string();
    assert!(shown.contains("2J") && !shown.contains('\u{9b}'), "{shown}");
}

#[test]
fn a_place_far_into_a_line_keeps_its_column() {
    let text = format!("[\"{}\", ?]", "é".repeat(5000));
    let shown = error("a.json", text).to_string();
    assert!(
        shown.contains("a.json:1:5006") && shown.contains("é\", ?]"),
        "{shown}"
    );
}

#[test]
fn a_mutated_contract_gives_code_or_a_diagnostic() {
    let contract = serde_json::json!({
        "$defs": { "A": { "type": "object", "properties": { "next": { "$ref": "#/$defs/A" }, "n": { "type": "integer", "default": 1 } } } },
        "tools": [{ "name": "t", "outputSchema": { "$ref": "#/$defs/A" }, "inputSchema": { "type": "object", "required": ["u"], "properties": {
            "u": { "anyOf": [{ "$ref": "#/$defs/A" }, { "type": "array", "prefixItems": [{ "enum": ["a"] }] }, { "const": "b" }] },
        } } }],
        "prompts": [{ "name": "p", "arguments": [{ "name": "a", "required": true }] }],
        "resources": [{ "name": "r", "uri": "a://b" }],
        "resourceTemplates": [{ "name": "t", "uriTemplate": "a://{b}" }],
    });
    let mut generated = 0;
    for seed in 0..200 {
        let mutated = Sampler::new(seed).mutate(&contract).to_string();
        match Generator::new()
            .contract(Input::bytes("c.json", mutated.clone()))
            .render()
        {
            Ok(_) => generated += 1,
            Err(error) => assert!(
                error
                    .diagnostics()
                    .iter()
                    .all(|found| found.place.is_some()),
                "{mutated}: {error}"
            ),
        }
    }
    assert!(generated > 0);
}
