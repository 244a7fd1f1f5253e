#![allow(unused)]

use mcpwright::prelude::*;

#[mcp_resource]
fn no_uri() -> u8 { 0 }

#[mcp_resource(uri = "today")]
fn no_scheme() -> u8 { 0 }

#[mcp_resource(uri = "notes://{id")]
fn unclosed(id: u8) -> u8 { id }

#[mcp_resource(uri = "notes://{title}/{page}")]
fn no_parameter(titel: String) -> u8 { 0 }

#[mcp_resource(uri = "notes://{id}")]
fn no_variable(id: u8, page: u8, context: Context) -> u8 { id }

#[mcp_resource(uri = "notes://a", priority = 2, audience = ["model"], cache_public, list = notes)]
fn wrong_values() -> u8 { 0 }

async fn notes(context: Context) -> Result<Vec<Resource>, ToolError> { Ok(Vec::new()) }

fn main() {}
