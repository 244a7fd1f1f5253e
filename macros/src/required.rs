//! A field with a reader of its own and no default. serde requires it, even if it is an `Option`.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Field, LitStr, Meta, parse_quote};

use crate::serde::Foreign;

/// Wraps the type that schemars describes the field by.
pub fn require(field: &mut Field, serde: &Foreign) {
    let schemars = Foreign::read(&field.attrs, "schemars");
    let is_required = |owner| Foreign::read(&field.attrs, owner).has("required");
    if schemars.has("schema_with")
        || ["schemars", "validate", "garde"]
            .into_iter()
            .any(is_required)
    {
        return;
    }
    if schemars.has("with") {
        for attribute in &mut field.attrs {
            if let Meta::List(list) = &mut attribute.meta
                && list.path.is_ident("schemars")
            {
                list.tokens = wrap_with(list.tokens.clone());
            }
        }
    } else {
        let with = match serde.texts("with").pop() {
            Some(ty) => wrapped(&ty.value(), ty.span()),
            None => wrapped(&field.ty.to_token_stream().to_string(), field.ty.span()),
        };
        field.attrs.push(parse_quote!(#[schemars(with = #with)]));
    }
}

fn wrap_with(options: TokenStream) -> TokenStream {
    let mut tokens: Vec<_> = options.into_iter().collect();
    let key =
        (tokens.iter()).position(|token| matches!(token, TokenTree::Ident(key) if key == "with"));
    if let Some(value) = key.and_then(|key| tokens.get_mut(key + 2))
        && let Ok(ty) = syn::parse2::<LitStr>(value.to_token_stream())
    {
        *value = wrapped(&ty.value(), ty.span()).token().into();
    }
    tokens.into_iter().collect()
}

fn wrapped(ty: &str, span: Span) -> LitStr {
    LitStr::new(&format!("::mcpwright::__derive::Required<{ty}>"), span)
}
