//! Turns contract files into typed Rust, for build.rs and the CLI.
