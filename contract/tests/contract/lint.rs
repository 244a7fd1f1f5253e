//! Each rule finds its mistake, at its place, and nothing in a sound contract.

use std::collections::BTreeSet;

use mcpwright_contract::lint::{Host, Linter};
use mcpwright_contract::mend::{Flaw, Mend};
use mcpwright_contract::model::Contract;
use serde_json::{Value, json};

use crate::{closed, contract, tool, with};

fn input(schema: Value) -> Contract {
    tool(json!({"inputSchema": schema}))
}

fn argument(schema: Value) -> Contract {
    input(closed(json!({"a": schema})))
}

fn catalog(count: usize) -> Contract {
    let tools = (0..count).flat_map(|index| tool(json!({"name": format!("t{index}")})).tools);
    Contract {
        tools: tools.collect(),
        ..Contract::default()
    }
}

fn own_mistakes() -> Vec<(&'static str, Contract, &'static str)> {
    let twice = Contract {
        tools: [catalog(1).tools, catalog(1).tools].concat(),
        ..Contract::default()
    };
    let by_reference = with(
        closed(json!({"a": {"$ref": "#/$defs/n", "default": [0]}})),
        json!({"$defs": {"n": {"items": {"minimum": 1}}}}),
    );
    vec![
        ("bad-default", input(by_reference), "/a/default/0"),
        (
            "bad-header",
            argument(json!({"type": "number", "x-mcp-header": "A"})),
            "/a/x-mcp-header",
        ),
        ("bad-name", tool(json!({"name": "a b"})), "/tools/0/name"),
        (
            "bad-uri",
            contract(json!({"resourceTemplates": [{"uriTemplate": "a://{x", "description": "X"}]})),
            "/0/uriTemplate",
        ),
        (
            "contradictory-hints",
            tool(json!({"annotations": {"readOnlyHint": true, "destructiveHint": true}})),
            "/destructiveHint",
        ),
        ("duplicate-name", twice, "/tools/1/name"),
        (
            "empty-range",
            argument(json!({"minLength": 2, "maxLength": 1})),
            "/a/minLength",
        ),
        (
            "invalid-schema",
            argument(json!({"type": "int"})),
            "/a/type",
        ),
        (
            "secret-header",
            argument(json!({"type": "string", "x-mcp-header": "Api-Key"})),
            "/a/x-mcp-header",
        ),
        (
            "undeclared-required",
            input(with(closed(json!({})), json!({"required": ["a"]}))),
            "/required/0",
        ),
        (
            "ignored-keyword",
            argument(json!({"min_length": 1})),
            "/a/min_length",
        ),
        ("large-catalog", catalog(500), "/tools/100/name"),
        (
            "no-description",
            tool(json!({"description": " "})),
            "/tools/0/name",
        ),
        (
            "open-object",
            argument(json!({"properties": {}})),
            "/properties/a",
        ),
        (
            "shapeless-input",
            input(json!({"type": "object"})),
            "/tools/0/inputSchema",
        ),
    ]
}

