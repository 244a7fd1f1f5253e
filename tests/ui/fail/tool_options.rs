#![allow(unused)]

use mcpwright::prelude::*;

#[mcp_tool(readonly, colour = "red", title = "A", title = "B")]
fn unknown_and_repeated() {}

#[mcp_tool(task = "always", timeout = 30, destructive = "yes", name = 7, scopes = 1)]
fn wrong_values(task: Task) {}

#[mcp_tool("name")]
fn no_key() {}

fn main() {}
