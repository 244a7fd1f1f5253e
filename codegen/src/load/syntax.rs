//! JSON, JSON with comments and YAML, parsed to values that remember where they stood.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;

use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Number, Value};
use serde_saphyr::Spanned;

use crate::pointer;

/// Below serde_json's limit, with room for bundling and for the message around a definition.
const MAX_DEPTH: usize = 100;

pub(super) struct SyntaxError {
    pub message: String,
    pub span: Range<usize>,
}

/// Where a value and each value inside it stand.
#[derive(Default)]
pub(super) struct Spans {
    own: Range<usize>,
    children: HashMap<String, Spans>,
}

impl Spans {
    /// The span of the value at a pointer, or of the nearest one around it.
    pub fn find(&self, at: &str) -> Range<usize> {
        let mut spans = self;
        for segment in pointer::segments(at) {
            match spans.children.get(&segment) {
                Some(child) => spans = child,
                None => break,
            }
        }
        spans.own.clone()
    }
}

#[derive(Default)]
pub(super) struct Tree {
    pub value: Value,
    pub spans: Spans,
    /// Whether the value is an array only because the file has several documents.
    pub is_several: bool,
}

impl Tree {
    fn leaf(value: impl Into<Value>) -> Self {
        Self {
            value: value.into(),
            ..Self::default()
        }
    }

    fn object(members: Map<String, Value>, spans: Spans) -> Self {
        Self {
            spans,
            ..Self::leaf(members)
        }
    }

    fn array(items: Vec<Self>) -> Self {
        let mut spans = Spans::default();
        let values = items.into_iter().enumerate().map(|(index, item)| {
            spans.children.insert(index.to_string(), item.spans);
            item.value
        });
        Self {
            value: values.collect(),
            spans,
            is_several: false,
        }
    }

    /// Several documents in one file read as an array of them.
    fn of_documents(mut documents: Vec<Self>) -> Result<Self, SyntaxError> {
        match documents.len() {
            0 => Err(SyntaxError {
                message: "the file is empty".into(),
                span: 0..0,
            }),
            1 => Ok(documents.remove(0)),
            _ => Ok(Self {
                is_several: true,
                ..Self::array(documents)
            }),
        }
    }

    fn spanning(mut self, span: Range<usize>) -> Self {
        self.spans.own = span;
        self
    }
}

/// For a text with no extension to go by. YAML takes any line of words for a string, so it is
/// believed only where it finds an object or an array.
pub(super) fn parse_either(text: &str) -> Result<Tree, SyntaxError> {
    if text.trim_start().starts_with(['{', '[', '/']) {
        return parse_json(text);
    }
    parse_json(text).or_else(|not_json| match parse_yaml(text)? {
        tree if tree.value.is_object() || tree.value.is_array() => Ok(tree),
        _ => Err(not_json),
    })
}

pub(super) fn parse_json(text: &str) -> Result<Tree, SyntaxError> {
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_non_finite_numbers: false,
        allow_hexadecimal_numbers: false,
        ..ParseOptions::default()
    };
    let parse = |text| jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options);
    let (mut documents, mut offset) = (Vec::new(), 0);
    while offset < text.len() {
        let mut rest = &text[offset..];
        let mut parsed = parse(rest);
        if let Err(error) = &parsed
            && matches!(error.kind(), ParseErrorKind::MultipleRootJsonValues)
            && rest[error.range().start..].starts_with(['{', '['])
        {
            rest = &rest[..error.range().start];
            parsed = parse(rest);
        }
        let parsed = parsed.map_err(|error| SyntaxError {
            message: format!("invalid JSON: {}", error.kind()),
            span: shifted(&error.range(), offset),
        })?;
        if let Some(value) = parsed.value {
            documents.push(from_ast(value, offset, 0)?);
        }
        offset += rest.len();
    }
    Tree::of_documents(documents)
}

pub(super) fn check_plain_json(text: &str) -> Result<(), SyntaxError> {
    let Err(error) = serde_json::from_str::<Value>(text) else {
        return Ok(());
    };
    let earlier = text
        .split_inclusive('\n')
        .take(error.line().saturating_sub(1));
    let start = earlier.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let said = error.to_string();
    let cause = said
        .rsplit_once(" at line ")
        .map_or(&*said, |(cause, _)| cause);
    Err(SyntaxError {
        message: format!("invalid JSON: {cause}"),
        span: start..start + 1,
    })
}

fn shifted(node: &impl Ranged, offset: usize) -> Range<usize> {
    node.start() + offset..node.end() + offset
}

