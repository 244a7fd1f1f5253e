//! File arguments, where `-` is standard input.

use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use mcpwright_codegen::Diagnostic;
use mcpwright_codegen::load::{self, Input, Loaded};
use mcpwright_contract::model::Contract;
use serde_json::{Map, Value};

use crate::outcome::Failure;
use crate::terminal;

pub fn open(path: &Path) -> Result<Input, Failure> {
    static STDIN_IS_READ: AtomicBool = AtomicBool::new(false);
    if let Some(url) = path.to_str()
        && (url.starts_with("http://") || url.starts_with("https://"))
    {
        let error = Diagnostic::error(format!("{url} is a URL, and a file is needed here"));
        let help = format!("`mcpwright export {url}` prints a server's contract; pipe that to `-`");
        return Err(error.help(help).into());
    }
    if path != Path::new("-") {
        return Ok(read_pipe(path).unwrap_or_else(|| path.into()));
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

/// A command may load its input twice, and a pipe, as from `<(…)`, can be read once.
fn read_pipe(path: &Path) -> Option<Input> {
    let kind = fs::metadata(path).ok()?;
    (!kind.is_file() && !kind.is_dir()).then(|| read(path))?
}

/// `None` leaves it to the loader to say why the file cannot be read.
pub fn read(path: &Path) -> Option<Input> {
    Some(Input::bytes(
        path.display().to_string(),
        fs::read(path).ok()?,
    ))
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

/// The object that `--args` holds, or names with `@FILE` or `-`.
pub fn arguments(given: &str) -> Result<Map<String, Value>, Failure> {
    let input = match given.strip_prefix('@').or((given == "-").then_some("-")) {
        Some(path) => open(Path::new(path))?,
        None => Input::bytes("--args", given),
    };
    match load::document(&input)?.value {
        Value::Object(arguments) => Ok(arguments),
        _ => Err(Failure::new(
            r#"`--args` must be an object, such as {"city": "Oslo"}"#,
        )),
    }
}
