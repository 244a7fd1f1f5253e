//! The generator's settings and its promises.

use std::fs;

use mcpwright_codegen::load::Input;
use mcpwright_codegen::{Ask, Generator};
use serde_json::{Value, json};

use crate::folder;

fn generator(contract: &Value) -> Generator {
    Generator::new().contract(Input::bytes("c.json", contract.to_string()))
}

fn tool(name: &str, properties: Value) -> Value {
    json!({ "name": name, "inputSchema": { "type": "object", "properties": properties } })
}

fn type_names(contract: &Value) -> Vec<String> {
    let code = generator(contract).render().unwrap().code;
    let declarations = code.lines().filter_map(|line| {
        line.strip_prefix("    pub struct ")
            .or(line.strip_prefix("    pub enum "))
    });
    declarations
        .map(|rest| rest.split(' ').next().unwrap().to_owned())
        .collect()
}

#[test]
fn another_tool_renames_nothing() {
    let filter = |field: &str| json!({ "filter": { "title": "Filter", "type": "object", "properties": { field: { "enum": ["x"] } } } });
    let alone = type_names(&json!([tool("search", filter("kind"))]));
    assert_eq!(alone, ["SearchInput", "SearchFilter", "SearchFilterKind"]);
    assert!(
        type_names(&json!([
            tool("list", filter("state")),
            tool("search", filter("kind"))
        ]))
        .ends_with(&alone)
    );
}

#[test]
fn definitions_of_one_name_get_the_same_names_in_any_order() {
    let using = |name| tool(name, json!({ "book": { "$ref": "#/$defs/Book" } }));
    let definitions = |field: &str| json!({ "Book": { "type": "object", "properties": { field: { "enum": ["x"] } } } });
    let defining = |name, field| {
        let mut tool = using(name);
        tool["inputSchema"]["$defs"] = definitions(field);
        tool
    };
    let mut tools = [
        defining("buy", "price"),
        using("lend"),
        defining("sell", "price"),
        defining("write", "draft"),
    ];
    for _ in 0..tools.len() {
        tools.rotate_left(1);
        let mut names = type_names(&json!({ "$defs": definitions("title"), "tools": tools }));
        names.retain(|name| !name.ends_with("Input"));
        names.sort();
        assert_eq!(
            names.join(" "),
            "Book BookTitle BuyBook BuyBookPrice WriteBook WriteBookDraft"
        );
    }
}

#[test]
fn an_id_that_is_not_ascii_is_followed_to_its_type() {
    let properties = json!({
        "size": { "$id": "größe", "enum": ["s", "m"] },
        "other": { "$ref": "größe" },
    });
    let code = generator(&tool("a", properties)).render().unwrap().code;
    assert!(code.contains("pub other: Option<ASize>"), "{code}");
}

#[test]
fn a_subschema_that_others_refer_to_is_named_after_its_place() {
    let properties = json!({
        "sort": { "type": "object", "properties": { "order": { "enum": ["up", "down"] } } },
        "then": { "$ref": "#/properties/sort/properties/order" },
    });
    assert_eq!(
        type_names(&tool("list", properties)),
        ["ListInput", "ListSort", "ListSortOrder"]
    );
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    let names = ["A", "B", "C", "D", "E"];
    let definitions: Value = names
        .map(|name| (name, json!({ "enum": [name] })))
        .into_iter()
        .collect();
    let properties: Value = names
        .map(|name| (name, json!({ "$ref": format!("#/$defs/{name}") })))
        .into_iter()
        .collect();
    let contract = json!({ "$defs": definitions, "tools": [tool("a", properties.clone()), tool("b", properties)] });
    let render = || generator(&contract).render().unwrap().code;
    assert!(render() == render());
}

#[test]
fn a_bad_default_and_a_fallback_are_warnings() {
    let properties = json!({ "n": { "type": "string", "default": 1 },
"a": { "type": "string", "default": null },
"b": { "type": "string", "default": null },
 "row": { "type": "array", "prefixItems": [{ "type": "string" }] } });
    let module = generator(&tool("a", properties)).render().unwrap();
    assert_eq!((module.warnings.len(), module.fallbacks), (3, 1));
    assert!(module.warnings[2].message.contains("1 more"));
}

#[test]
fn references_that_multiply_or_chain_end_quickly() {
    let link = |index: usize| json!({ "$ref": format!("#/$defs/D{index}") });
    let shapes: [fn(Value) -> Value; 4] = [
        |next| json!({ "anyOf": [next, next, { "type": "object", "properties": { "a": next } }] }),
        |next| json!({ "type": "object", "properties": { "a": next }, "oneOf": [next, { "allOf": [next], "properties": { "b": next } }] }),
        |next| json!({ "type": "array", "items": next }),
        |next| json!({ "allOf": [next, next] }),
    ];
    for shape in shapes {
        let mut contract = tool("a", json!({ "start": link(0) }));
        let definitions = (0..40).map(|index| (format!("D{index}"), shape(link(index + 1))));
        contract["inputSchema"]["$defs"] = definitions
            .chain([("D40".to_owned(), json!({ "type": "object" }))])
            .collect();
        generator(&contract).render().unwrap();
    }
}

#[test]
fn a_setting_that_cannot_apply_is_an_error() {
    let plain = generator(&tool("a", json!({})));
    let refusals = [
        (
            plain.clone().replace_type("Gone", "crate::Mine"),
            "no type or format `Gone`",
        ),
        (plain.clone().derive("not a path"), "not a Rust path"),
        (
            plain
                .clone()
                .ask(Ask::new("b", "ok", "mcpwright::Confirmed")),
            "nothing named `b`",
        ),
        (
            plain
                .clone()
                .ask(Ask::new("a", "ok", "mcpwright::Confirmed").after("later")),
            "not asked before",
        ),
        (Generator::new(), "no contract"),
    ];
    for (generator, message) in refusals {
        let error = generator.render().map(drop).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn only_a_generated_file_is_overwritten() {
    let folder = folder(&[("mine.rs", "fn main() {}")]);
    let (mine, theirs) = (
        folder.path().join("mine.rs"),
        folder.path().join("new/contract.rs"),
    );
    let [first, second] =
        ["a", "b"].map(|name| generator(&tool(name, json!({}))).render().unwrap());
    assert!(first.write(&mine).is_err());
    assert_eq!(fs::read_to_string(&mine).unwrap(), "fn main() {}");
    first.write(&theirs).unwrap();
    second.write(&theirs).unwrap();
    assert!(second.is_written_to(&theirs) && !first.is_written_to(&theirs));
}
