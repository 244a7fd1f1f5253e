//! Collecting changes, each with its subject and its place.

use serde_json::Value;

use super::change::{Change, Impact, Place};
use crate::text::{brief, pointer_segment};

/// Where the changes of one thing are noted.
pub(super) struct Notes<'a> {
    pub(super) changes: &'a mut Vec<Change>,
    pub(super) subject: String,
    /// Its pointer in each contract.
    pub(super) old: String,
    pub(super) new: String,
}

impl Notes<'_> {
    pub(super) fn add(&mut self, impact: Impact, place: Place, message: String) {
        self.changes.push(Change {
            impact,
            subject: self.subject.clone(),
            message,
            example: None,
            place,
        });
    }

    pub(super) fn member(&mut self, impact: Impact, key: &str, message: String) {
        self.add(
            impact,
            Place::New(format!("{}/{}", self.new, pointer_segment(key))),
            message,
        );
    }

    pub(super) fn changed(&mut self, impact: Impact, key: &str, old: &Value, new: &Value) {
        self.member(impact, key, how_changed(key, old, new));
    }

    pub(super) fn within(&mut self, subject: String, old: &str, new: &str) -> Notes<'_> {
        let subject = if self.subject.is_empty() {
            subject
        } else {
            format!("{}, {subject}", self.subject)
        };
        Notes {
            changes: self.changes,
            subject,
            old: format!("{}{old}", self.old),
            new: format!("{}{new}", self.new),
        }
    }
}

/// Null stands for absent.
pub(super) fn how_changed(key: &str, old: &Value, new: &Value) -> String {
    match (brief(old), brief(new)) {
        (_, after) if old.is_null() => format!("`{key}` is added: {after}"),
        (before, _) if new.is_null() => format!("`{key}` is removed; it was {before}"),
        (before, after) if before == after => format!("`{key}` changed"),
        (before, after) => format!("`{key}` changed from {before} to {after}"),
    }
}
