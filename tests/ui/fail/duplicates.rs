#![allow(unused)]

use mcpwright::prelude::*;

#[mcp_tool]
fn search() {}

#[mcp_tool(name = "search")]
fn find() {}

#[mcp_prompt(name = "search")]
fn another_kind() -> String {
    String::new()
}

struct App;

#[mcp_server]
impl App {
    #[mcp_tool]
    fn add(&self) {}

    #[mcp_tool(name = "add")]
    fn sum(&self) {}

    #[mcp_tool]
    #[mcp_prompt]
    fn both(&self) {}
}

fn main() {
    Server::new("duplicates", "1").with(App).with(routes![search, find, another_kind]);
}
