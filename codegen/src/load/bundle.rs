//! Copies what a schema refers to into its own `$defs`, so that it stands alone.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use mcpwright_contract::schema::is_metaschema;
use mcpwright_contract::schema::walk::for_each_subschema_mut;
use serde_json::{Map, Value, json};

use super::Loader;
use super::source::Site;
use crate::diagnostic::Diagnostic;
use crate::pointer;
use crate::references::{DROPPED_IN_COPIES, References};

impl Loader {
    /// The schema at `site`, bundled. `at` is the pointer that it will have in the result.
    /// `None` after an error.
    pub(super) fn bundle(&mut self, site: &Site, at: &str) -> Option<Value> {
        let reported = self.diagnostics.len();
        let root = self.look_through(site.clone())?;
        self.origins.insert(at.to_owned(), root.clone());
        let mut schema = root.value().clone();
        let own_definitions = schema["$defs"].as_object().into_iter().flat_map(Map::keys);
        let mut bundle = Bundle {
            taken: own_definitions.cloned().collect(),
            own: References::new(&schema),
            names: HashMap::new(),
            waiting: VecDeque::new(),
            root: root.clone(),
            loader: self,
        };
        bundle.rewrite(&mut schema, &root, Some(""));
        let mut copies = Map::new();
        while let Some((name, site)) = bundle.waiting.pop_front() {
            let copy = bundle.copy(&site);
            bundle
                .loader
                .origins
                .insert(pointer::child(&format!("{at}/$defs"), &name), site);
            copies.insert(name, copy);
        }
        if !copies.is_empty() {
            let definitions = &mut schema["$defs"];
            if definitions.is_null() {
                *definitions = json!({});
            }
            definitions
                .as_object_mut()
                .into_iter()
                .for_each(|own| own.append(&mut copies));
        }
        (!self.has_error_since(reported)).then_some(schema)
    }

    /// A schema that is only a reference stands for its target, as hosts want an object at the root.
    fn look_through(&mut self, mut site: Site) -> Option<Site> {
        let mut seen = HashSet::new();
        while let Some(reference) = site.value()["$ref"].as_str()
            && site
                .value()
                .as_object()
                .is_some_and(|schema| schema.len() == 1)
            && !is_metaschema(reference)
        {
            if reference == "#" || !seen.insert(site.identity()) {
                self.report(
                    &site.child("$ref"),
                    Diagnostic::error("this reference never reaches a schema"),
                );
                return None;
            }
            site = self.follow(&site, reference)?;
        }
        Some(site)
    }

    /// Resolves a reference against the file that holds it.
    fn follow(&mut self, from: &Site, reference: &str) -> Option<Site> {
        let target = self.find_target(from, reference);
        target
            .map_err(|error| self.report(&from.child("$ref"), *error))
            .ok()
    }

    fn find_target(&mut self, from: &Site, reference: &str) -> Result<Site, Box<Diagnostic>> {
        let (address, fragment) = pointer::split_reference(reference);
        let file = match address.is_empty() {
            true => from.with_pointer(""),
            false => self.sources.read(&local_path(from, &address)?)?,
        };
        let at = match fragment.is_empty() || fragment.starts_with('/') {
            true => Some(fragment),
            false => References::new(file.value()).resolve("", &format!("#{fragment}")),
        };
        match at
            .map(|at| file.with_pointer(at))
            .filter(|target| target.get().is_some())
        {
            Some(target) if target.value().is_object() || target.value().is_boolean() => Ok(target),
            Some(_) => Err(Diagnostic::error(format!("`{reference}` is not a schema")).into()),
            None => Err(Diagnostic::error(format!("`{reference}` refers to nothing")).into()),
        }
    }
}

/// The file that an address names. A URL beside the file's own `$id` is the file beside it.
pub(super) fn local_path(from: &Site, address: &str) -> Result<PathBuf, Box<Diagnostic>> {
    let folder = from.source.path.parent().unwrap_or(Path::new(""));
    let file = from.with_pointer("");
    let published = file.value()["$id"]
        .as_str()
        .and_then(|id| id.rsplit_once('/'));
    let sibling = published.and_then(|(base, _)| address.strip_prefix(base)?.strip_prefix('/'));
    if let Some(path) = sibling
        .map(|name| folder.join(name))
        .filter(|path| path.is_file())
    {
        return Ok(path);
    }
    if address.starts_with("//")
        || address
            .split_once(':')
            .is_some_and(|(scheme, _)| !scheme.contains('/'))
    {
        let error = Diagnostic::error(format!(
            "`{address}` is not a local file, and references are never fetched"
        ));
        return Err(error
            .help("save that schema beside this file, and refer to it by a relative path")
            .into());
    }
    let path = folder.join(address.replace('\\', "/"));
    match path.is_file() {
        true => Ok(path),
        false => Err(Diagnostic::error(format!("there is no file {}", path.display())).into()),
    }
}

struct Bundle<'a> {
    loader: &'a mut Loader,
    root: Site,
    own: References,
    names: HashMap<(PathBuf, String), String>,
    taken: HashSet<String>,
    waiting: VecDeque<(String, Site)>,
}

impl Bundle<'_> {
    fn copy(&mut self, site: &Site) -> Value {
        let (theirs, ours) = (site.with_pointer("/$schema"), self.root.child("$schema"));
        let is_draft_7 = |dialect: &Site| {
            dialect
                .value()
                .as_str()
                .is_some_and(|uri| uri.contains("draft-0"))
        };
        if theirs.get().is_some() && is_draft_7(&theirs) != is_draft_7(&ours) {
            let warning = Diagnostic::warning(
                "this file is bundled into a schema of another dialect, and is read in that one",
            );
            self.loader
                .report(&theirs, warning.help("give both the same `$schema`"));
        }
        let mut copy = site.value().clone();
        self.rewrite(&mut copy, site, None);
        copy
    }

    /// `own` is the pointer within the root schema; a copy has none.
    fn rewrite(&mut self, schema: &mut Value, site: &Site, own: Option<&str>) {
        if let (None, Some(members)) = (own, schema.as_object_mut()) {
            members.retain(|key, _| !DROPPED_IN_COPIES.contains(&key.as_str()));
        }
        if let Some(reference) = schema["$ref"].as_str()
            && !self.stays(reference, own)
            && let Some(target) = self.loader.follow(site, reference)
        {
            schema["$ref"] = pointer::reference(&self.pointer_for(target)).into();
        }
        for_each_subschema_mut(schema, |step, child| {
            let own = own.map(|own| format!("{own}{step}"));
            self.rewrite(child, &site.below(&step.to_string()), own.as_deref());
        });
    }

    fn stays(&self, reference: &str, own: Option<&str>) -> bool {
        let target = own.and_then(|own| self.own.resolve(own, reference));
        is_metaschema(reference)
            || target.is_some_and(|at| self.root.value().pointer(&at).is_some())
    }

    fn pointer_for(&mut self, target: Site) -> String {
        if target.source.path == self.root.source.path
            && pointer::ancestors(&target.pointer).any(|around| around == self.root.pointer)
        {
            return target.pointer[self.root.pointer.len()..].to_owned();
        }
        let name = self.names.entry(target.identity()).or_insert_with(|| {
            let wanted = target.name();
            let numbered = (2..).map(|number| format!("{wanted}{number}"));
            let mut candidates = std::iter::once(wanted.clone()).chain(numbered);
            let name = candidates
                .find(|name| self.taken.insert(name.clone()))
                .unwrap_or_default();
            self.waiting.push_back((name.clone(), target));
            name
        });
        pointer::child("/$defs", name)
    }
}