fn hazards() -> Vec<(&'static str, &'static str, Contract, &'static str)> {
    let output = |schema| tool(json!({"outputSchema": schema}));
    vec![
        ("ref", "claude", argument(json!({"$ref": "#"})), "/a/$ref"),
        (
            "unused-defs",
            "gemini",
            input(with(closed(json!({})), json!({"$defs": {}}))),
            "/$defs",
        ),
        (
            "recursion",
            "gemini",
            argument(json!({"$ref": "#"})),
            "/a/$ref",
        ),
        (
            "nullable-type",
            "cursor",
            argument(json!({"type": ["string", "null"]})),
            "/a/type",
        ),
        (
            "root-union",
            "openai",
            input(with(closed(json!({})), json!({"anyOf": [{}]}))),
            "/inputSchema/anyOf",
        ),
        (
            "nested-one-of",
            "openai",
            argument(json!({"oneOf": [{}]})),
            "/a/oneOf",
        ),
        (
            "unknown-format",
            "opencode",
            argument(json!({"format": "uint32"})),
            "/a/format",
        ),
        ("true-schema", "claude", argument(json!(true)), "/a"),
        ("no-type", "kimi", argument(json!({})), "/a"),
        (
            "object-without-properties",
            "openai",
            argument(json!({"type": "object"})),
            "/a",
        ),
        (
            "array-without-items",
            "vscode",
            argument(json!({"type": "array"})),
            "/a",
        ),
        (
            "const",
            "gemini",
            argument(json!({"const": "x"})),
            "/a/const",
        ),
        (
            "non-string-enum",
            "gemini",
            argument(json!({"enum": ["x", 1]})),
            "/a/enum",
        ),
        (
            "exclusive-minimum",
            "gemini",
            argument(json!({"exclusiveMinimum": 0})),
            "/a/exclusiveMinimum",
        ),
        (
            "draft-07-output",
            "claude",
            output(json!({"$schema": "http://json-schema.org/draft-07/schema#"})),
            "/outputSchema/$schema",
        ),
        (
            "named-2020-12",
            "gemini",
            output(json!({"$schema": "https://json-schema.org/draft/2020-12/schema"})),
            "/$schema",
        ),
        (
            "additional-properties",
            "gemini",
            tool(json!({})),
            "/additionalProperties",
        ),
        (
            "unclosed-object",
            "openai",
            argument(json!({"type": "object"})),
            "/a",
        ),
        (
            "default",
            "claude",
            argument(json!({"default": 1})),
            "/a/default",
        ),
        (
            "look-around",
            "openai",
            argument(json!({"pattern": "^(?!a)"})),
            "/a/pattern",
        ),
        (
            "look-around",
            "openai",
            argument(json!({"patternProperties": {"^(?!a)": {}}})),
            "/^(?!a)",
        ),
        (
            "tool-name",
            "bedrock",
            tool(json!({"name": "t".repeat(65)})),
            "/name",
        ),
        (
            "tool-name",
            "cursor",
            Contract {
                server_info: json!({"name": "server"}).as_object().cloned(),
                ..tool(json!({"name": "t".repeat(55)}))
            },
            "/name",
        ),
        (
            "tool-name",
            "copilot-cli",
            tool(json!({"name": "a.b"})),
            "/name",
        ),
        (
            "property-name",
            "claude",
            input(closed(json!({"a[]": {}}))),
            "/a[]",
        ),
        (
            "non-object-output",
            "typescript-sdk",
            output(json!({"type": "array"})),
            "/outputSchema",
        ),
        (
            "description-length",
            "claude",
            tool(json!({"description": "d".repeat(2049)})),
            "/description",
        ),
        (
            "description-length",
            "bedrock",
            tool(json!({"description": ""})),
            "/description",
        ),
        ("tool-count", "cursor", catalog(41), "/tools/40/name"),
        ("tool-count", "vscode", catalog(129), "/tools/128/name"),
        ("tool-count", "gemini", catalog(513), "/tools/512/name"),
    ]
}

#[test]
fn each_own_mistake_is_found_once_and_can_be_allowed() {
    for (rule, contract, place) in own_mistakes() {
        let findings = Linter::new().lint(&contract);
        assert!(
            matches!(&findings[..], [only] if only.rule == rule && only.pointer.ends_with(place)),
            "{rule}: {findings:#?}"
        );
        assert_eq!(Linter::new().allow(rule).unwrap().lint(&contract), []);
    }
}

#[test]
fn each_hazard_is_found_only_for_its_host() {
    for (rule, host, contract, place) in hazards() {
        let found = |linter: Linter| {
            Vec::from_iter(
                linter
                    .lint(&contract)
                    .into_iter()
                    .filter(|finding| finding.rule == rule),
            )
        };
        let findings = found(Linter::new().host(Host::named(host).unwrap()));
        assert!(
            matches!(&findings[..], [only] if only.is_error && only.pointer.ends_with(place) && !only.sources.is_empty()),
            "{rule}: {findings:#?}"
        );
        assert_eq!(found(Linter::new()), []);
    }
}

#[test]
fn every_rule_is_tested() {
    let tested = own_mistakes()
        .into_iter()
        .map(|row| row.0)
        .chain(hazards().into_iter().map(|row| row.0))
        .chain(MENDS.map(|row| row.0));
    assert_eq!(
        BTreeSet::from_iter(tested),
        BTreeSet::from_iter(Linter::rule_names())
    );
}

