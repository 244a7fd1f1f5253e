#![allow(unused)]

use mcpwright::prelude::*;

fn search() {}

fn main() {
    routes![search];
}
