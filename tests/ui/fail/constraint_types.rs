#![allow(unused)]

use mcpwright::prelude::*;

type Count = Option<u32>;

#[mcp_type]
struct Row {
    #[schema(minimum = 1)]
    name: String,
    #[schema(min_properties = 1)]
    flag: bool,
}

#[mcp_tool]
fn search(
    #[schema(min_length = 1)] count: Count,
    #[schema(max_items = 3)] text: &str,
    #[schema(pattern = "^a")] tags: Vec<String>,
    #[schema(default = true)] limit: u8,
) {
}

fn main() {}
