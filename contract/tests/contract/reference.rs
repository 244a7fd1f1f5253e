//! The Markdown reference.

use mcpwright_contract::reference::markdown;
use serde_json::json;

use crate::{closed, contract, tool, with};

#[test]
fn every_kind_of_entry_has_its_table() {
    let node = closed(json!({"children": {"type": "array", "items": {"$ref": "#/$defs/node"}}}));
    let properties = json!({
        "query": {"type": "string", "minLength": 1, "description": "What to find."},
        "order": {"anyOf": [{"type": "string", "enum": ["new", "old"]}, {"type": "null"}], "default": "new"},
        "tree": {"$ref": "#/$defs/node"},
    });
    let page = markdown(&contract(json!({
        "serverInfo": {"name": "notes", "version": "1.0"},
        "tools": [{
            "name": "search",
            "description": "Finds notes.",
            "annotations": {"readOnlyHint": true},
            "inputSchema": with(closed(properties), json!({"required": ["query"], "$defs": {"node": node}})),
            "outputSchema": {"type": "array", "items": {"type": "integer"}},
        }],
        "resourceTemplates": [{"name": "note", "uriTemplate": "notes://{id}{?rev}", "mimeType": "text/plain"}],
        "prompts": [{"name": "review", "arguments": [{"name": "code", "required": true}]}],
    })));
    assert_eq!(page, include_str!("reference.md").replace("\r\n", "\n"));
}

#[test]
fn text_stays_text() {
    let text = "# a\n- <img src=x> [b](c) *d* snake_case\n1. \u{1b}[2J\n\n    ===";
    let schema = closed(json!({"a|`b": {"description": "x | y\nz", "pattern": "p|q"}}));
    let page = markdown(&tool(
        json!({"name": "t`\n", "description": text, "inputSchema": schema}),
    ));
    let expected = [
        r"### `` t`\n ``",
        "",
        r"\# a\",
        r"\- \<img src=x\> \[b\](c) \*d\* snake_case\",
        r"1\. \\u{1b}\[2J",
        "",
        r"\===",
    ];
    assert!(page.contains(&expected.join("\n")), "{page}");
    assert!(
        page.contains(r"| `` a\|`b `` | any | no | matches `p\|q` | x &#124; y<br>z |"),
        "{page}"
    );
}

#[test]
fn alternatives_stand_alone_and_conjuncts_meet() {
    for (schema, types, constraints) in [
        (
            json!({"anyOf": [{"enum": ["auto"]}, {"type": "integer"}]}),
            "string or integer",
            r#"(string: one of `"auto"`) or any integer"#,
        ),
        (
            json!({"type": "number", "anyOf": [{"maximum": 0}, {"minimum": 10}]}),
            "number",
            "(at most 0) or (at least 10)",
        ),
        (
            json!({"allOf": [{"enum": [1, 2]}, {"enum": [2, 3]}]}),
            "integer",
            "one of `2`",
        ),
        (
            json!({"anyOf": [{"enum": ["a"]}, {"type": "string"}]}),
            "string",
            r#"(one of `"a"`) or any string"#,
        ),
        (
            json!({"oneOf": [{"const": 1}, {"const": true}]}),
            "integer or boolean",
            "one of `1`, `true`",
        ),
        (
            json!({"allOf": [{"const": 1}, {"const": 2}]}),
            "not allowed",
            "",
        ),
        (json!({"$ref": "#/properties/a"}), "any", "see the schema"),
    ] {
        let page = markdown(&tool(json!({"inputSchema": closed(json!({"a": schema}))})));
        assert!(
            page.contains(&format!("| `a` | {types} | no | {constraints} |")),
            "{page}"
        );
    }
}

#[test]
fn what_every_alternative_requires_is_required() {
    let variant = |own: &str| {
        with(
            closed(json!({"kind": {}, own: {}})),
            json!({"required": ["kind", own]}),
        )
    };
    let properties = json!({
        "shape": {"oneOf": [variant("side"), variant("radius")]},
        "maybe": {"anyOf": [{"$ref": "#/$defs/square"}, {"type": "null"}]},
        "twice": variant("side"),
    });
    let more = json!({
        "$defs": {"square": variant("side")},
        "allOf": [{"properties": {"twice": {"minProperties": 1}}}],
    });
    let page = markdown(&tool(
        json!({"inputSchema": with(closed(properties), more)}),
    ));
    for (path, required) in [
        ("shape/kind", "yes"),
        ("shape/side", "sometimes"),
        ("maybe/side", "yes"),
        ("twice/side", "yes"),
    ] {
        assert!(
            page.contains(&format!("| `{path}` | any | {required} |")),
            "{path}: {page}"
        );
    }
}

#[test]
fn a_code_span_stays_one_unless_its_ends_are_in_doubt() {
    for (description, cell) in [
        (
            "Kind.\n- `food`, `a|<b>`: *x*",
            r"Kind.<br>- `food`, `a\|<b>`: \*x\*",
        ),
        ("`a` and `<b>", r"\`a\` and \`\<b\>"),
        ("``<b>``", r"\`\`\<b\>\`\`"),
        ("www.example.com/`<b>`", r"www.example.com/\`\<b\>\`"),
    ] {
        let schema = closed(json!({"a": {"description": description}}));
        let page = markdown(&tool(json!({"inputSchema": schema})));
        assert!(page.contains(&format!("| {cell} |")), "{page}");
    }
}
