//! Files, each read and parsed once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use serde_json::Value;

use super::Input;
use super::syntax::{self, Tree};
use crate::diagnostic::{Diagnostic, Place, Text};
use crate::pointer;

const EXTENSIONS: [&str; 6] = ["json", "jsonc", "json5", "jsonl", "yaml", "yml"];

pub(super) struct Source {
    /// Its references are relative to this path.
    pub path: PathBuf,
    text: Arc<Text>,
    tree: Tree,
}

impl Source {
    fn parse(path: &Path, bytes: &[u8]) -> Result<Self, Box<Diagnostic>> {
        let (content, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let text = Text::new(path.display().to_string(), content.into_owned());
        let fail = |message, span| Box::new(Diagnostic::error(message).at(Place::new(&text, span)));
        if malformed {
            let at = text.content.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err(fail(
                "the file is not UTF-8; save it in that encoding".into(),
                at..at + 1,
            ));
        }
        if text.content.starts_with("```") {
            return Err(fail(
                "this is a Markdown code block; remove its first and last lines".into(),
                0..3,
            ));
        }
        let parse = match extension(path).as_str() {
            "yaml" | "yml" => syntax::parse_yaml,
            other if EXTENSIONS.contains(&other) => syntax::parse_json,
            _ => syntax::parse_either,
        };
        let tree = parse(&text.content).map_err(|error| fail(error.message, error.span))?;
        Ok(Self {
            path: path.to_owned(),
            text,
            tree,
        })
    }

    /// Refuses what only a contract file may have, such as comments and bare keys.
    pub fn check_plain(&self) -> Result<(), Box<Diagnostic>> {
        if matches!(extension(&self.path).as_str(), "yaml" | "yml") {
            return Ok(());
        }
        syntax::check_plain_json(&self.text.content).map_err(|error| {
            let help = "a server takes no comments, trailing commas, single quotes or bare keys; \
                YAML needs the extension `.yaml`";
            let place = Place::new(&self.text, error.span);
            Diagnostic::error(error.message).help(help).at(place).into()
        })
    }
}

fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
}

/// A value in a file.
#[derive(Clone)]
pub(super) struct Site {
    pub source: Arc<Source>,
    pub pointer: String,
}

impl Site {
    pub fn with_pointer(&self, pointer: impl Into<String>) -> Self {
        Self {
            source: Arc::clone(&self.source),
            pointer: pointer.into(),
        }
    }

    pub fn child(&self, segment: impl ToString) -> Self {
        self.with_pointer(pointer::child(&self.pointer, segment))
    }

    pub fn below(&self, suffix: &str) -> Self {
        self.with_pointer(format!("{}{suffix}", self.pointer))
    }

    pub fn get(&self) -> Option<&Value> {
        self.source.tree.value.pointer(&self.pointer)
    }

    pub fn value(&self) -> &Value {
        self.get().unwrap_or(&Value::Null)
    }

    /// The second document of the file, if it has several.
    pub fn second_document(&self) -> Option<Self> {
        self.source.tree.is_several.then(|| self.with_pointer("/1"))
    }

    pub fn place(&self) -> Place {
        Place::new(
            &self.source.text,
            self.source.tree.spans.find(&self.pointer),
        )
    }

    /// Equal for two sites exactly when they are the same value of the same file.
    pub fn identity(&self) -> (PathBuf, String) {
        (self.source.path.clone(), self.pointer.clone())
    }

    /// What the value is called as a definition: its key, or its file's name.
    pub fn name(&self) -> String {
        pointer::segments(&self.pointer)
            .last()
            .unwrap_or_else(|| self.file_stem())
    }

    pub fn file_stem(&self) -> String {
        let name = self
            .source
            .path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        name.trim_end_matches(".schema").to_owned()
    }
}

#[derive(Default)]
pub(super) struct Sources {
    parsed: HashMap<PathBuf, Result<Site, Box<Diagnostic>>>,
    /// Every file and folder that was read.
    pub paths: Vec<PathBuf>,
}

impl Sources {
    pub fn open(&mut self, input: &Input) -> Result<Site, Box<Diagnostic>> {
        match input {
            Input::Path(path) => self.read(path),
            Input::Bytes { name, bytes } => Source::parse(Path::new(name), bytes).map(root),
        }
    }

    pub fn read(&mut self, path: &Path) -> Result<Site, Box<Diagnostic>> {
        let identity = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let parsed = self.parsed.entry(identity).or_insert_with(|| {
            self.paths.push(path.to_owned());
            let bytes = fs::read(path).map_err(|error| unreadable(path, &error))?;
            Source::parse(path, &bytes).map(root)
        });
        parsed.clone()
    }

    /// The JSON and YAML files directly in a folder, by name.
    pub fn list(&mut self, folder: &Path) -> Result<Vec<PathBuf>, Box<Diagnostic>> {
        self.paths.push(folder.to_owned());
        let mut files = fs::read_dir(folder)
            .and_then(|entries| {
                entries
                    .map(|entry| Ok(entry?.path()))
                    .collect::<io::Result<Vec<_>>>()
            })
            .map_err(|error| unreadable(folder, &error))?;
        files.retain(|path| {
            let hidden = path
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            !hidden && path.is_file() && EXTENSIONS.contains(&extension(path).as_str())
        });
        files.sort();
        if files.is_empty() {
            let message = format!("{} holds no JSON or YAML file", folder.display());
            return Err(Diagnostic::error(message).into());
        }
        Ok(files)
    }
}

fn root(source: Source) -> Site {
    Site {
        source: Arc::new(source),
        pointer: String::new(),
    }
}

fn unreadable(path: &Path, error: &io::Error) -> Box<Diagnostic> {
    Diagnostic::error(format!("cannot read {}: {error}", path.display())).into()
}
