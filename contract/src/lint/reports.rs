//! What hosts are reported to refuse. The reports are public; none was tried against its host, and
//! some may be fixed by now.

use serde_json::Value;

use super::constructs::*;
use crate::constraint::STANDARD_FORMATS;

pub(super) struct Hazard {
    pub(super) name: &'static str,
    pub(super) construct: &'static str,
    pub(super) fix: &'static str,
    pub(super) test: Test,
    pub(super) reports: &'static [Report],
}

pub(super) struct Report {
    pub(super) host: &'static str,
    pub(super) effect: &'static str,
    pub(super) source: &'static str,
}

/// Gives the offending keyword of a subschema, which is empty if the whole of it offends.
type SchemaTest = fn(&Spot<'_>) -> Option<&'static str>;

pub(super) enum Test {
    Input(SchemaTest),
    Output(SchemaTest),
    Both(SchemaTest),
    /// With the member that offends.
    Tool(&'static str, fn(&Listed<'_>) -> bool),
}

macro_rules! hazards {
    ($($name:literal $construct:literal, fix $fix:literal, $test:expr, $([$host:literal $effect:literal $source:literal])+)*) => {
        pub(super) const HAZARDS: &[Hazard] = &[$(Hazard {
            name: $name,
            construct: $construct,
            fix: $fix,
            test: $test,
            reports: &[$(Report { host: $host, effect: $effect, source: $source }),+],
        }),*];
    };
}

