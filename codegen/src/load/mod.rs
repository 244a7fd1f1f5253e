//! Reads contract files in any accepted form, and remembers where each part came from.
//!
//! ```
//! use mcpwright_codegen::load::{self, Input};
//!
//! let text = "name: ping\ninput_schema: { type: object }\n";
//! let loaded = load::contract(&[Input::bytes("ping.yaml", text)])?;
//! assert!(loaded.value.tool("ping").is_some());
//! assert_eq!(loaded.place("/tools/0/inputSchema").unwrap().line(), 2);
//! # Ok::<(), mcpwright_codegen::Error>(())
//! ```

mod bundle;
mod definition;
mod forms;
mod mend;
mod source;
mod syntax;
mod unknown;

use std::collections::HashMap;
use std::path::PathBuf;

use mcpwright_contract::lint::ignored;
use mcpwright_contract::mend::Mend;
use mcpwright_contract::model::{Contract, List};
use mcpwright_contract::schema::Validator;
use mcpwright_contract::schema::is_metaschema;
use serde_json::Value;

use self::source::{Site, Source, Sources};
pub use self::unknown::UnknownMember;
use crate::diagnostic::{Diagnostic, Error, Place, Severity};
use crate::pointer;

/// Something to load.
#[derive(Clone, Debug)]
pub enum Input {
    /// A file, or a folder of files.
    Path(PathBuf),
    /// A file's content. References in it are relative to `name`.
    Bytes {
        /// What messages call it. Its extension, if it has one, tells JSON from YAML.
        name: String,
        /// The content.
        bytes: Vec<u8>,
    },
}

impl Input {
    /// Content that is not in a file, such as standard input.
    pub fn bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::Bytes {
            name: name.into(),
            bytes: bytes.into(),
        }
    }
}

impl<P: Into<PathBuf>> From<P> for Input {
    fn from(path: P) -> Self {
        Self::Path(path.into())
    }
}

/// What was loaded, and from where.
pub struct Loaded<T> {
    /// The contract, schema or document.
    pub value: T,
    /// What was harmless, or mended.
    pub warnings: Vec<Diagnostic>,
    /// What was mended in schemas. Each is one of the warnings too.
    pub mends: Vec<Mend>,
    /// The members that are left out or look misspelt. Each is one of the warnings too.
    pub unknown_members: Vec<UnknownMember>,
    /// Every file and folder that was read.
    pub paths: Vec<PathBuf>,
    origins: Origins,
}

impl<T> Loaded<T> {
    /// Where the part at a JSON Pointer was written, or the nearest part around it.
    /// For a contract, the pointer is into [`Contract::to_value`].
    pub fn place(&self, pointer: &str) -> Option<Place> {
        self.origins.site(pointer).map(|site| site.place())
    }

    /// The name of the shared definition or the file that the schema at `at` is only a reference to.
    pub(crate) fn shared_name(&self, at: &str) -> Option<String> {
        let (site, holder) = (
            self.origins.site(at)?,
            self.origins.site(pointer::ancestors(at).nth(1)?)?,
        );
        let is_in_place =
            site.source.path == holder.source.path && site.pointer.starts_with(&holder.pointer);
        (!is_in_place).then(|| site.name())
    }

    pub(crate) fn file_stem(&self) -> String {
        self.origins
            .site("")
            .map(|site| site.file_stem())
            .unwrap_or_default()
    }
}

/// Loads one contract from all of `inputs`. Each schema in it is valid and stands alone.
pub fn contract(inputs: &[Input]) -> Result<Loaded<Contract>, Error> {
    contract_by(Loader::default(), inputs)
}

/// As [`contract`], for a report on it: a name that is defined twice is only a warning.
pub fn contract_to_inspect(inputs: &[Input]) -> Result<Loaded<Contract>, Error> {
    contract_by(
        Loader {
            allows_duplicates: true,
            ..Loader::default()
        },
        inputs,
    )
}

fn contract_by(mut loader: Loader, inputs: &[Input]) -> Result<Loaded<Contract>, Error> {
    let mut files = Vec::new();
    for input in inputs {
        match input {
            Input::Path(folder) if folder.is_dir() => files.extend(loader.open_folder(folder)),
            _ => files.extend(loader.open(input)),
        }
    }
    loader.add_files(&files);
    let contract = std::mem::take(&mut loader.contract);
    loader.finish(contract)
}

/// Loads a bare JSON Schema, valid and bundled. `None` if the input has another form, or is a
/// folder; [`contract`] reads those.
pub fn schema(input: &Input) -> Result<Option<Loaded<Value>>, Error> {
    if matches!(input, Input::Path(path) if path.is_dir()) {
        return Ok(None);
    }
    let mut loader = Loader::default();
    let schema = match loader.open(input) {
        Some(file) if !forms::is_bare_schema(file.value()) => return Ok(None),
        file => file.and_then(|file| loader.schema(&file, "")),
    };
    loader.finish(schema.unwrap_or_default()).map(Some)
}

