//! Turns contract files into typed Rust, for build.rs and the CLI. Start at [`Generator`].

mod ask;
mod diagnostic;
mod emit;
mod entries;
mod generator;
pub mod load;
mod module;
mod names;
mod pointer;
mod references;
mod text;
mod types;

pub use ask::Ask;
pub use diagnostic::{Diagnostic, Error, Place, Severity};
pub use emit::Method;
#[doc(hidden)]
pub use emit::plan::emit as emit_plan;
pub use generator::Generator;
pub use module::Module;
#[doc(hidden)]
pub use text::{printable_lines, visible_json};
