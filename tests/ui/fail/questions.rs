#![allow(unused)]

use mcpwright::prelude::*;

#[mcp_type]
struct Style {
    language: String,
}

#[mcp_tool]
async fn out_of_order(
    #[ask(Confirm::new(format!("Use {style:?}?")))] _ok: Confirmed,
    #[ask(Form::new("Which?"))] style: Style,
) {
}

#[mcp_tool]
async fn malformed(#[ask] _ok: Confirmed, #[ask(ListRoots)] #[ask(ListRoots)] _: Roots) {}

#[mcp_tool]
async fn constrained(#[ask(Form::new("Which?"))] #[schema(title = "Style")] style: Style) {}

#[mcp_tool]
async fn mismatched(#[ask(ListRoots)] _ok: Confirmed) {}

#[mcp_tool]
async fn not_asked(_ok: Confirmed) {}

#[mcp_tool]
fn as_a_flag(#[ask(Confirm::new("Go on?"))] ok: bool) {}

fn main() {}
