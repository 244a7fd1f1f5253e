//! The rules about a contract's own mistakes.

use std::fmt;

use super::finding::Finding;
use super::ignored::KEYWORD_RULE;

pub(super) struct Rule {
    pub(super) name: &'static str,
    is_error: bool,
    fix: &'static str,
}

impl Rule {
    pub(super) fn finding(&self, pointer: String, message: String) -> Finding {
        Finding {
            rule: self.name,
            is_error: self.is_error,
            pointer,
            message,
            fix: self.fix.to_owned(),
            sources: Vec::new(),
        }
    }
}

/// Where the findings about one definition are collected.
pub(super) struct Findings<'a> {
    pub(super) all: &'a mut Vec<Finding>,
    /// Such as `tool "search"`.
    pub(super) subject: String,
    pub(super) pointer: String,
}

impl Findings<'_> {
    pub(super) fn add(&mut self, rule: &Rule, suffix: &str, message: impl fmt::Display) {
        let pointer = format!("{}{suffix}", self.pointer);
        self.all
            .push(rule.finding(pointer, format!("{}: {message}", self.subject)));
    }
}

const ERROR: bool = true;
const WARNING: bool = false;

macro_rules! rules {
    ($($constant:ident $name:tt $severity:ident $fix:literal;)*) => {
        $(pub(super) const $constant: Rule = Rule { name: $name, is_error: $severity, fix: $fix };)*
        pub(super) const ALL: &[Rule] = &[$($constant),*];
    };
}

rules! {
    BAD_DEFAULT "bad-default" ERROR "change the default, or remove it";
    BAD_HEADER "bad-header" ERROR "mend or remove `x-mcp-header`: clients drop a tool that has a bad one";
    BAD_NAME "bad-name" ERROR "rename it";
    BAD_URI "bad-uri" ERROR "write an absolute URI, with variables such as `{id}` in a template";
    CONTRADICTORY_HINTS "contradictory-hints" ERROR "remove the hint that is untrue";
    DUPLICATE_NAME "duplicate-name" ERROR "rename or remove one of them";
    EMPTY_RANGE "empty-range" ERROR "swap the bounds, or mend one";
    INVALID_SCHEMA "invalid-schema" ERROR "write valid JSON Schema 2020-12 or draft-07";
    NO_ROOT_TYPE "no-root-type" ERROR "write `\"type\": \"object\"` there: clients refuse the tool without it";
    SECRET_HEADER "secret-header" ERROR "remove `x-mcp-header`, as proxies see and log headers; if it is no secret, add `\"x-not-secret\": true`";
    UNDECLARED_REQUIRED "undeclared-required" ERROR "add it to `properties`, or take it out of `required`";
    IGNORED_KEYWORD KEYWORD_RULE WARNING "write what is meant, or remove it";
    LARGE_CATALOG "large-catalog" WARNING "shorten or drop the largest tools: a model reads them all on every turn";
    MALFORMED_KEYWORD "malformed-keyword" WARNING "write it in that form: a client that checks schemas may refuse this one";
    NO_DESCRIPTION "no-description" WARNING "say what it does and when to use it: a model chooses by that";
    OLD_DIALECT "old-dialect" WARNING "write it in 2020-12 or draft-07: a client need not know another dialect";
    OPEN_OBJECT "open-object" WARNING "add `\"additionalProperties\": false`, or `true` if other properties are meant";
    SHAPELESS_INPUT "shapeless-input" WARNING "declare `properties`; for no arguments, add `\"additionalProperties\": false`";
}
