//! Turns contract files into typed Rust, for build.rs and the CLI.

mod diagnostic;
pub mod load;
mod pointer;
mod references;

pub use diagnostic::{Diagnostic, Error, Place, Severity, printable_lines};
