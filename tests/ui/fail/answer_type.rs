#![allow(unused)]

use mcpwright::prelude::*;

struct Plain;

#[mcp_tool]
async fn no_answer(#[ask(Form::new("Which?"))] plain: Plain) {}

#[mcp_tool]
async fn no_inner_answer(#[ask(Form::new("Which?"))] plain: Answer<Plain>) {}

fn main() {}
