//! The public face of a plan.

use std::fmt;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::check::Checker;
use super::plan::{Plan, ROOT};
use super::repair::{self, Round};
use super::{Fault, Faults, SchemaErrors, ValidatorBuilder, explain};
use crate::json::{Document, Json};

/// A compiled schema. Clones share it.
#[derive(Clone)]
pub struct Validator(Storage);

#[derive(Clone)]
enum Storage {
    Static(&'static Plan),
    Owned(Arc<Plan>),
}

impl Validator {
    /// How deep a text given to [`parse`](Self::parse) may nest.
    pub const DEFAULT_DEPTH: usize = 128;

    /// Compiles `schema`, as 2020-12 unless its `$schema` names draft-07. Formats are asserted.
    pub fn new(schema: &Value) -> Result<Self, SchemaErrors> {
        Self::builder().build(schema)
    }

    /// To turn formats off, or to give other documents that the schema refers to.
    pub fn builder<'a>() -> ValidatorBuilder<'a> {
        ValidatorBuilder::new()
    }

    pub(super) fn owning(plan: Plan) -> Self {
        Self(Storage::Owned(Arc::new(plan)))
    }

    #[doc(hidden)]
    pub const fn from_plan(plan: &'static Plan) -> Self {
        Self(Storage::Static(plan))
    }

    #[doc(hidden)]
    pub fn plan(&self) -> &Plan {
        match &self.0 {
            Storage::Static(plan) => plan,
            Storage::Owned(plan) => plan,
        }
    }

    /// Whether [`check`](Self::check) would pass, without the cost of saying why not.
    pub fn is_valid(&self, value: Json<'_>) -> bool {
        let mut checker = Checker::new(self.plan(), value);
        checker.verdict(ROOT, value) && !checker.has_repeated_key(value)
    }

    /// Checks `value` as it is. A key that is repeated in any object is a fault too.
    pub fn check(&self, value: Json<'_>) -> Result<(), Faults> {
        if self.is_valid(value) {
            Ok(())
        } else {
            Err(explain::faults(self.plan(), value))
        }
    }

    /// Checks `value`, with lossless repairs if it fails as it is. `Ok(None)` says that it needed
    /// none; `Ok(Some(_))` is the repaired value, which was checked in full.
    ///
    /// ```
    /// use mcpwright_contract::{json::Document, schema::Validator};
    /// use serde_json::json;
    ///
    /// let validator = Validator::new(&json!({"items": {"type": "integer"}}))?;
    /// let sent = Document::from_value(&json!([1, "2"]));
    /// let repaired = validator.check_repairing(sent.root())?.expect("it needs a repair");
    /// assert_eq!(repaired.root().to_value(), json!([1, 2]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn check_repairing(&self, value: Json<'_>) -> Result<Option<Document>, Faults> {
        if self.is_valid(value) {
            return Ok(None);
        }
        let mut repaired: Option<Document> = None;
        // A repair could drop one of two equal keys, and so hide the fault.
        let rounds = if value.repeated_members().next().is_some() {
            &[]
        } else {
            Round::for_plan(self.plan())
        };
        for &round in rounds {
            let current = repaired.as_ref().map_or(value, Document::root);
            if let Some(next) = repair::repaired(self.plan(), current, round) {
                if self.is_valid(next.root()) {
                    return Ok(Some(next));
                }
                repaired = Some(next);
            }
        }
        Err(explain::faults(
            self.plan(),
            repaired.as_ref().map_or(value, Document::root),
        ))
    }

    /// As [`check`](Self::check), for a `serde_json` value.
    pub fn check_value(&self, value: &Value) -> Result<(), Faults> {
        self.check(Document::from_value(value).root())
    }

    /// Parses `text`, checks it with no repairs, and reads it as a `T`.
    ///
    /// ```
    /// use mcpwright_contract::schema::Validator;
    ///
    /// let validator = Validator::new(&serde_json::json!({"items": {"maximum": 9}}))?;
    /// assert_eq!(validator.parse::<Vec<u8>>("[1, 2.0]")?, [1, 2]);
    /// let faults = validator.parse::<Vec<u8>>("[10]").unwrap_err();
    /// assert_eq!(faults.to_string(), "/0: expected at most 9, got 10");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn parse<T: DeserializeOwned>(&self, text: impl AsRef<[u8]>) -> Result<T, Faults> {
        Document::inspect(text.as_ref(), Self::DEFAULT_DEPTH, |value| {
            self.check(value)?;
            Ok(value.read()?)
        })
        .map_err(|error| Fault::new("", error.to_string()))?
    }
}

impl fmt::Debug for Validator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Validator").finish_non_exhaustive()
    }
}
