//! JSON Schema.

mod fault;
pub mod walk;

pub use fault::{Fault, Faults};
