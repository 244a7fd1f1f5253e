//! Serves the files of the current folder, and nothing outside it.

use std::io::{self, ErrorKind};

use mcpwright::path::join_within;
use mcpwright::prelude::*;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

/// A file under the folder that the server was started in.
#[mcp_resource(uri = "files:///{+path}", list = top_level)]
fn file(#[complete(names_like)] path: String) -> io::Result<Option<ResourceContents>> {
    match std::fs::read(join_within(".", path)?).map(String::from_utf8) {
        Ok(Ok(text)) => Ok(Some(ResourceContents::text(text))),
        Ok(Err(binary)) => Ok(Some(ResourceContents::blob(binary.into_bytes()))),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

fn top_level(_: Context) -> io::Result<Vec<Resource>> {
    let listed = |name: String| {
        Resource::new(
            format!("files:///{}", utf8_percent_encode(&name, RESERVED)),
            name,
        )
    };
    Ok(file_names()?.into_iter().map(listed).collect())
}

fn names_like(request: Completion) -> io::Result<Vec<String>> {
    Ok(request.matching(file_names()?))
}

fn file_names() -> io::Result<Vec<String>> {
    let files = std::fs::read_dir(".")?
        .flatten()
        .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    Ok(files
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect())
}

fn main() -> std::process::ExitCode {
    Server::new("files", "1.0.0")
        .with(routes![file])
        .without_subscriptions()
        .run()
}
