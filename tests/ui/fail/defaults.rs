#![allow(unused)]

use mcpwright::prelude::*;

#[mcp_tool]
fn above(#[schema(maximum = 10, default = 20)] count: u32) {}

#[mcp_tool]
fn on_the_bounds(#[schema(minimum = -1, maximum = -1, default = -1)] count: i8) {}

#[mcp_type]
struct Fields {
    #[schema(default = 0.0, exclusive_minimum = 0)]
    rate: f64,
    #[schema(min_length = 1, default = "")]
    name: String,
    #[schema(max_length = 1, default = "é")]
    letter: String,
}

fn main() {}