/// Loads the one value of any JSON or YAML file, unchanged.
pub fn document(input: &Input) -> Result<Loaded<Value>, Error> {
    document_by(input, |_| Ok(()))
}

/// As [`document`], for a value that a server would be sent: only plain JSON is read, unless the
/// file's extension says YAML.
pub fn instance(input: &Input) -> Result<Loaded<Value>, Error> {
    document_by(input, Source::check_plain)
}

fn document_by(
    input: &Input,
    check: fn(&Source) -> Result<(), Box<Diagnostic>>,
) -> Result<Loaded<Value>, Error> {
    let mut loader = Loader::default();
    let value = loader.open(input).map(|file| {
        if let Some(second) = file.second_document() {
            let error = Diagnostic::error("this is a second value, and the file must hold one");
            loader.report(
                &second,
                error.help("put them in an array, or each in a file of its own"),
            );
        } else {
            loader.keep(check(&file.source));
        }
        loader.origins.insert(String::new(), file.clone());
        file.value().clone()
    });
    loader.finish(value.unwrap_or_default())
}

/// From a pointer into the result to where that part was written.
#[derive(Default)]
struct Origins(HashMap<String, Site>);

impl Origins {
    fn insert(&mut self, at: String, site: Site) {
        self.0.insert(at, site);
    }

    fn site(&self, at: &str) -> Option<Site> {
        pointer::ancestors(at)
            .find_map(|around| Some(self.0.get(around)?.below(&at[around.len()..])))
    }
}

#[derive(Default)]
struct Loader {
    sources: Sources,
    contract: Contract,
    origins: Origins,
    identities: HashMap<(List, String), Site>,
    allows_duplicates: bool,
    mends: Vec<Mend>,
    unknown_members: Vec<UnknownMember>,
    diagnostics: Vec<Diagnostic>,
}

impl Loader {
    fn open(&mut self, input: &Input) -> Option<Site> {
        let file = self.sources.open(input);
        self.keep(file)
    }

    fn keep<T>(&mut self, result: Result<T, Box<Diagnostic>>) -> Option<T> {
        result.map_err(|error| self.diagnostics.push(*error)).ok()
    }

    /// A diagnostic that already has a place, in a file that `site` refers to, keeps it.
    fn report(&mut self, site: &Site, mut diagnostic: Diagnostic) {
        diagnostic.place.get_or_insert_with(|| site.place());
        self.diagnostics.push(diagnostic);
    }

    fn report_at(&mut self, at: &str, diagnostic: Diagnostic) {
        self.diagnostics
            .push(diagnostic.at(self.origins.site(at).map(|site| site.place())));
    }

    fn report_mend(&mut self, mend: Mend) {
        self.report_at(&mend.pointer, Diagnostic::warning(&mend.message));
        self.mends.push(mend);
    }

    fn has_error_since(&self, count: usize) -> bool {
        self.diagnostics[count..]
            .iter()
            .any(|found| found.severity == Severity::Error)
    }

    /// The schema at `site`: bundled, mended and checked.
    fn schema(&mut self, site: &Site, at: &str) -> Option<Value> {
        let mut schema = self.bundle(site, at)?;
        for mut mend in mend::schema(&mut schema) {
            mend.pointer.insert_str(0, at);
            self.report_mend(mend);
        }
        for (pointer, message) in ignored::keywords(&schema) {
            let warning = Diagnostic::warning(message).rule(ignored::KEYWORD_RULE);
            self.report_at(&format!("{at}{pointer}"), warning);
        }
        for error in Validator::new(&schema)
            .err()
            .iter()
            .flat_map(|errors| errors.iter())
        {
            let mut found = Diagnostic::error(&error.message);
            let culprit = schema.pointer(&error.pointer).and_then(Value::as_str);
            if !cfg!(feature = "metaschemas")
                && error.pointer.ends_with("/$ref")
                && culprit.is_some_and(is_metaschema)
            {
                found = found.help("both `mcpwright` and `mcpwright-codegen` need that feature");
            }
            self.report_at(&format!("{at}{}", error.pointer), found);
        }
        Some(schema)
    }

    fn finish<T>(self, value: T) -> Result<Loaded<T>, Error> {
        let warnings = Error::check(self.diagnostics)?;
        Ok(Loaded {
            value,
            warnings,
            mends: self.mends,
            unknown_members: self.unknown_members,
            paths: self.sources.paths,
            origins: self.origins,
        })
    }
}
