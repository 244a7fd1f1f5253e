//! `#[schema(…)]`: JSON Schema's keywords, checked and turned into constant data.

use mcpwright_contract::constraint::{BOUNDS, STANDARD_FORMATS, constrained_type};
use mcpwright_contract::{name, pattern};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Attribute, Expr, Ident, Lit, LitStr, Type};

use crate::errors::{Errors, suggest};
use crate::literal::{literal, nested};
use crate::options::{self, Entry, Form};

/// What a keyword's value must be.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Number,
    Count,
    Text,
    Flag,
    List,
    Any,
    Nested,
}

/// Each option, its JSON Schema keyword, and its shape.
const KEYWORDS: [(&str, &str, Shape); 27] = [
    ("minimum", "minimum", Shape::Number),
    ("maximum", "maximum", Shape::Number),
    ("exclusive_minimum", "exclusiveMinimum", Shape::Number),
    ("exclusive_maximum", "exclusiveMaximum", Shape::Number),
    ("multiple_of", "multipleOf", Shape::Number),
    ("min_length", "minLength", Shape::Count),
    ("max_length", "maxLength", Shape::Count),
    ("pattern", "pattern", Shape::Text),
    ("format", "format", Shape::Text),
    ("content_encoding", "contentEncoding", Shape::Text),
    ("content_media_type", "contentMediaType", Shape::Text),
    ("min_items", "minItems", Shape::Count),
    ("max_items", "maxItems", Shape::Count),
    ("unique_items", "uniqueItems", Shape::Flag),
    ("items", "items", Shape::Nested),
    ("min_properties", "minProperties", Shape::Count),
    ("max_properties", "maxProperties", Shape::Count),
    ("enum", "enum", Shape::List),
    ("const", "const", Shape::Any),
    ("title", "title", Shape::Text),
    ("description", "description", Shape::Text),
    ("examples", "examples", Shape::List),
    ("deprecated", "deprecated", Shape::Flag),
    ("read_only", "readOnly", Shape::Flag),
    ("write_only", "writeOnly", Shape::Flag),
    ("header", "x-mcp-header", Shape::Text),
    ("not_secret", "x-not-secret", Shape::Flag),
];

/// What `#[schema]` stands on.
#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    /// A parameter or a named field.
    Property,
    Variant,
    /// A type, a tuple's field, or a list's items.
    Value,
}

impl Site {
    fn refusal(self, option: &str) -> Option<&'static str> {
        let is_allowed = match self {
            Self::Property => true,
            Self::Variant => matches!(option, "title" | "description" | "deprecated" | "rename"),
            Self::Value => !matches!(
                option,
                "default" | "rename" | "flatten" | "header" | "not_secret"
            ),
        };
        (!is_allowed).then_some("move it to a parameter or a named field")
    }
}

struct Keyword {
    key: Ident,
    name: &'static str,
    value: TokenStream,
    /// The value, if it is a literal number.
    number: Option<f64>,
}

#[derive(Default)]
pub struct Schema {
    keywords: Vec<Keyword>,
    /// An expression of the Rust type.
    pub default: Option<TokenStream>,
    /// The value after `default =`.
    pub written_default: Option<Expr>,
    pub rename: Option<LitStr>,
    pub flatten: Option<Ident>,
    /// The first option given, for a message that it does not belong.
    pub first: Option<Ident>,
}

impl Schema {
    /// Removes the `#[schema]` attributes and reads them.
    pub fn take(attributes: &mut Vec<Attribute>, site: Site, errors: &mut Errors) -> Self {
        let attributes = options::take_attributes(attributes, "schema");
        for attribute in attributes.iter().filter(|a| a.meta.require_list().is_err()) {
            errors.at(attribute, "write a list, as in `#[schema(minimum = 1)]`");
        }
        Self::parse(options::joined(&attributes), site, errors)
    }

    fn parse(tokens: TokenStream, site: Site, errors: &mut Errors) -> Self {
        let mut known: Vec<_> = KEYWORDS.iter().map(|&(option, ..)| option).collect();
        known.extend(["default", "rename", "flatten"]);
        let entries = options::parse(tokens, "#[schema]", &known, errors);
        let mut schema = Self::default();
        let is_flattened = entries.iter().any(|entry| entry.key == "flatten");
        for entry in entries {
            let option = entry.name();
            if let Some(advice) = site.refusal(&option) {
                errors.at(
                    &entry.key,
                    format!("`{option}` has no effect here; {advice}"),
                );
            } else if is_flattened && option != "flatten" {
                errors.at(&entry.key, format!("`{option}` has no effect beside `flatten`; put it on a field of the flattened type"));
            } else {
                schema.first.get_or_insert_with(|| entry.key.clone());
                schema.add(entry, errors);
            }
        }
        schema.check_bounds(errors);
        schema
    }

    fn add(&mut self, entry: Entry, errors: &mut Errors) {
        let option = entry.name();
        if let Some(&(_, name, shape)) = KEYWORDS.iter().find(|(known, ..)| *known == option) {
            let value = keyword_value(&entry, name, shape, errors);
            let number = entry.value().and_then(options::number);
            self.keywords.extend(value.map(|value| Keyword {
                key: entry.key,
                name,
                value,
                number: number.and_then(|digits| digits.parse().ok()),
            }));
        } else if option == "rename" {
            self.rename = entry.text("name", errors);
        } else if option == "flatten" {
            self.flatten = (entry.flag(errors) == Some(true)).then_some(entry.key);
        } else {
            self.default = default_value(&entry, errors);
            self.written_default = entry.value().cloned();
        }
    }

