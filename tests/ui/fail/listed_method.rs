#![allow(unused)]

use mcpwright::prelude::*;

struct App;

#[mcp_server]
impl App {
    #[mcp_tool]
    fn search(&self) {}
}

fn main() {
    routes![App::search];
}
