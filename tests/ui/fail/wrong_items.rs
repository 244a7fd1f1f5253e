#![allow(unused)]

use mcpwright::prelude::*;

#[mcp_tool]
struct NoFunction;

#[mcp_type]
fn no_type() {}

#[mcp_server]
struct NoBlock;

#[mcp_server]
impl NoFunction {}

fn main() {
    routes![no_type()];
}
