//! Annotated functions and derived schemas.

mod defaults;
mod hooks;
mod losses;
mod mistakes;
mod prompts_and_resources;
mod questions;
mod schemas;
mod support;
mod tools;
