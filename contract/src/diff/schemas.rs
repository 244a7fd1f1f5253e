//! The changes in one schema of a tool.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::change::{Change, Impact, Place};
use super::notes::{Notes, how_changed};
use super::{example, proof};
use crate::fields::{Field, fields};
use crate::schema::Validator;
use crate::schema::plan::Plan;
use crate::schema::walk::for_each_descendant;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    Input,
    Output,
}

struct Comparison<'a, 'n> {
    notes: &'a mut Notes<'n>,
    flow: Flow,
    /// The pointer of each field's schema, in the old schema and in the new.
    pointers: [HashMap<String, String>; 2],
    /// Paths and messages already noted.
    noted: HashSet<(String, String)>,
}

pub(super) fn compare(notes: &mut Notes<'_>, flow: Flow, old: &Value, new: &Value) {
    let (old_fields, new_fields) = (fields(old), fields(new));
    let pointers = [pointers(old, &old_fields), pointers(new, &new_fields)];
    let mut comparison = Comparison {
        notes,
        flow,
        pointers,
        noted: HashSet::new(),
    };
    match (Validator::new(old), Validator::new(new)) {
        (Ok(old), Ok(new)) => comparison.meanings(&old, &new),
        (Err(errors), _) | (_, Err(errors)) => {
            let message = format!("cannot be compared, as a schema is invalid: {errors}");
            comparison.note(Impact::PossiblyBreaking, "", message, None);
        }
    }
    if flow == Flow::Input {
        comparison.dropped(&old_fields, &new_fields);
    }
    comparison.words(&old_fields, &new_fields);
}

impl Comparison<'_, '_> {
    fn meanings(&mut self, old: &Validator, new: &Validator) {
        if are_identical(old.plan(), new.plan()) {
            return;
        }
        let is_input = self.flow == Flow::Input;
        // Whatever can be sent must be taken: by the server for input, by the caller for output.
        let (sent, taken) = if is_input { (old, new) } else { (new, old) };
        for gap in proof::gaps(sent.plan(), taken.plan()) {
            if self.noted.contains(&(gap.path(), gap.message(is_input))) {
                continue;
            }
            let example = example::find(&gap, sent, taken);
            let is_certain = example.is_some() && !(is_input && gap.is_under_undeclared_name);
            let impact = if is_certain {
                Impact::Breaking
            } else {
                Impact::PossiblyBreaking
            };
            self.note(impact, &gap.path(), gap.message(is_input), example);
        }
        let narrowed: HashSet<_> = self.noted.iter().map(|(path, _)| path.clone()).collect();
        for gap in proof::gaps(taken.plan(), sent.plan()) {
            if !narrowed.contains(&gap.path()) || gap.is_definite() {
                let is_dropped = is_input && gap.is_under_undeclared_name;
                let impact = if is_dropped {
                    Impact::PossiblyBreaking
                } else {
                    Impact::Safe
                };
                self.note(impact, &gap.path(), gap.message(!is_input), None);
            }
        }
    }

    /// An open object takes the same values with and without a property that allows anything, so
    /// the proof does not see it go.
    fn dropped(&mut self, old: &[Field<'_>], new: &[Field<'_>]) {
        let new: HashMap<_, _> = new.iter().map(|field| (&*field.path, field)).collect();
        let noted: HashSet<_> = self.noted.iter().map(|(path, _)| path.clone()).collect();
        let is_untyped = |field: &&Field<'_>| {
            field.values("type").is_empty() && field.parts.iter().all(|part| *part.schema != false)
        };
        for field in old.iter().filter(is_untyped) {
            if let Some((outer, name)) = field.path.rsplit_once('/')
                && name != "*"
                && new.get(outer).is_some_and(|outer| outer.is_listed_whole)
                && !new.contains_key(&*field.path)
                && !noted.contains(&field.path)
            {
                let message = "is no longer declared, so it may be ignored".to_owned();
                self.note(Impact::PossiblyBreaking, &field.path, message, None);
            }
        }
    }

    /// What does not decide whether a value is valid.
    fn words(&mut self, old: &[Field<'_>], new: &[Field<'_>]) {
        let old: HashMap<_, _> = old
            .iter()
            .map(|field| (field.path.as_str(), field))
            .collect();
        for (old, new) in new
            .iter()
            .filter_map(|new| Some((old.get(new.path.as_str())?, new)))
        {
            for keyword in [
                "description",
                "title",
                "examples",
                "deprecated",
                "default",
                "x-mcp-header",
            ] {
                let (before, after) = (old.values(keyword), new.values(keyword));
                if before.len() == after.len() && before.iter().all(|value| after.contains(value)) {
                    continue;
                }
                let impact = match keyword {
                    "x-mcp-header" if after.iter().all(|name| has_header(&before, name)) => {
                        Impact::Safe
                    }
                    "x-mcp-header" => Impact::Breaking,
                    // Callers that leave it out now get something else.
                    "default"
                        if self.flow == Flow::Input && !before.is_empty() && !after.is_empty() =>
                    {
                        Impact::PossiblyBreaking
                    }
                    _ => Impact::Description,
                };
                let only_in = |these: &[&Value], those: &[&Value]| {
                    these
                        .iter()
                        .find(|value| !those.contains(value))
                        .map_or(Value::Null, |value| (*value).clone())
                };
                let message = match (only_in(&before, &after), only_in(&after, &before)) {
                    (Value::Null, Value::Null) => format!("`{keyword}` changed"),
                    (before, after) => how_changed(keyword, &before, &after),
                };
                self.note(impact, &new.path, message, None);
            }
        }
    }

    fn note(&mut self, impact: Impact, path: &str, message: String, example: Option<Value>) {
        if !self.noted.insert((path.to_owned(), message.clone())) {
            return;
        }
        let (noun, key) = if self.flow == Flow::Input {
            ("input", "inputSchema")
        } else {
            ("output", "outputSchema")
        };
        let [old, new] = &self.pointers;
        let place = match (old.get(path), new.get(path)) {
            (Some(pointer), None) => Place::Old(format!("{}/{key}{pointer}", self.notes.old)),
            (_, pointer) => Place::New(format!(
                "{}/{key}{}",
                self.notes.new,
                pointer.map_or("", String::as_str)
            )),
        };
        let subject = format!("{}, {noun} {path}", self.notes.subject)
            .trim_end()
            .to_owned();
        self.notes.changes.push(Change {
            impact,
            subject,
            message,
            example,
            place,
        });
    }
}

/// Header names ignore case.
fn has_header(known: &[&Value], name: &Value) -> bool {
    let name = name.to_string();
    known
        .iter()
        .any(|known| known.to_string().eq_ignore_ascii_case(&name))
}

/// Schemas that differ only in their words compile to the same tables.
fn are_identical(old: &Plan, new: &Plan) -> bool {
    format!("{old:?}") == format!("{new:?}")
}

fn pointers(root: &Value, fields: &[Field<'_>]) -> HashMap<String, String> {
    let mut by_address = HashMap::new();
    for_each_descendant(root, |pointer, schema| {
        by_address.insert(std::ptr::from_ref(schema), pointer.to_owned());
    });
    let pointer = |field: &Field<'_>| {
        by_address
            .get(&std::ptr::from_ref(field.parts.first()?.schema))
            .cloned()
    };
    fields
        .iter()
        .filter_map(|field| Some((field.path.clone(), pointer(field)?)))
        .collect()
}
