//! Finds the methods that a crate's `impl Handlers` lacks.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use mcpwright_codegen::Method;
use syn::ext::IdentExt;
use syn::{ImplItem, Item};
use walkdir::WalkDir;

/// `None` if the crate around `path` has no such `impl`. Of several, the one with the most of
/// `wanted` is meant.
pub fn methods<'a>(path: &Path, wanted: &'a [Method]) -> Option<Vec<&'a Method>> {
    let path = path.canonicalize().ok()?;
    let root = path
        .ancestors()
        .find(|folder| folder.join("Cargo.toml").is_file())?;
    let mut impls = Vec::new();
    for entry in WalkDir::new(root.join("src"))
        .sort_by_file_name()
        .into_iter()
        .flatten()
    {
        if entry
            .path()
            .extension()
            .is_some_and(|extension| extension == "rs")
            && let Ok(text) = fs::read_to_string(entry.path())
            && let Ok(file) = syn::parse_file(&text)
        {
            collect_impls(&file.items, &mut impls);
        }
    }
    let lacking = |written: &HashSet<String>| {
        wanted
            .iter()
            .filter(|method| !written.contains(&method.name))
            .collect::<Vec<_>>()
    };
    impls.iter().map(lacking).min_by_key(Vec::len)
}

fn collect_impls(items: &[Item], impls: &mut Vec<HashSet<String>>) {
    let name = |item: &ImplItem| match item {
        ImplItem::Fn(method) => Some(method.sig.ident.unraw().to_string()),
        _ => None,
    };
    for item in items {
        match item {
            Item::Mod(module) => module
                .content
                .iter()
                .for_each(|(_, items)| collect_impls(items, impls)),
            Item::Impl(block) => {
                let implemented = block
                    .trait_
                    .as_ref()
                    .and_then(|(path, _)| path.segments.last());
                if implemented.is_some_and(|segment| segment.ident == "Handlers") {
                    impls.push(block.items.iter().filter_map(name).collect());
                }
            }
            _ => {}
        }
    }
}
