//! The JSON Schema Test Suite.

use std::path::Path;

use mcpwright_contract::schema::{Draft, SchemaErrors, Validator};
use serde_json::Value;

use super::{entries, read, shared};

/// Each dialect, its folder, and the number of its required tests.
pub const DRAFTS: [(Draft, &str, usize); 2] = [
    (Draft::Draft2020, "draft2020-12", 1299),
    (Draft::Draft07, "draft7", 927),
];

/// A schema, and values that must pass or fail it.
pub struct Group {
    /// The name of its file.
    pub file: String,
    /// What it is about.
    pub description: String,
    /// The schema, compiled.
    pub validator: Result<Validator, SchemaErrors>,
    /// Objects with a `description`, the `data`, and whether that is `valid`.
    pub tests: Vec<Value>,
}

/// The groups in the files directly in `folder`, with the suite's remotes given as documents.
pub fn groups(folder: &str, draft: Draft, asserts_formats: bool) -> Vec<Group> {
    let mut remotes = Vec::new();
    add_remotes(
        &shared("json-schema-suite/remotes"),
        "http://localhost:1234",
        &mut remotes,
    );
    let builder = Validator::builder()
        .default_draft(draft)
        .assert_formats(asserts_formats);
    let builder = remotes.iter().fold(builder, |builder, (uri, remote)| {
        builder.document(uri, remote)
    });
    let mut groups = Vec::new();
    for (file, path) in entries(&shared(&format!("json-schema-suite/tests/{folder}"))) {
        if path.is_file() {
            groups.extend(
                read(&path)
                    .as_array()
                    .expect("groups")
                    .iter()
                    .map(|group| Group {
                        file: file.clone(),
                        description: group["description"].to_string(),
                        validator: builder.build(&group["schema"]),
                        tests: group["tests"].as_array().expect("tests").clone(),
                    }),
            );
        }
    }
    groups
}

fn add_remotes(folder: &Path, uri: &str, remotes: &mut Vec<(String, Value)>) {
    for (name, path) in entries(folder) {
        if path.is_dir() {
            add_remotes(&path, &format!("{uri}/{name}"), remotes);
        } else {
            remotes.push((format!("{uri}/{name}"), read(&path)));
        }
    }
}
