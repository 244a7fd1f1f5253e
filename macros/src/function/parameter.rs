//! One parameter: its attributes, its name on the wire, and the type that is read for it.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, GenericArgument, Ident, LitStr, Pat, PatType, PathArguments, Type};
use syn::{TypeReference, parse_quote_spanned};

use crate::errors::Errors;
use crate::keywords::{Schema, Site};
use crate::{options, tokens};

pub struct Parameter {
    /// The variable that holds its value: the user's own name, unless it is a pattern.
    pub local: Ident,
    /// `None` for a pattern that has no `rename`.
    pub name: Option<LitStr>,
    pub written: Type,
    /// What is read: `written`, or the owner of what it borrows.
    pub owned: Type,
    pub passing: Passing,
    pub conditions: TokenStream,
    pub docs: TokenStream,
    pub schema: Schema,
    pub question: Option<Expr>,
    pub completer: Option<Expr>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Owned,
    Borrowed,
    /// `Option<&T>`.
    OptionallyBorrowed,
    /// The type has been reported.
    Impossible,
}

impl Parameter {
    /// Also removes the attributes that the compiler does not allow on a parameter.
    pub fn take(index: usize, typed: &mut PatType, errors: &mut Errors) -> Self {
        let docs = options::docs(&options::take_attributes(&mut typed.attrs, "doc"));
        let mut schema = Schema::take(&mut typed.attrs, Site::Property, errors);
        crate::default::check(&schema, errors);
        let question = take_expression(&mut typed.attrs, "ask", "Confirm::new(\"Go on?\")", errors);
        let completer = take_expression(&mut typed.attrs, "complete", "function", errors);
        for serde in options::take_attributes(&mut typed.attrs, "serde") {
            errors.at(
                serde,
                "a parameter takes `#[schema(…)]`, which has `default`, `rename` and `flatten`",
            );
        }
        let ident = match &*typed.pat {
            Pat::Ident(pattern) => Some(pattern.ident.clone()),
            _ => None,
        };
        let own_name =
            (ident.as_ref()).map(|name| LitStr::new(&name.unraw().to_string(), name.span()));
        let name = schema.rename.take().or(own_name);
        if question.is_some() {
            if let Some(option) = schema.first.as_ref().filter(|option| *option != "rename") {
                errors.at(option, format!("`{option}` has no effect on an answer; put it on a field of the form's type"));
            }
            if name.is_none() {
                errors.at(
                    &typed.pat,
                    "an answer's name is its key on the wire; write one, such as `_ok`",
                );
            }
        }
        let (owned, passing) = ownership(&typed.ty, errors);
        // A default is used twice. With its type stated, a wrong one gives the same message twice, which shows once.
        let value = Ident::new("value", Span::mixed_site());
        schema.default =
            (schema.default).map(|default| quote!({ let #value: #owned = #default; #value }));
        Self {
            local: ident
                .unwrap_or_else(|| Ident::new(&format!("pattern_{index}"), Span::mixed_site())),
            name,
            written: (*typed.ty).clone(),
            owned,
            passing,
            conditions: options::conditions(&typed.attrs),
            docs,
            schema,
            question,
            completer,
        }
    }

    /// Its name on the wire. A flattened parameter has none, and this only tells it from others.
    pub fn key(&self) -> String {
        (self.name.as_ref()).map_or_else(|| self.local.to_string(), LitStr::value)
    }

    /// Its value, as the function takes it.
    pub fn passed(&self) -> TokenStream {
        let local = &self.local;
        match self.passing {
            Passing::Owned | Passing::Impossible => local.to_token_stream(),
            Passing::Borrowed => quote!(&#local),
            Passing::OptionallyBorrowed => {
                quote!(#local.as_ref().map(::core::borrow::Borrow::borrow))
            }
        }
    }
}

fn take_expression(
    attributes: &mut Vec<Attribute>,
    name: &str,
    example: &str,
    errors: &mut Errors,
) -> Option<Expr> {
    let attributes = options::take_attributes(attributes, name);
    let (first, repeats) = attributes.split_first()?;
    for repeat in repeats {
        errors.at(repeat, format!("`#[{name}]` is given twice; remove one"));
    }
    Some(first.parse_args().unwrap_or_else(|_| {
        errors.at(
            first,
            format!("write one expression, as in `#[{name}({example})]`"),
        );
        Expr::Verbatim(TokenStream::new())
    }))
}

fn ownership(ty: &Type, errors: &mut Errors) -> (Type, Passing) {
    let (reference, passing) = match (as_reference(ty), optional(ty).and_then(as_reference)) {
        (Some(reference), _) => (Some(reference), Passing::Borrowed),
        (_, Some(reference)) => (Some(reference), Passing::OptionallyBorrowed),
        _ => (None, Passing::Owned),
    };
    let inner = reference.map_or(ty, |reference| &reference.elem);
    let is_static = |reference: &TypeReference| {
        reference
            .lifetime
            .as_ref()
            .is_some_and(|l| l.ident == "static")
    };
    let problem = if tokens::mentions(ty.to_token_stream(), "impl") {
        "a parameter needs one schema; write a concrete type, such as `String`"
    } else if tokens::mentions(inner.to_token_stream(), "&")
        || reference.is_some_and(|reference| reference.mutability.is_some() || is_static(reference))
    {
        "only `&T` and `Option<&T>` can borrow from a call; write an owned type, such as `String`"
    } else {
        let owner = quote_spanned!(ty.span()=> <#inner as ::mcpwright::__derive::Lend>::Owned);
        return match passing {
            Passing::Borrowed => (parse_quote_spanned!(ty.span()=> #owner), passing),
            Passing::OptionallyBorrowed => (
                parse_quote_spanned!(ty.span()=> ::core::option::Option<#owner>),
                passing,
            ),
            _ => (ty.clone(), passing),
        };
    };
    errors.at(ty, problem);
    (ty.clone(), Passing::Impossible)
}

fn ungrouped(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungrouped(&group.elem),
        Type::Paren(parenthesized) => ungrouped(&parenthesized.elem),
        other => other,
    }
}

fn as_reference(ty: &Type) -> Option<&TypeReference> {
    match ungrouped(ty) {
        Type::Reference(reference) => Some(reference),
        _ => None,
    }
}

/// The `T` of `Option<T>`. Only borrowing goes by this spelling: being optional goes by trait.
fn optional(ty: &Type) -> Option<&Type> {
    let Type::Path(path) = ungrouped(ty) else {
        return None;
    };
    let last = path
        .path
        .segments
        .last()
        .filter(|last| last.ident == "Option")?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else {
        return None;
    };
    match arguments.args.first()? {
        GenericArgument::Type(inner) => Some(inner),
        _ => None,
    }
}
