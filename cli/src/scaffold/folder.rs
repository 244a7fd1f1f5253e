//! The folder of a new crate, written whole or not at all.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use crate::outcome::Failure;

/// Names that cargo refuses for a binary, or that would hide a crate which the scaffold uses.
const RESERVED: [&str; 9] = [
    "build",
    "deps",
    "examples",
    "incremental",
    "core",
    "std",
    "test",
    "mcpwright",
    "mcpwright-codegen",
];

pub struct Folder(PathBuf);

impl Folder {
    /// Refuses a folder that holds anything but a git repository.
    pub fn empty(path: &Path) -> Result<Self, Failure> {
        let unusable = |error| Failure::new(format!("cannot use {}: {error}", path.display()));
        match fs::read_dir(path).map(|mut entries| {
            entries.all(|entry| entry.is_ok_and(|entry| entry.file_name() == ".git"))
        }) {
            Ok(true) => dunce::canonicalize(path).map(Self).map_err(unusable),
            Ok(false) => Err(Failure::new(format!("{} is not empty", path.display()))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                std::path::absolute(path).map(Self).map_err(unusable)
            }
            Err(error) => Err(unusable(error)),
        }
    }

    /// `given`, or the folder's own name.
    pub fn package_name(&self, given: Option<String>) -> Result<String, Failure> {
        let own = || {
            self.0
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .replace([' ', '.'], "-")
        };
        let name = given.unwrap_or_else(own);
        let is_legal = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        match (is_legal, RESERVED.contains(&name.as_str())) {
            (true, false) => Ok(name),
            (true, true) => Err(Failure::new(format!(
                "`{name}` is reserved, and cannot name a package; pass `--name`"
            ))),
            (false, _) => Err(Failure::new(format!(
                "`{name}` cannot name a package; pass `--name`, with a letter and then letters, digits, `-` or `_`"
            ))),
        }
    }

    /// cargo refuses a package that is inside a workspace and not a member of it.
    pub fn is_inside_workspace(&self) -> bool {
        let has_workspace = |folder: &Path| {
            fs::read_to_string(folder.join("Cargo.toml"))
                .is_ok_and(|manifest| manifest.lines().any(|line| line.starts_with("[workspace")))
        };
        self.0.ancestors().any(has_workspace)
    }

    pub fn write(&self, files: &[(String, Vec<u8>)]) -> Result<(), Failure> {
        let existed = self.0.exists();
        let write = || -> io::Result<()> {
            fs::create_dir_all(self.0.join("src"))?;
            files
                .iter()
                .try_for_each(|(path, content)| fs::write(self.0.join(path), content))
        };
        if let Err(error) = write() {
            // The first error is the one to report.
            files
                .iter()
                .for_each(|(path, _)| drop(fs::remove_file(self.0.join(path))));
            drop(fs::remove_dir(self.0.join("src")));
            if !existed {
                drop(fs::remove_dir(&self.0));
            }
            return Err(Failure::new(format!(
                "cannot write to {}: {error}",
                self.0.display()
            )));
        }
        // The code is readable as it is, so rustfmt need not be installed.
        drop(
            Command::new("rustfmt")
                .args(["--edition", "2024"])
                .arg(self.0.join("src/main.rs"))
                .stderr(Stdio::null())
                .status(),
        );
        Ok(())
    }
}
