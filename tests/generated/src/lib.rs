//! Tests of generated code. Each contract is compiled here, and seeded values are sent through it.
#![cfg(test)]

mod desk;
mod echo;
mod losses;
mod round_trip;
mod types;

include!(concat!(env!("OUT_DIR"), "/index.rs"));
