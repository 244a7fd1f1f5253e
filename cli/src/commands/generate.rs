//! `mcpwright generate`

use std::path::{Path, PathBuf};

use mcpwright_codegen::{Diagnostic, Generator, Method};

use crate::outcome::{Outcome, Status};
use crate::{input, missing, terminal};

/// Write the Rust module for a contract, as a build script would
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mcpwright generate contract.json -o src/contract.rs
  mcpwright generate contract.json -o src/contract.rs --check
  mcpwright generate order.schema.json -o src/order.rs --types-only
  mcpwright generate contract.json --missing")]
pub struct Generate {
    /// Contract files or folders, which together make one contract
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The file to write, or `-`
    #[arg(
        short,
        long,
        value_name = "OUT.rs",
        required_unless_present = "missing"
    )]
    output: Option<PathBuf>,

    /// Write nothing, and fail if the file is not up to date
    #[arg(long, requires = "output")]
    check: bool,

    /// Generate types and validators, and no handlers
    #[arg(long)]
    types_only: bool,

    /// Write nothing; print the methods that the crate here has yet to implement
    #[arg(long, conflicts_with_all = ["output", "types_only"])]
    missing: bool,

    /// One more derive for every type, by its full path; may be repeated
    #[arg(long, value_name = "PATH")]
    derive: Vec<String>,

    /// Use your own type for a generated one; may be repeated
    #[arg(long, value_name = "NAME=PATH", value_parser = pair)]
    replace_type: Vec<(String, String)>,

    /// Use your own type for a `format`; may be repeated
    #[arg(long, value_name = "FORMAT=PATH", value_parser = pair)]
    replace_format: Vec<(String, String)>,
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(key, path)| (key.to_owned(), path.to_owned()))
        .ok_or("expected an `=`")
}

impl Generate {
    pub fn run(self) -> Outcome {
        let mut generator = input::open_all(&self.files)?
            .into_iter()
            .fold(Generator::new(), Generator::contract);
        generator = self.derive.iter().fold(generator, Generator::derive);
        generator = self
            .replace_type
            .iter()
            .fold(generator, |generator, (name, path)| {
                generator.replace_type(name, path)
            });
        generator = self
            .replace_format
            .iter()
            .fold(generator, |generator, (name, path)| {
                generator.replace_format(name, path)
            });
        let module = if self.types_only {
            generator.types_only()
        } else {
            generator
        }
        .render()?;
        terminal::report(&module.warnings);
        match self.output {
            None => {
                let lacking = missing::methods(Path::new("."), &module.methods);
                print_stubs(&lacking.unwrap_or_else(|| module.methods.iter().collect()))
            }
            Some(path) if self.check && module.is_written_to(&path) => Ok(Status::Fine),
            Some(path) if self.check => {
                let stale = Diagnostic::error(format!(
                    "{} is not what the contract generates",
                    path.display()
                ));
                terminal::report(&[stale.help("run this command without `--check`")]);
                Ok(Status::Finding)
            }
            Some(path) if path == Path::new("-") => {
                terminal::print(module.code.trim_end()).map(|()| Status::Fine)
            }
            Some(path) => {
                module.write(&path)?;
                print_stubs(&missing::methods(&path, &module.methods).unwrap_or_default())
                    .map(|_| Status::Fine)
            }
        }
    }
}

fn print_stubs(methods: &[&Method]) -> Outcome {
    if methods.is_empty() {
        return Ok(Status::Fine);
    }
    terminal::note("Paste into your `impl Handlers`:\n");
    terminal::print(
        methods
            .iter()
            .map(|method| method.stub.as_str())
            .collect::<Vec<_>>()
            .join("\n\n"),
    )?;
    Ok(Status::Finding)
}
