//! The generator's settings, and one run of it.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use mcpwright_contract::model::Contract;
use mcpwright_contract::text::printable;
use serde_json::Value;

use crate::ask::Ask;
use crate::diagnostic::{Diagnostic, Error};
use crate::emit::{self, Parts};
use crate::entries::{Entry, Planner};
use crate::load::{self, Input, Loaded};
use crate::module::Module;
use crate::names::{self, Scope};
use crate::types::{self, Replacements, Root};

/// Turns contract files into a Rust module. In `build.rs`:
///
/// ```no_run
/// fn main() -> Result<(), mcpwright_codegen::Error> {
///     mcpwright_codegen::Generator::new().contract("contract.json").generate()
/// }
/// ```
///
/// The crate then has `mod contract { mcpwright::include_contract!(); }`.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Generator {
    inputs: Vec<Input>,
    name: Option<String>,
    types_only: bool,
    derives: Vec<String>,
    replacements: Replacements,
    asks: Vec<Ask>,
}

impl Generator {
    /// A generator with no contract yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file or a folder. All that are added make one contract.
    pub fn contract(mut self, input: impl Into<Input>) -> Self {
        self.inputs.push(input.into());
        self
    }

    /// Names the module for `include_contract!("name")`, when a crate has several.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self {
            name: Some(name.into()),
            ..self
        }
    }

    /// Generates types and validators, and no `Handlers`. A bare JSON Schema then gets a type for
    /// its root and for each of its definitions.
    pub fn types_only(self) -> Self {
        Self {
            types_only: true,
            ..self
        }
    }

    /// Adds a derive to every type, by its full path.
    pub fn derive(mut self, path: impl Into<String>) -> Self {
        self.derives.push(path.into());
        self
    }

    /// Uses your own type, by its full path, where a type called `name` would be generated.
    /// A `$defs` entry has its name even if it is a plain string, and so has a property:
    /// `SearchLimit` for `limit` in the tool `search`.
    ///
    /// Your type must be `Clone`, `Debug`, `PartialEq`, `Serialize` and `Deserialize`.
    pub fn replace_type(mut self, name: impl Into<String>, path: impl Into<String>) -> Self {
        self.replacements.types.insert(name.into(), path.into());
        self
    }

    /// As [`replace_type`](Self::replace_type), for every string or number with this `format`.
    pub fn replace_format(mut self, format: impl Into<String>, path: impl Into<String>) -> Self {
        self.replacements.formats.insert(format.into(), path.into());
        self
    }

    /// Asks the client a question before a handler runs.
    pub fn ask(mut self, ask: Ask) -> Self {
        self.asks.push(ask);
        self
    }

    /// For a build script: writes the module to `OUT_DIR`, and tells cargo of the warnings and of
    /// every file that was read.
    pub fn generate(&self) -> Result<(), Error> {
        static GENERATED: Mutex<Vec<String>> = Mutex::new(Vec::new());
        let name = self.name.as_deref().unwrap_or("contract");
        let folder = std::env::var_os("OUT_DIR").ok_or_else(|| {
            Diagnostic::error("`generate` is for build scripts, and `OUT_DIR` is not set")
                .help("elsewhere, call `render`")
        })?;
        let mut generated = GENERATED.lock().unwrap_or_else(PoisonError::into_inner);
        if generated.iter().any(|earlier| earlier == name) {
            let error = Diagnostic::error(format!("two modules are named `{name}`"));
            return Err(error.help("give each generator its own `name`").into());
        }
        generated.push(name.to_owned());
        let module = self.render()?;
        for path in &module.paths {
            println!(
                "cargo::rerun-if-changed={}",
                printable(&path.to_string_lossy())
            );
        }
        for warning in &module.warnings {
            let place = warning
                .place
                .as_ref()
                .map(|place| format!("{place}: "))
                .unwrap_or_default();
            println!(
                "cargo::warning={}",
                printable(&format!("{place}{}", warning.message))
            );
        }
        module.write(&Path::new(&folder).join(format!("{name}.rs")))
    }

    /// Makes the module, and writes nothing.
    ///
    /// ```
    /// use mcpwright_codegen::{Generator, load::Input};
    ///
    /// let tool = r#"{ "name": "ping", "inputSchema": { "type": "object", "properties": {} } }"#;
    /// let module = Generator::new().contract(Input::bytes("ping.json", tool)).render()?;
    /// assert!(module.code.contains("pub struct PingInput"));
    /// # Ok::<(), mcpwright_codegen::Error>(())
    /// ```
    pub fn render(&self) -> Result<Module, Error> {
        let schema = match self.inputs.as_slice() {
            [] => {
                return Err(Diagnostic::error("the generator has no contract")
                    .help("call `contract` with a file")
                    .into());
            }
            [only] if self.types_only => load::schema(only)?,
            _ => None,
        };
        match schema {
            Some(schema) => self.render_library(&schema),
            None => self.render_contract(&load::contract(&self.inputs)?),
        }
    }

    fn render_library(&self, loaded: &Loaded<Value>) -> Result<Module, Error> {
        let mut type_names = emit::type_names(false);
        let title = loaded.value["title"]
            .as_str()
            .map_or_else(|| loaded.file_stem(), str::to_owned);
        let stem = if title.starts_with(char::is_alphabetic) {
            names::type_name(&title)
        } else {
            "Schema".to_owned()
        };
        let is_defined = ["$defs", "definitions"]
            .iter()
            .any(|holder| loaded.value[holder].get(&stem).is_some());
        let name =
            type_names.claim(&[stem.clone(), format!("{stem}Root")][usize::from(is_defined)..]);
        let root = Root {
            schema: loaded.value.clone(),
            at: String::new(),
            name,
            stem,
            doc: None,
            shared_name: None,
            shared_definitions: HashSet::new(),
            is_library: true,
        };
        self.finish(loaded, None, &[], &[root], type_names, Vec::new())
    }

    fn render_contract(&self, loaded: &Loaded<Contract>) -> Result<Module, Error> {
        let (mut type_names, mut diagnostics) = (emit::type_names(!self.types_only), Vec::new());
        let mut planner = Planner {
            loaded,
            type_names: &mut type_names,
            diagnostics: &mut diagnostics,
            roots: Vec::new(),
        };
        let entries = planner.entries(&self.asks);
        let roots = planner.roots;
        self.finish(
            loaded,
            Some(&loaded.value).filter(|_| !self.types_only),
            &entries,
            &roots,
            type_names,
            diagnostics,
        )
    }

    fn finish<T>(
        &self,
        loaded: &Loaded<T>,
        served: Option<&Contract>,
        entries: &[Entry<'_>],
        roots: &[Root],
        type_names: Scope,
        found: Vec<Diagnostic>,
    ) -> Result<Module, Error> {
        let (derives, mistakes) = self.read_settings();
        let mut diagnostics = Error::check([loaded.warnings.clone(), found, mistakes].concat())?;
        let types = types::derive(roots, type_names, &self.replacements).map_err(|error| *error)?;
        diagnostics.extend(types.warnings.iter().map(|warning| {
            Diagnostic::warning(&warning.message).at(loaded.place(&format!(
                "{}{}",
                roots[warning.document].at, warning.pointer
            )))
        }));
        let fell_back: HashSet<_> = types
            .warnings
            .iter()
            .filter(|warning| warning.is_fallback)
            .map(|warning| warning.document)
            .collect();
        let (code, methods) = emit::module(&Parts {
            served,
            entries,
            roots,
            types: &types,
            derives: &derives,
        })
        .map_err(|error| Diagnostic::error(format!("the module cannot be written out: {error}")))?;
        Ok(Module {
            code,
            methods,
            warnings: Error::check(diagnostics)?,
            paths: loaded.paths.clone(),
            fallbacks: fell_back.len(),
        })
    }

    /// The derives, and what is wrong with the settings.
    fn read_settings(&self) -> (Vec<syn::Path>, Vec<Diagnostic>) {
        let not_rust = |text: &String| Diagnostic::error(format!("`{text}` is not a Rust path"));
        let replacements = self
            .replacements
            .types
            .values()
            .chain(self.replacements.formats.values());
        let mut mistakes: Vec<_> = replacements
            .filter(|path| syn::parse_str::<syn::Type>(path).is_err())
            .map(not_rust)
            .collect();
        let derives = self.derives.iter().filter_map(|path| {
            syn::parse_str(path)
                .map_err(|_| mistakes.push(not_rust(path)))
                .ok()
        });
        let derives = derives.collect();
        if self.types_only && !self.asks.is_empty() {
            mistakes.push(Diagnostic::error(
                "with `types_only` there is no handler to ask for",
            ));
        }
        (derives, mistakes)
    }
}
