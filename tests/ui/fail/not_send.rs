#![allow(unused)]

use mcpwright::prelude::*;

#[mcp_tool]
async fn count() -> u8 {
    let shared = std::rc::Rc::new(1);
    std::future::ready(()).await;
    *shared
}

fn main() {}
