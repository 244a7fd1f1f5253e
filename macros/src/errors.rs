//! Collects every independent mistake, so that one build reports them all.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    pub fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(tokens, message));
    }

    pub fn ok<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.push(error)).ok()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}

impl ToTokens for Errors {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.0.iter().map(syn::Error::to_compile_error));
    }
}

/// "did you mean `x`?" if a name is close, and otherwise the whole list.
pub fn suggest(wrong: &str, names: &[&str]) -> String {
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let distances = names.iter().map(|name| {
        (
            strsim::damerau_levenshtein(&plain(wrong), &plain(name)),
            name,
        )
    });
    match distances.min_by_key(|&(distance, _)| distance) {
        Some((distance, name)) if distance <= wrong.len() / 3 => format!("did you mean `{name}`?"),
        _ => format!("write one of `{}`", names.join("`, `")),
    }
}
