#![allow(unused)]

use mcpwright::prelude::*;

#[mcp_tool]
fn values(
    #[schema(minLength = 1)] misspelt: String,
    #[schema(minimum = 1, minimum = 2)] repeated: u8,
    #[schema(minimum = 5, maximum = 1)] crossed: u8,
    #[schema(min_items = 2, max_items = 1)] crossed_items: Vec<u8>,
    #[schema(min_length = -1)] negative: String,
    #[schema(multiple_of = 0, maximum = "9")] not_numbers: u8,
    #[schema(pattern = "(a")] unclosed: String,
    #[schema(format = "datetime")] unknown_format: String,
    #[schema(header = "Tenant Id")] spaced: String,
    #[schema(items = 1)] not_nested: Vec<u8>,
    #[schema] bare: u8,
) {
}

fn main() {}
