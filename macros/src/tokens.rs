//! Questions about a run of tokens.

use proc_macro2::{TokenStream, TokenTree};
use syn::{GenericParam, Generics};

/// Whether a type can be named outside its item: it mentions no generic parameter, nor `Self`.
pub fn is_concrete(ty: TokenStream, generics: &Generics) -> bool {
    ty.into_iter().all(|token| match token {
        TokenTree::Group(group) => is_concrete(group.stream(), generics),
        TokenTree::Ident(name) => {
            let is_parameter = |parameter: &GenericParam| match parameter {
                GenericParam::Lifetime(parameter) => parameter.lifetime.ident == name,
                GenericParam::Type(parameter) => parameter.ident == name,
                GenericParam::Const(parameter) => parameter.ident == name,
            };
            name != "Self" && !generics.params.iter().any(is_parameter)
        }
        TokenTree::Punct(_) | TokenTree::Literal(_) => true,
    })
}
