//! The `pattern` keyword: ECMA-262 regular expressions.

#[cfg(feature = "validator")]
pub(crate) mod matcher;

use regex_syntax::ast::ErrorKind;
use regex_syntax::hir::{Class, Hir, HirKind};

/// The most automaton states, roughly, that a pattern may unroll to.
const LARGEST: u64 = 1_000_000;

/// Checks that `pattern` is an ECMA-262 regular expression that can be matched.
///
/// ```
/// use mcpwright_contract::pattern::check_syntax;
///
/// assert!(check_syntax(r"^(?!-)[a-z\d-]+$").is_ok());
/// assert!(check_syntax("(a").unwrap_err().contains("unclosed group"));
/// ```
pub fn check_syntax(pattern: &str) -> Result<(), String> {
    translate(pattern).map(drop)
}

/// Whether `pattern` is valid, and has no look-around or backreference, whose support only an engine can tell.
#[doc(hidden)]
pub fn is_linear(pattern: &str) -> bool {
    matches!(translate(pattern), Ok(Translated::Linear(_)))
}

/// A pattern in the syntax of the engine that it needs.
#[cfg_attr(not(feature = "validator"), expect(dead_code))]
enum Translated {
    Linear(String),
    /// It has look-around or a backreference.
    Backtracking(String),
}

fn translate(pattern: &str) -> Result<Translated, String> {
    if !jsonschema_regex::is_valid_ecma_regex(pattern) {
        return Err(format!(
            "not an ECMA-262 regular expression: {}",
            syntax_error(pattern)
        ));
    }
    let unsupported = |()| "this regular expression is not supported".to_owned();
    let linear = jsonschema_regex::to_standard_regex(pattern).map_err(unsupported)?;
    match regex_syntax::parse(&linear) {
        Ok(parsed) if states(&parsed) > LARGEST => {
            Err("the regular expression repeats too much; limit the length with `maxLength`".into())
        }
        Ok(_) => Ok(Translated::Linear(linear.into_owned())),
        Err(regex_syntax::Error::Translate(error)) => Err(error.kind().to_string()),
        Err(_) => jsonschema_regex::to_rust_regex(pattern)
            .map(|translated| Translated::Backtracking(translated.into_owned()))
            .map_err(unsupported),
    }
}

/// The ECMA-262 check gives no reason, but most mistakes are mistakes in Rust's syntax too.
fn syntax_error(pattern: &str) -> String {
    match regex_syntax::ast::parse::Parser::new().parse(pattern) {
        Err(error) if !matches!(error.kind(), ErrorKind::UnsupportedLookAround) => {
            error.kind().to_string()
        }
        _ => r"check its brackets, and that it has no `(?i)`, `(?P<name>`, `\A` or `\z`".to_owned(),
    }
}

fn states(parsed: &Hir) -> u64 {
    let sum = |parts: &[Hir]| parts.iter().map(states).fold(1, u64::saturating_add);
    match parsed.kind() {
        HirKind::Empty | HirKind::Look(_) => 1,
        HirKind::Literal(literal) => literal.0.len() as u64,
        HirKind::Class(Class::Unicode(class)) if !class.is_ascii() => {
            class.ranges().len() as u64 + 16
        }
        HirKind::Class(_) => 2,
        HirKind::Repetition(repeated) => {
            let copies = repeated.max.unwrap_or(repeated.min).max(1);
            states(&repeated.sub)
                .saturating_add(1)
                .saturating_mul(copies.into())
        }
        HirKind::Capture(group) => states(&group.sub),
        HirKind::Concat(parts) | HirKind::Alternation(parts) => sum(parts),
    }
}
