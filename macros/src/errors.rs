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

/// "did you mean `x`?" if a name is close.
pub fn guess(wrong: &str, names: &[&str]) -> Option<String> {
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let distance = |name: &str| strsim::damerau_levenshtein(&plain(wrong), &plain(name));
    let nearest = names.iter().min_by_key(|name| distance(name))?;
    (distance(nearest) <= wrong.len() / 3).then(|| format!("did you mean `{nearest}`?"))
}

/// A [`guess`], or else the whole list.
pub fn suggest(wrong: &str, names: &[&str]) -> String {
    guess(wrong, names).unwrap_or_else(|| format!("write one of `{}`", names.join("`, `")))
}