#[test]
fn look_alikes_are_left_alone() {
    let every_host = Host::NAMES.into_iter().fold(Linter::new(), |linter, name| {
        linter.host(Host::named(name).unwrap())
    });
    let text = json!({"type": "string", "pattern": r"\(?=[(?!]", "examples": [{"$ref": "#", "minlength": 1}]});
    let keywords_as_names = input(closed(
        json!({"const": text, "default": text, "required": text}),
    ));
    assert_eq!(
        every_host
            .allow("additional-properties")
            .unwrap()
            .lint(&keywords_as_names),
        []
    );
    let either = with(
        closed(json!({"a": {}, "b": {}})),
        json!({"anyOf": [{"required": ["a"]}, {"required": ["b"]}]}),
    );
    assert_eq!(Linter::new().lint(&input(either)), []);
}

#[test]
fn a_required_name_may_be_declared_elsewhere_or_be_forbidden() {
    let inner = closed(json!({"b": {}}));
    let nested = |schema: Value| json!({"properties": {"a": schema}});
    for more in [
        json!({"not": {"required": ["retired"]}}),
        json!({"not": {"anyOf": [{"required": ["retired"]}]}}),
        json!({"if": nested(json!({"properties": {"b": {"const": 1}}})), "then": nested(json!({"required": ["b"]}))}),
        json!({"$defs": {"c": {"$anchor": "c", "properties": {"c": {}}, "additionalProperties": true}}, "$ref": "#c", "required": ["c"]}),
    ] {
        let schema = with(closed(json!({"a": inner})), more);
        assert_eq!(Linter::new().lint(&input(schema)), []);
    }
    let misspelt = with(
        closed(json!({"a": inner})),
        json!({"allOf": [nested(json!({"required": ["c"]}))]}),
    );
    assert_eq!(
        Linter::new().lint(&input(misspelt))[0].rule,
        "undeclared-required"
    );
}

#[test]
fn each_ignored_constraint_says_why() {
    let (old, new) = (
        "http://json-schema.org/draft-07/schema#",
        "https://json-schema.org/draft/2020-12/schema",
    );
    for (dialect, schema, reason) in [
        (old, json!({"prefixItems": [{}]}), "in draft-07"),
        (new, json!({"additionalItems": false}), "in 2020-12"),
        (old, json!({"$dynamicRef": "#"}), "in draft-07"),
        (
            old,
            json!({"$ref": "#", "not": {}}),
            "beside `$ref` in draft-07",
        ),
        (
            new,
            json!({"prefix_items": [{}]}),
            "did you mean `prefixItems`?",
        ),
    ] {
        let schema = with(closed(json!({"a": schema})), json!({"$schema": dialect}));
        let findings = Linter::new().lint(&input(schema));
        assert!(
            matches!(&findings[..], [only] if only.message.ends_with(reason)),
            "{reason}: {findings:#?}"
        );
    }
}

#[test]
fn a_large_catalog_gives_each_share_and_an_unknown_rule_is_an_error() {
    assert!(
        Linter::new().max_catalog_bytes(10).lint(&catalog(2))[0]
            .fix
            .ends_with("t0 50.0%, t1 50.0%")
    );
    assert!(
        Linter::new()
            .allow("open-objects")
            .unwrap_err()
            .ends_with("did you mean `open-object`?")
    );
}

const MENDS: [(&str, Flaw); 3] = [
    ("no-root-type", Flaw::RootType),
    ("old-dialect", Flaw::Dialect),
    ("malformed-keyword", Flaw::Keyword),
];

#[test]
fn each_mend_is_a_finding() {
    for (rule, flaw) in MENDS {
        let mend = Mend {
            flaw,
            pointer: "/tools/0/inputSchema".into(),
            message: "mended".into(),
        };
        let found = Linter::new().lint_mended(&input(closed(json!({}))), &[mend]);
        assert_eq!(
            (found[0].rule, found[0].is_error),
            (rule, flaw == Flaw::RootType)
        );
    }
}
