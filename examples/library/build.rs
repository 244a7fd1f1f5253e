//! Turns the contract into types and a `Handlers` trait.

use mcpwright_codegen::{Ask, Error, Generator};

fn main() -> Result<(), Error> {
    Generator::new()
        .contract("contract.yaml")
        .ask(Ask::new("remove_book", "approval", "mcpwright::Confirmed"))
        .generate()
}
