#![allow(unused)]

use mcpwright::prelude::*;

struct Plain;

#[mcp_tool]
async fn lacks_traits(plain: Plain) {}

#[mcp_tool(task = "optional")]
async fn cannot_wait(task: Task) {}

#[mcp_tool]
fn unnamed(_: u8, _: Context) {}

#[mcp_tool]
fn borrows(words: Vec<&str>, text: &mut String, any: impl ToString) {}

fn main() {}
