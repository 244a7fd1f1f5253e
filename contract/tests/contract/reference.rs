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
