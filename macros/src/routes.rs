//! `routes!`: the routes of annotated functions, in order.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Path, Token};

use crate::function::hidden_name;
use crate::options;

struct Entry {
    conditions: TokenStream,
    name: String,
    hidden: Path,
}

impl Parse for Entry {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let conditions = options::conditions(&Attribute::parse_outer(input)?);
        let advice = "write the paths of annotated functions, as in `routes![search, notes::read]`";
        let mut hidden =
            Path::parse_mod_style(input).map_err(|error| syn::Error::new(error.span(), advice))?;
        if !input.is_empty() && !input.peek(Token![,]) {
            return Err(input.error(advice));
        }
        let mut name = String::new();
        if let Some(last) = hidden.segments.last_mut() {
            name = last.ident.to_string();
            last.ident = hidden_name(&last.ident);
        }
        Ok(Self {
            conditions,
            name,
            hidden,
        })
    }
}

impl Entry {
    /// Its owner is spelled like a type. That only picks the form with the better error: a module still works.
    fn may_be_method(&self) -> bool {
        let owner = self.hidden.segments.iter().nth_back(1);
        owner.is_some_and(|owner| owner.ident.to_string().starts_with(char::is_uppercase))
    }

    fn id(&self) -> TokenStream {
        let (conditions, hidden) = (&self.conditions, &self.hidden);
        match (self.may_be_method(), conditions.is_empty()) {
            (true, _) => quote!(0),
            (false, true) => quote!(#hidden.id),
            (false, false) => quote!([#conditions #hidden.id, 0][0]),
        }
    }

    fn route(&self) -> TokenStream {
        let (conditions, hidden) = (&self.conditions, &self.hidden);
        match self.may_be_method() {
            true => quote!(#conditions ::mcpwright::__derive::listed(#hidden)),
            false => quote!(#conditions (#hidden.route)()),
        }
    }
}

pub fn expand(tokens: TokenStream) -> TokenStream {
    let entries = match Punctuated::<Entry, Token![,]>::parse_terminated.parse2(tokens) {
        Ok(entries) => entries,
        Err(error) => {
            let error = error.to_compile_error();
            return quote!({ #error ::mcpwright::Routes::default() });
        }
    };
    let ids = entries.iter().map(Entry::id);
    let checks = entries.iter().enumerate().map(|(index, Entry { name, hidden, .. })| {
        let message = format!("an earlier route has the name or URI of `{name}`; remove one, or give it another `name` or `uri`");
        quote_spanned!(hidden.span()=> const _: () = if __MCP_REPEATS[#index] { ::core::panic!(#message) };)
    });
    let routes = entries.iter().map(Entry::route);
    let (count, slots) = (entries.len(), entries.len() * 2 + 1);
    quote!({
        const __MCP_REPEATS: [bool; #count] = ::mcpwright::__derive::repeats::<#count, #slots>([#(#ids),*]);
        #(#checks)*
        <::mcpwright::Routes as ::core::iter::FromIterator<::mcpwright::Route>>::from_iter([#(#routes),*])
    })
}
