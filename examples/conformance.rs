//! The fixtures that the official conformance suite calls, written with the public API.
//! Their names and texts are those that the suite asks for. `.ci/suites/conformance.sh` runs it.

#[path = "conformance/library.rs"]
mod library;
#[path = "conformance/questions.rs"]
mod questions;
#[path = "conformance/tasks.rs"]
mod tasks;
#[path = "conformance/tools.rs"]
mod tools;

use mcpwright::prelude::*;

/// One red pixel.
const PNG: &[u8] =
    b"\x89PNG\x0d\x0a\x1a\x0a\0\0\0\x0dIHDR\0\0\0\x01\0\0\0\x01\x08\x02\0\0\0\x90wS\xde\
    \0\0\0\x0cIDATx\x9cc\xf8\xcf\xc0\0\0\x03\x01\x01\0\xc9\xfe\x92\xef\0\0\0\0IEND\xaeB\x60\x82";

#[mcp_type]
struct Name {
    name: String,
}

fn embedded_text(uri: &str, text: &str) -> Content {
    Content::embedded(uri, ResourceContents::text(text).mime_type("text/plain"))
}

fn main() -> Result<std::process::ExitCode, mcpwright::FormError> {
    let server = Server::new("conformance", "1.0.0")
        .with(tools::Tools)
        .with(tools::with_raw_schema())
        .with(library::Library)
        .with(questions::Questions::new()?)
        .with(tasks::Tasks);
    Ok(server.run())
}
