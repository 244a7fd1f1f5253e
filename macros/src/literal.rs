//! JSON values as the runtime's constant data, which costs the compiler no code.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Lit};

use crate::options;

/// An expression of type `Literal`.
pub fn literal(value: &Expr) -> TokenStream {
    let digits = options::number(value);
    let integer = digits
        .as_ref()
        .and_then(|digits| digits.parse::<i128>().ok());
    let float = digits.and_then(|digits| digits.parse::<f64>().ok());
    let variant = match (integer, float, options::literal(value), value) {
        (Some(integer), ..) => quote!(Integer(#integer)),
        (_, Some(float), ..) if float.is_finite() => quote!(Float(#float)),
        (_, _, Some(Lit::Str(text)), _) => quote!(Text(#text)),
        (_, _, Some(Lit::Bool(flag)), _) => quote!(Bool(#flag)),
        (.., Expr::Array(list)) => {
            let items = list.elems.iter().map(literal);
            quote!(List(&[#(#items),*]))
        }
        _ => {
            quote_spanned!(Span::call_site().located_at(value.span())=> Computed(|| ::mcpwright::__derive::compute(&(#value))))
        }
    };
    quote!(::mcpwright::__derive::Literal::#variant)
}

/// A `Literal` whose Rust type the compiler checks.
pub fn typed(value: impl quote::ToTokens, ty: impl quote::ToTokens) -> TokenStream {
    quote!(::mcpwright::__derive::Literal::Computed(|| ::mcpwright::__derive::compute::<#ty>(#value)))
}

/// An expression of type `Keywords`, from names and `Literal`s.
pub fn members<'a>(members: impl IntoIterator<Item = (&'a str, TokenStream)>) -> TokenStream {
    let pairs = members
        .into_iter()
        .map(|(name, value)| quote!((#name, #value)));
    quote!(::mcpwright::__derive::Keywords(&[#(#pairs),*]))
}

/// The `Literal` of an object.
pub fn nested<'a>(inner: impl IntoIterator<Item = (&'a str, TokenStream)>) -> TokenStream {
    let inner = members(inner);
    quote!(::mcpwright::__derive::Literal::Nested(#inner))
}
