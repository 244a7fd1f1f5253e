//! Tokens as source text.

use proc_macro2::TokenStream;
use quote::quote;
use serde_json::Value;

use crate::text::visible_json;

const ITEM_STARTS: [&str; 7] = ["///", "#[", "pub ", "impl", "fn ", "mod ", "static "];

/// Source text, formatted a few items at a time: a syntax tree is some thirty times its text.
#[derive(Default)]
pub struct Layout {
    text: String,
    /// How many modules are open.
    depth: usize,
    is_after_item: bool,
}

impl Layout {
    pub fn items(&mut self, items: TokenStream) -> syn::Result<()> {
        self.format(items)?.lines().for_each(|line| self.line(line));
        Ok(())
    }

    /// `head` is all that stands before the module's braces.
    pub fn module<E: From<syn::Error>>(
        &mut self,
        head: TokenStream,
        fill: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let empty = self.format(quote!(#head {}))?;
        let opening = empty.trim_end_matches('}');
        opening.lines().for_each(|line| self.line(line));
        self.depth += 1;
        fill(self)?;
        self.depth -= 1;
        self.line(&format!("{}}}", "    ".repeat(self.depth)));
        Ok(())
    }

    pub fn into_text(self) -> String {
        self.text
    }

    /// Where a line breaks depends on its indentation, so items are formatted at their depth.
    fn format(&self, items: TokenStream) -> syn::Result<String> {
        let nested = (0..self.depth).fold(items, |inner, _| quote!(mod around { #inner }));
        let text = prettyplease::unparse(&syn::parse2(nested)?);
        let mut lines: Vec<_> = text.lines().skip(self.depth).collect();
        lines.truncate(lines.len().saturating_sub(self.depth));
        Ok(lines.join("\n"))
    }

    /// Adds the blank lines between items that prettyplease leaves out.
    fn line(&mut self, line: &str) {
        let code = line.trim_start();
        if self.is_after_item && ITEM_STARTS.iter().any(|start| code.starts_with(start)) {
            self.text.push('\n');
        }
        self.is_after_item = code.ends_with(['}', ';']) && !code.starts_with("///");
        self.text.push_str(line);
        self.text.push('\n');
    }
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
        .unwrap_or_else(|_| quote!(#json))
}
