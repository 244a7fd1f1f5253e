//! Tokens as source text.

use proc_macro2::TokenStream;
use serde_json::Value;

use crate::text::visible_json;

const ITEM_STARTS: [&str; 7] = ["///", "#[", "pub ", "impl", "fn ", "mod ", "static "];

/// Formats items, with the blank lines between them that prettyplease leaves out.
pub fn format(items: TokenStream) -> Result<String, syn::Error> {
    let dense = prettyplease::unparse(&syn::parse2(items)?);
    let mut text = String::with_capacity(dense.len() * 11 / 10);
    let mut after_item = false;
    for line in dense.lines() {
        let code = line.trim_start();
        if after_item && ITEM_STARTS.iter().any(|start| code.starts_with(start)) {
            text.push('\n');
        }
        after_item = code.ends_with(['}', ';']) && !code.starts_with("///");
        text.push_str(line);
        text.push('\n');
    }
    Ok(text)
}

/// A raw string literal of one line of JSON.
pub fn json_literal(value: &Value) -> TokenStream {
    let json = visible_json(&value.to_string());
    let longest = json
        .split('"')
        .skip(1)
        .map(|after| after.len() - after.trim_start_matches('#').len())
        .max();
    let hashes = "#".repeat(longest.map_or(0, |longest| longest + 1));
    // Rust allows 255 hashes.
    format!("r{hashes}\"{json}\"{hashes}")
        .parse()
        .unwrap_or_else(|_| quote::quote!(#json))
}
