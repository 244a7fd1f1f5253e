//! The entries of the four lists, and their members other than schemas.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::change::{Change, Impact, Place};
use super::notes::{Notes, how_changed};
use super::schemas::{self, Flow};
use crate::model::{Contract, Definition, List, member};

/// Each hint, and the value of it that promises something to the caller.
const PROMISES: [(&str, bool); 4] = [
    ("readOnlyHint", true),
    ("destructiveHint", false),
    ("idempotentHint", true),
    ("openWorldHint", false),
];

pub(super) fn compare(old: &Contract, new: &Contract) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut notes = Notes {
        changes: &mut changes,
        subject: String::new(),
        old: String::new(),
        new: String::new(),
    };
    let server = |contract: &Contract| json!({"serverInfo": contract.server_info, "instructions": contract.instructions});
    let (old_server, new_server) = (server(old), server(new));
    for key in ["serverInfo", "instructions"] {
        if old_server[key] != new_server[key] {
            notes.within("server".to_owned(), "", "").changed(
                Impact::Description,
                key,
                &old_server[key],
                &new_server[key],
            );
        }
    }
    for list in List::ALL {
        let entries = Entries {
            key: list.key(),
            noun: list.noun(),
            identity: list.identity(),
        };
        entries.compare(
            &mut notes,
            old.list(list).iter().collect(),
            new.list(list).iter().collect(),
        );
    }
    changes
}

/// A list whose entries are matched by one of their members.
struct Entries {
    key: &'static str,
    noun: &'static str,
    identity: &'static str,
}

impl Entries {
    fn compare(&self, notes: &mut Notes<'_>, old: Vec<&Definition>, new: Vec<&Definition>) {
        let name = |entry: &Definition| member(entry, self.identity).to_string();
        let at = |index| format!("/{}/{index}", self.key);
        // A name that is repeated is matched in order.
        let mut unmatched = HashMap::<_, Vec<_>>::new();
        for (index, entry) in new.iter().enumerate().rev() {
            unmatched.entry(name(entry)).or_default().push(index);
        }
        for (index, entry) in old.iter().enumerate() {
            let partner = unmatched.get_mut(&name(entry)).and_then(Vec::pop);
            let mut notes = notes.within(
                format!("{} {}", self.noun, name(entry)),
                &at(index),
                &at(partner.unwrap_or(0)),
            );
            match partner {
                Some(partner) => compare_members(&mut notes, entry, new[partner]),
                None => notes.add(
                    Impact::Breaking,
                    Place::Old(notes.old.clone()),
                    "removed".to_owned(),
                ),
            }
        }
        let added: HashSet<_> = unmatched.into_values().flatten().collect();
        for (index, entry) in new
            .iter()
            .enumerate()
            .filter(|(index, _)| added.contains(index))
        {
            let mut notes = notes.within(format!("{} {}", self.noun, name(entry)), "", &at(index));
            let (impact, message) = match member(entry, "required") {
                Value::Bool(true) => (Impact::Breaking, "added, and required"),
                _ => (Impact::Safe, "added"),
            };
            notes.add(impact, Place::New(notes.new.clone()), message.to_owned());
        }
    }
}

fn compare_members(notes: &mut Notes<'_>, old: &Definition, new: &Definition) {
    for key in old
        .keys()
        .chain(new.keys().filter(|key| !old.contains_key(*key)))
    {
        let (old, new) = (member(old, key), member(new, key));
        match key.as_str() {
            _ if old == new => {}
            "inputSchema" => schemas::compare(notes, Flow::Input, old, new),
            "outputSchema" if new.is_null() => notes.member(
                Impact::Breaking,
                key,
                "`outputSchema` is removed".to_owned(),
            ),
            "outputSchema" if old.is_null() => {
                notes.member(Impact::Safe, key, "`outputSchema` is added".to_owned())
            }
            "outputSchema" => schemas::compare(notes, Flow::Output, old, new),
            "annotations" => compare_annotations(notes, old, new),
            "execution" => compare_execution(notes, old, new),
            "arguments" => {
                let entries = Entries {
                    key: "arguments",
                    noun: "argument",
                    identity: "name",
                };
                entries.compare(notes, objects(old), objects(new));
            }
            "required" if *new == true => {
                notes.member(Impact::Breaking, key, "is now required".to_owned())
            }
            "required" if *old == true => {
                notes.member(Impact::Safe, key, "is no longer required".to_owned())
            }
            "required" => {}
            "mimeType" if old.is_null() => notes.changed(Impact::Safe, key, old, new),
            "mimeType" => notes.changed(Impact::Breaking, key, old, new),
            "description" | "icons" | "name" | "size" | "title" => {
                notes.changed(Impact::Description, key, old, new)
            }
            _ => notes.changed(Impact::PossiblyBreaking, key, old, new),
        }
    }
}

fn objects(list: &Value) -> Vec<&Definition> {
    list.as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_object)
        .collect()
}

/// The keys, other than `known`, whose values differ.
fn other_differences<'a>(old: &'a Value, new: &'a Value, known: &[&str]) -> Vec<&'a String> {
    let keys = |value: &'a Value| {
        value
            .as_object()
            .into_iter()
            .flat_map(|members| members.keys())
    };
    let all = keys(old).chain(keys(new).filter(|key| old.get(key).is_none()));
    all.filter(|key| !known.contains(&key.as_str()) && old[key] != new[key])
        .collect()
}

fn compare_annotations(notes: &mut Notes<'_>, old: &Value, new: &Value) {
    for (hint, promise) in PROMISES {
        // A hint that is absent promises nothing, and a read-only tool is harmless and repeatable.
        let promises = |hints: &Value| {
            hints[hint] == promise || (hints["readOnlyHint"] == true && hint != "openWorldHint")
        };
        if promises(old) != promises(new) && old[hint] != new[hint] {
            let impact = if promises(old) {
                Impact::Breaking
            } else {
                Impact::Safe
            };
            notes.member(
                impact,
                "annotations",
                how_changed(hint, &old[hint], &new[hint]),
            );
        }
    }
    for key in other_differences(old, new, &PROMISES.map(|(hint, _)| hint)) {
        notes.member(
            Impact::Description,
            "annotations",
            how_changed(key, &old[key], &new[key]),
        );
    }
}

fn compare_execution(notes: &mut Notes<'_>, old: &Value, new: &Value) {
    let support =
        |execution: &Value| json!(execution["taskSupport"].as_str().unwrap_or("forbidden"));
    let (before, after) = (support(old), support(new));
    if before != after {
        let impact = if after == "optional" {
            Impact::Safe
        } else {
            Impact::Breaking
        };
        notes.member(
            impact,
            "execution",
            how_changed("taskSupport", &before, &after),
        );
    }
    for key in other_differences(old, new, &["taskSupport"]) {
        notes.member(
            Impact::PossiblyBreaking,
            "execution",
            how_changed(key, &old[key], &new[key]),
        );
    }
}
