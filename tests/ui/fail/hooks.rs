#![allow(unused)]

use mcpwright::{Access, prelude::*};

#[mcp_prompt]
fn review(#[complete(takes_text)] branch: String, #[complete(gives_text)] tag: String) -> String { branch }

fn takes_text(typed: &str) -> Vec<String> { Vec::new() }

async fn gives_text(request: Completion) -> String { String::new() }

struct App;

#[mcp_server]
impl App {
    #[mcp_resource(uri = "notes://{id}", list = Self::takes_nothing, authorize = Self::may_fail)]
    fn note(&self, id: u8) -> u8 { id }

    async fn takes_nothing(&self) -> Vec<Resource> { Vec::new() }

    fn may_fail(&self, access: Access) -> Result<bool, ToolError> { Ok(true) }
}

fn main() {}
