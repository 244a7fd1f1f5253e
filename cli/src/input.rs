//! File arguments, where `-` is standard input.

use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use mcpwright_codegen::load::{self, Input, Loaded};
use mcpwright_contract::model::Contract;

use crate::outcome::Failure;
use crate::terminal;

pub fn open(path: &Path) -> Result<Input, Failure> {
    static STDIN_IS_READ: AtomicBool = AtomicBool::new(false);
    if path != Path::new("-") {
        return Ok(path.into());
    }
    if STDIN_IS_READ.swap(true, Ordering::Relaxed) {
        return Err(Failure::new(
            "`-` is given twice, and standard input can be read once",
        ));
    }
    let mut bytes = Vec::new();
    match io::stdin().read_to_end(&mut bytes) {
        Ok(_) => Ok(Input::bytes("stdin", bytes)),
        Err(error) => Err(Failure::new(format!("cannot read standard input: {error}"))),
    }
}

pub fn open_all(paths: &[impl AsRef<Path>]) -> Result<Vec<Input>, Failure> {
    paths.iter().map(|path| open(path.as_ref())).collect()
}

/// Loads a contract to report on it, and prints its warnings.
pub fn contract(path: &Path) -> Result<Loaded<Contract>, Failure> {
    let loaded = load::contract_to_inspect(&[open(path)?])?;
    terminal::report(&loaded.warnings);
    Ok(loaded)
}
