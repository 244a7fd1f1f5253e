//! The attribute macros of mcpwright. Use them through that crate.

mod errors;
mod keywords;
mod options;
mod serde;
mod tokens;
mod types;

use proc_macro::TokenStream;

/// Derives `Serialize`, `Deserialize` and `JsonSchema`, and reads `#[schema(…)]`.
#[proc_macro_attribute]
pub fn mcp_type(arguments: TokenStream, item: TokenStream) -> TokenStream {
    types::expand(arguments.into(), item.into()).into()
}
