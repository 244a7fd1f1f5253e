//! The classes of change.

use mcpwright_contract::diff::Place;
use mcpwright_contract::model::Contract;
use serde_json::{Value, json};

use crate::{closed, contract, tool, with};

/// The report, less its summary.
fn report(old: &Contract, new: &Contract) -> String {
    let lines: Vec<_> = mcpwright_contract::diff(old, new)
        .changes()
        .iter()
        .map(ToString::to_string)
        .collect();
    lines
        .join("\n")
        .replace(r#"tool "t", "#, "")
        .replace("\n  example:", ";")
}

fn schemas(key: &str, old: Value, new: Value) -> String {
    report(&tool(json!({key: old})), &tool(json!({key: new})))
}

fn argument(old: Value, new: Value) -> String {
    schemas(
        "inputSchema",
        closed(json!({"a": old})),
        closed(json!({"a": new})),
    )
}

#[test]
fn narrowing_breaks_an_input_and_widening_breaks_an_output() {
    let string = |more| with(json!({"type": "string"}), more);
    let list = |more| with(json!({"type": "array", "items": {"const": 1}}), more);
    let rows = [
        (
            json!({"type": ["string", "null"]}),
            string(json!({})),
            "no longer allows null; {\"a\":null}",
        ),
        (
            json!({"type": "number", "minimum": 0}),
            json!({"type": "number", "exclusiveMinimum": 0}),
            "the minimum changed from 0 to 0 (exclusive); {\"a\":0}",
        ),
        (
            json!({"enum": ["x", "y"]}),
            json!({"const": "x"}),
            "no longer allows \"y\"; {\"a\":\"y\"}",
        ),
        (
            string(json!({})),
            string(json!({"minLength": 1})),
            "`minLength` changed from none to 1; {\"a\":\"\"}",
        ),
        (
            string(json!({"pattern": "^[ab]$"})),
            string(json!({"pattern": "^a$"})),
            "the pattern changed from \"^[ab]$\" to \"^a$\"; {\"a\":\"b\"}",
        ),
        (
            list(json!({})),
            list(json!({"maxItems": 2})),
            "`maxItems` changed from none to 2; {\"a\":[1,1,1]}",
        ),
        (
            list(json!({})),
            list(json!({"uniqueItems": true})),
            "no longer allows equal items; {\"a\":[1,1]}",
        ),
    ];
    for (wide, narrow, expected) in rows {
        assert_eq!(
            argument(wide.clone(), narrow.clone()),
            format!("breaking: input /a: {expected}")
        );
        assert!(argument(narrow.clone(), wide.clone()).starts_with("safe: input /a: "));
        let [wide, narrow] = [wide, narrow].map(|schema| closed(json!({"a": schema})));
        assert!(
            schemas("outputSchema", narrow.clone(), wide.clone())
                .starts_with("breaking: output /a: ")
        );
        assert!(schemas("outputSchema", wide, narrow).starts_with("safe: output /a: "));
    }
}

#[test]
fn properties_come_and_go() {
    let (none, one) = (closed(json!({})), closed(json!({"a": {"const": 1}})));
    let required = with(one.clone(), json!({"required": ["a"]}));
    assert_eq!(
        schemas("inputSchema", none.clone(), one.clone()),
        "safe: input /a: added"
    );
    assert_eq!(
        schemas("inputSchema", one.clone(), none.clone()),
        r#"breaking: input /a: removed; {"a":1}"#
    );
    assert_eq!(
        schemas("inputSchema", one.clone(), required.clone()),
        "breaking: input /a: is now required; {}"
    );
    assert_eq!(
        schemas("outputSchema", required, one.clone()),
        "breaking: output /a: is no longer required; {}"
    );
    let [open_none, open_one] =
        [&none, &one].map(|schema| with(schema.clone(), json!({"additionalProperties": true})));
    assert!(
        schemas("inputSchema", open_none.clone(), open_one.clone())
            .starts_with("possibly-breaking: input /a: added to an open object")
    );
    assert!(
        schemas("inputSchema", open_one.clone(), open_none.clone())
            .starts_with("possibly-breaking: input /a: removed from an open object")
    );
    assert!(
        schemas("outputSchema", open_none.clone(), open_one).starts_with("safe: output /a: added")
    );
    assert!(
        schemas("inputSchema", open_none, none)
            .starts_with("breaking: input /*: others are no longer allowed")
    );
}

#[test]
fn an_open_input_that_drops_an_untyped_property_is_possibly_breaking() {
    let open = |properties| json!({"type": "object", "properties": properties});
    let (one, none) = (open(json!({"a": {"description": "Any."}})), open(json!({})));
    assert_eq!(
        schemas("inputSchema", one.clone(), none.clone()),
        "possibly-breaking: input /a: is no longer declared, so it may be ignored"
    );
    assert_eq!(schemas("outputSchema", one, none), "");
    let [forbidden, unknown] = [json!({"a": false}), json!({})].map(closed);
    assert_eq!(schemas("inputSchema", forbidden, unknown), "");
}

#[test]
fn another_way_to_say_the_same_is_no_change() {
    assert_eq!(
        argument(
            json!({"type": ["string", "null"]}),
            json!({"anyOf": [{"type": "null"}, {"type": "string"}]})
        ),
        ""
    );
    assert_eq!(
        argument(
            json!({"type": "integer", "exclusiveMinimum": 0}),
            json!({"type": "integer", "minimum": 1})
        ),
        ""
    );
    assert_eq!(
        argument(
            json!({"pattern": "^[0-9]+$"}),
            json!({"pattern": r"^\d\d*$"})
        ),
        ""
    );
    assert_eq!(
        argument(
            closed(json!({"b": {}})),
            json!({"type": "object", "allOf": [{"properties": {"b": {}}}], "unevaluatedProperties": false})
        ),
        ""
    );
    let node = |next| {
        closed(json!({"next": {"$ref": next}, "n": {"type": "integer", "description": "A count."}}))
    };
    let by_name = json!({"$ref": "#/$defs/node", "$defs": {"node": node("#/$defs/node")}});
    assert_eq!(schemas("inputSchema", node("#"), by_name), "");
}

#[test]
fn unions_are_compared_branch_by_branch() {
    let variant = |kind, limit| {
        with(
            closed(json!({"kind": {"const": kind}, "n": {"type": "integer", "maximum": limit}})),
            json!({"required": ["kind"]}),
        )
    };
    let old = json!({"oneOf": [variant("x", 5), variant("y", 5)]});
    assert_eq!(
        argument(
            old.clone(),
            json!({"oneOf": [variant("y", 4), variant("x", 5)]})
        ),
        r#"breaking: input /a/n: the maximum changed from 5 to 4; {"a":{"kind":"y","n":5}}"#
    );
    let more = json!({"oneOf": [variant("z", 5), variant("x", 5), variant("y", 5)]});
    assert_eq!(
        argument(old, more),
        r#"safe: input /a: now allows the alternative whose "kind" is "z""#
    );
    // A wider branch of `oneOf` may come to overlap another.
    let ranges = |limit| json!({"type": "integer", "oneOf": [{"maximum": limit}, {"minimum": 3}]});
    assert!(
        argument(ranges(2), ranges(5))
            .contains("breaking: input /a: what `oneOf` allows may have changed")
    );
}

#[test]
fn what_cannot_be_decided_is_possibly_breaking() {
    let text = |pattern| json!({"type": "string", "pattern": pattern});
    assert!(argument(text("^(?!b)a$"), text("^(?!c)a$")).starts_with("possibly-breaking: "));
    assert!(
        argument(json!({}), json!({"type": 7}))
            .starts_with("possibly-breaking: input: cannot be compared")
    );
}

#[test]
fn words_defaults_and_headers_have_their_classes() {
    assert_eq!(
        argument(json!({"description": "A"}), json!({"description": "B"})),
        r#"description: input /a: `description` changed from "A" to "B""#
    );
    assert_eq!(
        argument(json!({"default": 1}), json!({"default": 2})),
        "possibly-breaking: input /a: `default` changed from 1 to 2"
    );
    assert_eq!(
        argument(json!({}), json!({"x-mcp-header": "A"})),
        r#"breaking: input /a: `x-mcp-header` is added: "A""#
    );
    let header = |name| json!({"x-mcp-header": name});
    assert!(argument(header("Id"), header("ID")).starts_with("safe: "));
}

#[test]
fn members_of_a_tool_have_their_classes() {
    let support = |level| json!({"execution": {"taskSupport": level}});
    let rows = [
        (
            json!({"description": "Other."}),
            "description",
            "description",
        ),
        (
            json!({"annotations": {"readOnlyHint": true}}),
            "safe",
            "breaking",
        ),
        (
            json!({"annotations": {"destructiveHint": false}}),
            "safe",
            "breaking",
        ),
        (json!({"annotations": {"readOnlyHint": false}}), "", ""),
        (json!({"outputSchema": {}}), "safe", "breaking"),
        (support("optional"), "safe", "breaking"),
        (support("required"), "breaking", "breaking"),
        (support("forbidden"), "", ""),
        (
            json!({"_meta": {"a": 1}}),
            "possibly-breaking",
            "possibly-breaking",
        ),
    ];
    let class = |old, new| report(old, new).split(':').next().unwrap().to_owned();
    let plain = tool(json!({}));
    let changed =
        rows.map(|(members, on_adding, on_removing)| (tool(members), [on_adding, on_removing]));
    for (changed, expected) in &changed {
        assert_eq!(
            [class(&plain, changed), class(changed, &plain)],
            *expected,
            "{changed:?}"
        );
    }
}

#[test]
fn prompts_resources_and_templates_are_compared() {
    let old = contract(json!({
        "resources": [{"uri": "a://1", "mimeType": "text/plain"}],
        "resourceTemplates": [{"uriTemplate": "a://{id}"}],
        "prompts": [{"name": "p", "arguments": [{"name": "x"}, {"name": "y", "required": true}]}],
    }));
    let new = contract(json!({
        "resources": [{"uri": "a://2"}, {"uri": "a://1", "mimeType": "text/html"}],
        "prompts": [{"name": "p", "arguments": [{"name": "y"}, {"name": "z", "required": true}]}],
    }));
    let expected = [
        r#"breaking: resource "a://1": `mimeType` changed from "text/plain" to "text/html""#,
        r#"breaking: resource template "a://{id}": removed"#,
        r#"breaking: prompt "p", argument "x": removed"#,
        r#"breaking: prompt "p", argument "z": added, and required"#,
        r#"safe: resource "a://2": added"#,
        r#"safe: prompt "p", argument "y": is no longer required"#,
    ];
    assert_eq!(report(&old, &new), expected.join("\n"));
    let found = mcpwright_contract::diff(&old, &new);
    assert_eq!(found.summary(), "4 breaking, 2 safe");
    assert_eq!(
        found.changes()[0].place,
        Place::New("/resources/1/mimeType".to_owned())
    );
    assert_eq!(
        found.changes()[2].place,
        Place::Old("/prompts/0/arguments/0".to_owned())
    );
}

#[test]
fn a_property_behind_an_anchor_is_not_taken_for_dropped() {
    let plain = json!({"properties": {"a": {}}});
    let anchored =
        json!({"$ref": "#it", "$defs": {"it": with(plain.clone(), json!({"$anchor": "it"}))}});
    assert_eq!(schemas("inputSchema", plain, anchored), "");
}