    fn check_bounds(&mut self, errors: &mut Errors) {
        for bounds in BOUNDS {
            if let Some((lower, least)) = self.number(bounds.lower)
                && let Some((upper, most)) = self.number(bounds.upper)
                && bounds.is_empty(least, most)
            {
                let message = format!(
                    "no value fits both `{lower} = {least}` and `{upper} = {most}`; lower the first or raise the second"
                );
                errors.at(upper, message);
            }
        }
    }

    /// Adds a note for the rewrite of derived schemas.
    pub fn note(&mut self, name: &'static str, value: &Expr) {
        self.keywords.push(Keyword {
            key: format_ident!("note"),
            name,
            value: literal(value),
            number: None,
        });
    }

    pub fn has_keywords(&self) -> bool {
        !self.keywords.is_empty()
    }

    /// The option that gave a keyword.
    pub fn key(&self, name: &str) -> Option<&Ident> {
        let found = self.keywords.iter().find(|keyword| keyword.name == name);
        found.map(|keyword| &keyword.key)
    }

    /// The option that gave a keyword a literal number, and that number.
    pub fn number(&self, name: &str) -> Option<(&Ident, f64)> {
        let keyword = self.keywords.iter().find(|keyword| keyword.name == name)?;
        Some((&keyword.key, keyword.number?))
    }

    /// Each keyword, with its value as a `Literal`.
    pub fn members(&self) -> impl Iterator<Item = (&'static str, TokenStream)> {
        (self.keywords.iter()).map(|keyword| (keyword.name, keyword.value.clone()))
    }

    /// Items that fail to compile if `ty` is a common type to which a keyword cannot apply.
    pub fn type_checks(&self, ty: &Type) -> Vec<TokenStream> {
        let mut checked = Vec::new();
        let checks = self.keywords.iter().filter_map(|Keyword { key, name, .. }| {
            let json_type = constrained_type(name).filter(|found| !checked.contains(found))?;
            checked.push(json_type);
            let (variant, advice) = match json_type {
                "number" => ("Number", "bound a string with `min_length` and `max_length`, and a list with `min_items` and `max_items`"),
                "string" => ("String", "bound a number with `minimum` and `maximum`, a list with `min_items` and `max_items`, and its strings with `items(…)`"),
                "array" => ("Array", "bound a string with `min_length` and `max_length`, and a map with `min_properties` and `max_properties`"),
                _ => ("Object", "bound a list with `min_items` and `max_items`"),
            };
            let variant = format_ident!("{variant}");
            let message = format!("`{key}` applies only to {json_type}s; {advice}");
            Some(quote_spanned! {key.span()=>
                const _: () = {
                    #[allow(unused_imports)]
                    use ::mcpwright::__derive::Unknown as _;
                    if !::mcpwright::__derive::JsonType::#variant.may_be(::mcpwright::__derive::Probe::<#ty>::TYPE) {
                        ::core::panic!(#message)
                    }
                };
            })
        });
        checks.collect()
    }
}

fn default_value(entry: &Entry, errors: &mut Errors) -> Option<TokenStream> {
    match (&entry.form, entry.value().and_then(options::literal)) {
        (Form::Flag, _) => {
            Some(quote_spanned!(entry.key.span()=> ::core::default::Default::default()))
        }
        (_, Some(Lit::Str(text))) => {
            Some(quote_spanned!(text.span()=> ::core::convert::From::from(#text)))
        }
        (Form::Value(value), _) => Some(value.to_token_stream()),
        (Form::List(_), _) => entry.misspelt(" = value", errors),
    }
}

fn keyword_value(
    entry: &Entry,
    name: &str,
    shape: Shape,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let example = match shape {
        Shape::Flag => {
            let flag = entry.flag(errors)?;
            return Some(quote!(::mcpwright::__derive::Literal::Bool(#flag)));
        }
        Shape::Nested => {
            let Form::List(list) = &entry.form else {
                return entry.misspelt("(min_length = 1)", errors);
            };
            return Some(nested(
                Schema::parse(list.clone(), Site::Value, errors).members(),
            ));
        }
        Shape::Number | Shape::Count | Shape::Any => " = 1",
        Shape::Text => " = \"…\"",
        Shape::List => " = [\"a\", \"b\"]",
    };
    let value = entry.expression(example, errors)?;
    // Only a literal can be checked here. Any other value is checked when the server is built.
    let problem = match (shape, options::number(&value), options::literal(&value)) {
        (Shape::Any, ..) | (_, None, None) => None,
        (Shape::Number, Some(digits), _) => {
            let is_positive = digits.parse().is_ok_and(|number: f64| number > 0.0);
            (name == "multipleOf" && !is_positive).then(|| "write a number above 0".to_owned())
        }
        (Shape::Count, Some(digits), _) => (digits.parse::<u64>().err())
            .map(|_| "write a whole number that is not negative".to_owned()),
        (_, _, Some(Lit::Str(text))) if name == "pattern" && pattern::is_linear(&text.value()) => {
            return Some(quote!(::mcpwright::__derive::Literal::Pattern(#text)));
        }
        (Shape::Text, _, Some(Lit::Str(text))) => check_text(name, &text.value()).err(),
        _ => return entry.misspelt(example, errors),
    };
    match problem {
        Some(problem) => {
            errors.at(&value, problem);
            None
        }
        None => Some(literal(&value)),
    }
}

fn check_text(keyword: &str, text: &str) -> Result<(), String> {
    match keyword {
        "pattern" => pattern::check_syntax(text),
        "x-mcp-header" => name::check_header_name(text),
        "format" if !STANDARD_FORMATS.contains(&text) => Err(format!(
            "{text:?} is not a standard format, and some hosts refuse those; {}",
            suggest(text, &STANDARD_FORMATS)
        )),
        _ => Ok(()),
    }
}
