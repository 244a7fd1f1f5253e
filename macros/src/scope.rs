//! schemars' derive, in a scope that has the names which it writes bare.
//!
//! For a default it writes `Some`, `None` and `serde`, which the user may have shadowed or may not depend on.
//! A derive writes beside its item, so it is given a copy of the item in a block, and the copy is then discarded.

use proc_macro2::TokenStream;
use quote::quote;

pub fn derive_json_schema(item: TokenStream) -> TokenStream {
    quote! {
        const _: () = {
            #[allow(unused_imports)]
            use ::{core::option::Option::{None, Some}, mcpwright::__derive::serde};

            #[derive(::mcpwright::__derive::schemars::JsonSchema)]
            #[::mcpwright::__derive::discard]
            #item
        };
    }
}
