#![allow(unused)]

use std::cell::{Cell, RefCell};

use mcpwright::prelude::*;

#[derive(Default)]
struct Counter {
    count: Cell<u8>,
    names: RefCell<Vec<String>>,
}

#[mcp_server]
impl Counter {
    #[mcp_tool]
    fn plain(&self) {}

    #[mcp_prompt]
    async fn waiting(&self, #[complete(Self::names)] name: String) -> String { name }

    async fn names(&self, request: Completion) -> Vec<String> { Vec::new() }
}

fn main() {
    Server::new("counter", "1").with(Counter::default());
}