hazards! {
    "ref" "a reference", fix "inline the schema that it refers to",
    Test::Input(|spot| has(spot, "$ref")),
    ["claude" "Claude Code sends such an object as a string" "anthropics/claude-code#18260"]
    ["gemini" "Gemini answers 400" "google-gemini/gemini-cli#13326"]

    "unused-defs" "`$defs` in a schema that has no reference", fix "remove it",
    Test::Input(|spot| has(spot, "$defs").filter(|_| !has_reference(spot.root))),
    ["gemini" "Gemini answers 400" "google-gemini/gemini-cli#13326"]

    "recursion" "a recursive schema", fix "unroll it to a fixed depth, or take a flat list with parent ids",
    Test::Input(|spot| is_recursive(spot).then_some("$ref")),
    ["gemini" "Gemini CLI gets a 400" "google-gemini/gemini-cli#14945"]

    "nullable-type" "a list of types with \"null\"", fix "give one type, and leave the property out of `required`",
    Test::Input(|spot| spot.schema["type"].as_array()?.contains(&"null".into()).then_some("type")),
    ["gemini" "Gemini answers 400" "anomalyco/opencode#48073"]
    ["cursor" "Cursor refuses valid values" "cursor/cursor#3778"]

    "root-union" "a union at the root", fix "move it into a property, or split the tool",
    Test::Input(|spot| union(spot).filter(|_| spot.at.is_empty())),
    ["claude" "Anthropic's API answers 400" "anthropics/claude-code#4886"]
    ["openai" "OpenAI answers 400" "langchain-ai/langchainjs#9804"]

    "nested-one-of" "a nested `oneOf`", fix "write `anyOf`",
    Test::Input(|spot| has(spot, "oneOf").filter(|_| !spot.at.is_empty())),
    ["openai" "OpenAI answers 400" "can1357/oh-my-pi#920"]

    "unknown-format" "a format that is not standard", fix "remove it; for a number, give `minimum` and `maximum`",
    Test::Both(|spot| (!STANDARD_FORMATS.contains(&spot.schema["format"].as_str()?)).then_some("format")),
    ["opencode" "opencode floods its log with warnings" "anomalyco/opencode#31002"]
    ["genkit" "Genkit throws" "apollographql/apollo-mcp-server#245"]

    "true-schema" "the schema `true`", fix "write `{}`",
    Test::Both(|spot| (*spot.schema == true && is_for_a_value(spot)).then_some("")),
    ["claude" "Claude Code drops all tools" "anthropics/claude-code#92900"]

    "no-type" "a schema with no `type`", fix "add `type`",
    Test::Input(|spot| is_untyped(spot).then_some("")),
    ["kimi" "Kimi answers 400" "MoonshotAI/kimi-cli#1595"]

    "object-without-properties" "an object with no `properties`", fix "add `\"properties\": {}`",
    Test::Input(|spot| lacks(spot, "object", "properties")),
    ["openai" "OpenAI answers 400" "openai/openai-agents-python#449"]

    "array-without-items" "an array with no `items`", fix "add `items`, if only `{}`",
    Test::Input(|spot| lacks(spot, "array", "items")),
    ["vscode" "VS Code Copilot refuses the tool" "ckreiling/mcp-server-docker#25"]

    "const" "`const`", fix "write an `enum` of one string",
    Test::Input(|spot| has(spot, "const")),
    ["gemini" "Gemini answers 400" "danny-avila/LibreChat#11784"]

    "non-string-enum" "an `enum` of other values than strings", fix "list strings, or give a range",
    Test::Input(|spot| (!spot.schema["enum"].as_array()?.iter().all(Value::is_string)).then_some("enum")),
    ["gemini" "Gemini answers 400" "danny-avila/LibreChat#11784, weave-os/router#65"]

    "exclusive-minimum" "`exclusiveMinimum`", fix "write `minimum`",
    Test::Input(|spot| has(spot, "exclusiveMinimum")),
    ["gemini" "Gemini answers 400" "danny-avila/LibreChat#11784, weave-os/router#65"]

    "draft-07-output" "an output schema that names draft-07", fix "remove `$schema`, and write 2020-12",
    Test::Output(|spot| spot.schema["$schema"].as_str()?.contains("draft-07").then_some("$schema")),
    ["claude" "Claude refuses it" "anthropics/claude-code#86142"]

    "named-2020-12" "a `$schema` that names 2020-12", fix "remove it: 2020-12 is the default",
    Test::Both(|spot| spot.schema["$schema"].as_str()?.contains("2020-12").then_some("$schema")),
    ["gemini" "Gemini CLI failed on it" "google-gemini/gemini-cli#14970"]

    "additional-properties" "`additionalProperties`", fix "allow this rule, unless the schema goes to that API unchanged",
    Test::Input(|spot| has(spot, "additionalProperties")),
    ["gemini" "the raw Gemini API refuses it" "promptfoo/promptfoo#6902"]

    "unclosed-object" "an object that is not closed", fix "add `\"additionalProperties\": false`, or allow this rule if strict mode is not used",
    Test::Input(|spot| (is_of(spot, "object") && spot.schema["additionalProperties"] != false).then_some("")),
    ["openai" "OpenAI's strict mode refuses it" "softwaremill/sttp-ai#521"]

    "default" "`default`", fix "give the default in the description instead",
    Test::Input(|spot| has(spot, "default")),
    ["claude" "Claude Code refuses calls that omit the property" "anthropics/claude-code#95212"]

    "look-around" "look-around in a pattern", fix "write the pattern without it",
    Test::Input(look_around),
    ["openai" "OpenAI answers 400" "Dokploy/mcp#45"]

    "tool-name" "its name", fix "shorten it, and write only letters, digits, `_` and `-`",
    Test::Tool("name", is_badly_named),
    ["bedrock" "Bedrock takes 64 characters" "awslabs/mcp#3181"]
    ["cursor" "Cursor takes 60 characters, with the server's name" "awslabs/mcp#1283"]
    ["copilot-cli" "Copilot CLI takes no dots" "github/copilot-cli#1879"]

    "property-name" "a property's name", fix "rename the property",
    Test::Input(|spot| (spot.under == "properties" && !is_plain_name(spot.name?)).then_some("")),
    ["claude" "Anthropic's API takes 1 to 64 letters, digits, `_`, `.` and `-`" "anthropics/claude-code#79418"]

    "non-object-output" "an output that is not an object", fix "wrap it in an object; it is legal only from revision 2026-07-28",
    Test::Output(|spot| (spot.at.is_empty() && spot.schema["type"] != "object").then_some("")),
    ["typescript-sdk" "clients on the TypeScript SDK 1.x drop all tools" "glslang/windbg-mcp#223"]

    "description-length" "its description", fix "write 1 to 2,048 characters",
    Test::Tool("description", is_badly_described),
    ["claude" "Claude Code cuts it at 2,048 characters" "anthropics/claude-code#87650"]
    ["bedrock" "Bedrock refuses an empty one" "danny-avila/LibreChat#13209"]

    "tool-count" "one tool too many", fix "split the server, or merge tools",
    Test::Tool("name", is_first_over_the_limit),
    ["cursor" "Cursor took 40 in 2025" "getsentry/sentry-mcp-stdio#3"]
    ["vscode" "VS Code took 128 in 2025" "microsoft/vscode-copilot-release#11653"]
    ["gemini" "Gemini takes 512" "google-gemini/gemini-cli#19083"]
}
