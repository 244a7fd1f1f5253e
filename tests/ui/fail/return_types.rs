#![allow(unused)]

use mcpwright::prelude::*;

struct Plain;

#[mcp_tool]
async fn lacks_traits() -> Plain { Plain }

#[mcp_tool]
async fn success_lacks_traits() -> Result<Plain, ToolError> { Ok(Plain) }

#[mcp_tool]
async fn unit_error() -> Result<u8, ()> { Err(()) }

#[mcp_resource(uri = "plain://")]
fn resource() -> Option<Plain> { None }

#[mcp_prompt]
fn prompt() -> u8 { 0 }

fn main() {}
