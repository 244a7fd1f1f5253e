//! Mistakes in a contract, and what hosts are known to refuse. `Linter` needs the feature `lint`.

// The generator warns of these too, and should not have to compile the rest.
#[doc(hidden)]
pub mod ignored;

#[cfg(feature = "lint")]
mod constructs;
#[cfg(feature = "lint")]
mod definitions;
#[cfg(feature = "lint")]
mod finding;
#[cfg(feature = "lint")]
mod hosts;
#[cfg(feature = "lint")]
mod linter;
#[cfg(feature = "lint")]
mod reports;
#[cfg(feature = "lint")]
mod rules;
#[cfg(feature = "lint")]
mod schemas;

#[cfg(feature = "lint")]
pub use self::{finding::Finding, hosts::Host, linter::Linter};
