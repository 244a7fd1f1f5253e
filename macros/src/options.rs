//! The lists inside attributes: `flag`, `key = value` and `key(…)`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Ident, Lit, LitStr, Meta, Token, UnOp};

use crate::errors::{Errors, suggest};

pub struct Entry {
    pub key: Ident,
    pub form: Form,
}

pub enum Form {
    Flag,
    Value(Box<Expr>),
    List(TokenStream),
}

impl Parse for Entry {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let key = Ident::parse_any(input)
            .map_err(|error| syn::Error::new(error.span(), "write `option` or `option = value`"))?;
        let form = if input.parse::<Option<Token![=]>>()?.is_some() {
            Form::Value(input.parse()?)
        } else if input.peek(syn::token::Paren) {
            let list;
            syn::parenthesized!(list in input);
            Form::List(list.parse()?)
        } else {
            Form::Flag
        };
        Ok(Self { key, form })
    }
}

impl Entry {
    pub fn name(&self) -> String {
        self.key.unraw().to_string()
    }

    /// Reports that the option must be written as in `example`, which follows its name.
    pub fn misspelt<T>(&self, example: &str, errors: &mut Errors) -> Option<T> {
        let message = format!("write this option as `{}{example}`", self.name());
        match &self.form {
            Form::Value(value) => errors.at(value, message),
            Form::Flag | Form::List(_) => errors.at(&self.key, message),
        }
        None
    }

    pub fn value(&self) -> Option<&Expr> {
        match &self.form {
            Form::Value(value) => Some(ungrouped(value)),
            Form::Flag | Form::List(_) => None,
        }
    }

    pub fn expression(&self, example: &str, errors: &mut Errors) -> Option<Expr> {
        (self.value().cloned()).or_else(|| self.misspelt(example, errors))
    }

    pub fn text(&self, example: &str, errors: &mut Errors) -> Option<LitStr> {
        match self.value().and_then(literal) {
            Some(Lit::Str(text)) => Some(text.clone()),
            _ => self.misspelt(&format!(" = {example:?}"), errors),
        }
    }

    /// `flag`, `flag = true` or `flag = false`.
    pub fn flag(&self, errors: &mut Errors) -> Option<bool> {
        match (&self.form, self.value().and_then(literal)) {
            (Form::Flag, _) => Some(true),
            (_, Some(Lit::Bool(flag))) => Some(flag.value),
            _ => self.misspelt("", errors),
        }
    }
}

pub fn parse_any(tokens: TokenStream) -> syn::Result<Vec<Entry>> {
    let entries = Punctuated::<Entry, Token![,]>::parse_terminated.parse2(tokens)?;
    Ok(entries.into_iter().collect())
}

/// The entries whose keys are `known` and not repeated. The others are reported.
pub fn parse(tokens: TokenStream, owner: &str, known: &[&str], errors: &mut Errors) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for entry in errors.ok(parse_any(tokens)).unwrap_or_default() {
        let name = entry.name();
        if !known.contains(&name.as_str()) {
            let hint = suggest(&name, known);
            errors.at(
                &entry.key,
                format!("`{owner}` has no option `{name}`; {hint}"),
            );
        } else if entries.iter().any(|earlier| earlier.name() == name) {
            errors.at(&entry.key, format!("`{name}` is given twice; remove one"));
        } else {
            entries.push(entry);
        }
    }
    entries
}

/// Removes the attributes of one name, which the compiler would not know.
pub fn take_attributes(attributes: &mut Vec<Attribute>, name: &str) -> Vec<Attribute> {
    let is_named = |attribute: &mut Attribute| attribute.path().is_ident(name);
    attributes.extract_if(.., is_named).collect()
}

/// The lists of several attributes, as one.
pub fn joined<'a>(attributes: impl IntoIterator<Item = &'a Attribute>) -> TokenStream {
    let lists = attributes.into_iter().filter_map(|attribute| {
        let Meta::List(list) = &attribute.meta else {
            return None;
        };
        let mut tokens: Vec<_> = list.tokens.clone().into_iter().collect();
        tokens.pop_if(|last| last.to_string() == ",");
        (!tokens.is_empty()).then(|| TokenStream::from_iter(tokens))
    });
    quote!(#(#lists),*)
}

/// The `#[cfg]` attributes, which whatever is generated for an item must repeat.
pub fn conditions(attributes: &[Attribute]) -> TokenStream {
    let conditions = attributes.iter().filter(|a| a.path().is_ident("cfg"));
    quote!(#(#conditions)*)
}

/// The doc comment as a constant expression, without the space after each `///`.
pub fn docs(attributes: &[Attribute]) -> TokenStream {
    let lines = attributes
        .iter()
        .filter_map(|attribute| match &attribute.meta {
            Meta::NameValue(doc) if doc.path.is_ident("doc") => Some(&doc.value),
            _ => None,
        });
    let lines: Vec<_> = lines
        .map(|line| match literal(line) {
            Some(Lit::Str(text)) => {
                let text = text.value();
                text.strip_prefix(' ').unwrap_or(&text).to_token_stream()
            }
            _ => line.to_token_stream(),
        })
        .collect();
    match lines.as_slice() {
        [] => quote!(""),
        [line] => line.clone(),
        lines => quote!(::core::concat!(#(#lines, "\n"),*)),
    }
}

/// Looks through the invisible group that `macro_rules!` puts around an expression.
fn ungrouped(expression: &Expr) -> &Expr {
    match expression {
        Expr::Group(group) => ungrouped(&group.expr),
        other => other,
    }
}

pub fn literal(expression: &Expr) -> Option<&Lit> {
    match ungrouped(expression) {
        Expr::Lit(literal) => Some(&literal.lit),
        _ => None,
    }
}

/// The digits of a literal number, with its sign.
pub fn number(expression: &Expr) -> Option<String> {
    match (ungrouped(expression), literal(expression)) {
        (_, Some(Lit::Int(number))) => Some(number.base10_digits().to_owned()),
        (_, Some(Lit::Float(number))) => Some(number.base10_digits().to_owned()),
        (Expr::Unary(negation), _) if matches!(negation.op, UnOp::Neg(_)) => {
            Some(format!("-{}", number(&negation.expr)?))
        }
        _ => None,
    }
}
