//! The loader and the generator. `tests/generated` compiles and runs what they write.

mod diagnostics;
mod forms;
mod generator;
mod references;
mod slips;

use std::fs;

use mcpwright_codegen::load::{self, Input, Loaded};
use mcpwright_contract::model::Contract;
use tempfile::TempDir;

fn loaded(name: &str, text: impl Into<Vec<u8>>) -> Loaded<Contract> {
    load::contract(&[Input::bytes(name, text)]).unwrap()
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}
