//! Makes each page the documentation of a module, so that no new page goes untested.

use std::fmt::Write;
use std::path::Path;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(&std::env::var("CARGO_MANIFEST_DIR")?).join("../..");
    println!("cargo::rerun-if-changed=../../docs");
    let mut pages = vec![root.join("README.md")];
    for entry in root.join("docs").read_dir()? {
        pages.extend(
            Some(entry?.path())
                .filter(|path| path.extension().is_some_and(|ending| ending == "md")),
        );
    }
    let mut modules = String::new();
    for page in pages {
        let name = page
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
            .replace('-', "_");
        writeln!(modules, "#[doc = include_str!({page:?})] mod {name} {{}}")?;
    }
    Ok(std::fs::write(
        Path::new(&std::env::var("OUT_DIR")?).join("pages.rs"),
        modules,
    )?)
}