fn from_ast(node: ast::Value<'_>, offset: usize, depth: usize) -> Result<Tree, SyntaxError> {
    let span = shifted(&node, offset);
    let fail = |message| SyntaxError {
        message,
        span: span.clone(),
    };
    if depth > MAX_DEPTH {
        return Err(fail(format!(
            "values are nested more than {MAX_DEPTH} deep"
        )));
    }
    let tree = match node {
        ast::Value::NullKeyword(_) => Tree::default(),
        ast::Value::BooleanLit(literal) => Tree::leaf(literal.value),
        ast::Value::StringLit(literal) => Tree::leaf(literal.value),
        ast::Value::NumberLit(literal) => match literal.value.parse::<Number>() {
            Ok(number) => Tree::leaf(number),
            Err(_) => return Err(fail("not a JSON number that fits in 64 bits".into())),
        },
        ast::Value::Array(array) => {
            let items = array.elements.into_iter();
            Tree::array(
                items
                    .map(|item| from_ast(item, offset, depth + 1))
                    .collect::<Result<_, _>>()?,
            )
        }
        ast::Value::Object(object) => {
            let (mut members, mut spans) = (Map::new(), Spans::default());
            for member in object.properties {
                let span = shifted(&member, offset);
                let key = member.name.into_string();
                if members.contains_key(&key) {
                    let message = format!("the key {key:?} appears twice in one object");
                    return Err(SyntaxError { message, span });
                }
                let child = from_ast(member.value, offset, depth + 1)?.spanning(span);
                members.insert(key.clone(), child.value);
                spans.children.insert(key, child.spans);
            }
            Tree::object(members, spans)
        }
    };
    Ok(tree.spanning(span))
}

pub(super) fn parse_yaml(text: &str) -> Result<Tree, SyntaxError> {
    let options = serde_saphyr::options! {
        // `enum: [yes, no]` holds strings.
        strict_booleans: true,
        allow_numeric_underscores: false,
        leading_zero_numbers_as_strings: true,
        with_snippet: false,
        budget: serde_saphyr::budget! { max_depth: MAX_DEPTH, enforce_alias_anchor_ratio: false },
    };
    let documents: Vec<Spanned<Tree>> = serde_saphyr::from_str_multiple_with_options(text, options)
        .map_err(|error| SyntaxError {
            message: format!(
                "invalid YAML: {}",
                error.render_with_formatter(&serde_saphyr::UserMessageFormatter)
            ),
            span: error
                .location()
                .map_or(0..0, |location| character(text, location)),
        })?;
    Tree::of_documents(documents.into_iter().map(located).collect())
}

/// An error's location counts characters only.
fn character(text: &str, location: serde_saphyr::Location) -> Range<usize> {
    let found = text.char_indices().nth(location.span().offset() as usize);
    let start = found.map_or(text.len(), |(start, _)| start);
    start..start + 1
}

fn bytes(location: serde_saphyr::Location) -> Range<usize> {
    let start = location.span().byte_offset().unwrap_or(0) as usize;
    start..start + location.span().byte_len().unwrap_or(0) as usize
}

fn located(tree: Spanned<Tree>) -> Tree {
    tree.value.spanning(bytes(tree.defined))
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TreeVisitor)
    }
}

struct TreeVisitor;

impl<'de> Visitor<'de> for TreeVisitor {
    type Value = Tree;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value that JSON can hold")
    }

    fn visit_unit<E>(self) -> Result<Tree, E> {
        Ok(Tree::default())
    }

    fn visit_bool<E>(self, value: bool) -> Result<Tree, E> {
        Ok(Tree::leaf(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Tree, E> {
        Ok(Tree::leaf(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Tree, E> {
        Ok(Tree::leaf(value))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Tree, E> {
        let number = Number::from_f64(value).map(Tree::leaf);
        number.ok_or_else(|| E::invalid_value(de::Unexpected::Float(value), &self))
    }

    fn visit_str<E>(self, value: &str) -> Result<Tree, E> {
        Ok(Tree::leaf(value))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Tree, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element()? {
            items.push(located(item));
        }
        Ok(Tree::array(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Tree, A::Error> {
        let (mut members, mut spans) = (Map::new(), Spans::default());
        while let Some((key, child)) = access.next_entry::<Spanned<String>, _>()? {
            let child = located(child);
            let span = bytes(key.defined).start..child.spans.own.end.max(bytes(key.defined).end);
            let child = child.spanning(span);
            members.insert(key.value.clone(), child.value);
            spans.children.insert(key.value, child.spans);
        }
        Ok(Tree::object(members, spans))
    }
}
