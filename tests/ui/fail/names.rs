#![allow(unused)]

use mcpwright::prelude::*;

#[mcp_tool(name = "read file")]
fn spaced() {}

#[mcp_tool(name = "")]
fn empty() {}

#[mcp_tool]
fn größe() {}

#[mcp_prompt(name = "")]
fn prompt() -> String {
    String::new()
}

#[mcp_tool]
fn twice(a: u8, #[schema(rename = "a")] b: u8) {}

fn main() {
    Server::new("names", "1").with(routes![spaced, empty, größe, prompt, twice]);
}
