#![allow(unused)]

use mcpwright::prelude::*;

#[mcp_type(deny_unknown_fields)]
struct Page {
    #[serde(skip)]
    #[schema(minimum = 1)]
    cached: u8,
}

#[mcp_type]
struct Id(#[schema(rename = "id")] u8);

#[mcp_type]
enum Unit {
    #[schema(min_length = 1)]
    Metre,
}

#[mcp_tool]
fn tool(
    #[schema(flatten, min_properties = 1)] page: Page,
    #[serde(default)] limit: u8,
    #[complete(suggest)] word: String,
) {
}

#[mcp_prompt]
fn prompt(#[schema(header = "Tenant")] tenant: String) -> String {
    tenant
}

fn main() {}
