#![allow(unused)]

use mcpwright::prelude::*;

#[mcp_tool]
fn generic<T: Default>(value: T) {}

#[mcp_tool]
fn opaque() -> impl ToString { 0 }

#[mcp_tool]
unsafe fn unchecked() {}

struct App;

impl App {
    #[mcp_tool]
    fn outside_a_server(&self) {}
}

#[mcp_server(name = "app")]
impl App {
    #[mcp_tool]
    fn exclusive(&mut self) {}
}

fn main() {
    Server::new("signatures", "1").with(App).with(routes![generic, opaque, unchecked]);
}
