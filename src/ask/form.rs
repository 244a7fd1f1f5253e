//! Form elicitation, from a flat type or a raw schema.

use std::any::TypeId;
use std::collections::HashMap;
use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::sync::{Arc, LazyLock};

use mcpwright_contract::json::Document;
use mcpwright_contract::schema::Validator;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::{FromAnswer, Manner, Posed, form_rules, is_accepted};
use crate::Context;
use crate::content::object;

/// Asks the user to fill in the fields of `T`, a struct of strings, numbers, booleans, enums and lists of enums.
///
/// A form must not ask for a secret: use [`OpenUrl`](crate::OpenUrl). A field that only looks like one takes
/// `#[schema(not_secret)]`.
#[derive(Clone, Debug)]
pub struct Form<T> {
    message: String,
    known: Option<Value>,
    answer: PhantomData<fn() -> T>,
}

impl<T> Form<T> {
    /// Asks with this message above the fields.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            known: None,
            answer: PhantomData,
        }
    }

    /// Leaves the question out when a valid answer is already known, as from the arguments.
    #[must_use]
    pub fn unless_known(self, known: Option<T>) -> Self
    where
        T: Serialize,
    {
        Self {
            known: known.and_then(|known| serde_json::to_value(known).ok()),
            ..self
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T: DeserializeOwned + JsonSchema + Send + 'static> FromAnswer for T {
    type Question = Form<T>;

    const MANNER: Manner = Manner::Form;

    fn mistakes() -> Vec<String> {
        Fields::of::<T>()
            .err()
            .map(|error| error.0)
            .unwrap_or_default()
    }

    fn pose(question: Form<T>) -> Result<Posed<T>, String> {
        let params = Fields::of::<T>()
            .map_err(|error| error.to_string())?
            .params(question.message);
        Ok(match question.known {
            Some(known) => Posed::Answered(params, json!({"action": "accept", "content": known})),
            None => Posed::Ask(params),
        })
    }

    fn read(_: &Map<String, Value>, result: &Value, _: &Context) -> Option<T> {
        Fields::of::<T>().ok()?.check(result)?.root().read().ok()
    }
}

/// A form from a raw schema, for [`FormValues`]. Make it before serving, so that a bad one is found then.
#[derive(Clone, Debug)]
pub struct RawForm {
    message: String,
    fields: Arc<Fields>,
}

impl RawForm {
    /// Refuses a schema that is invalid, is not flat, or asks for a secret. A property that only looks like
    /// a secret takes `"x-not-secret": true`.
    pub fn new(message: impl Into<String>, schema: Value) -> Result<Self, FormError> {
        // Its answers are checked against what was sent, so nothing may be lost in sending.
        let unsent = form_rules::unsendable(&schema);
        if !unsent.is_empty() {
            return Err(FormError(unsent));
        }
        Ok(Self {
            message: message.into(),
            fields: Fields::new(schema)?,
        })
    }

    /// The same fields under another message.
    #[must_use]
    pub fn with_message(&self, message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            fields: self.fields.clone(),
        }
    }
}

/// The validated answer to a [`RawForm`], with defaults filled in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormValues(pub Map<String, Value>);

impl FromAnswer for FormValues {
    type Question = RawForm;

    const MANNER: Manner = Manner::Form;

    fn pose(question: RawForm) -> Result<Posed<Self>, String> {
        Ok(Posed::Ask(question.fields.params(question.message)))
    }

    fn read(params: &Map<String, Value>, result: &Value, _: &Context) -> Option<Self> {
        Fields::compile(params.get("requestedSchema")?.clone())
            .ok()?
            .check(result)?
            .root()
            .read()
            .ok()
            .map(Self)
    }
}

/// Why a schema cannot be a form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormError(Vec<String>);

impl Display for FormError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.join("; "))
    }
}

impl std::error::Error for FormError {}

#[derive(Debug)]
struct Fields {
    schema: Value,
    validator: Validator,
}

impl Fields {
    /// Derived once for each type.
    fn of<T: JsonSchema + 'static>() -> Result<Arc<Self>, FormError> {
        static DERIVED: LazyLock<Mutex<HashMap<TypeId, Arc<Fields>>>> =
            LazyLock::new(Mutex::default);
        if let Some(fields) = DERIVED.lock().get(&TypeId::of::<T>()) {
            return Ok(fields.clone());
        }
        let fields = Self::new(crate::derive::deriver::form_schema::<T>().map_err(FormError)?)?;
        DERIVED.lock().insert(TypeId::of::<T>(), fields.clone());
        Ok(fields)
    }

    fn new(schema: Value) -> Result<Arc<Self>, FormError> {
        let mistakes = form_rules::mistakes(&schema);
        if mistakes.is_empty() {
            Self::compile(schema).map(Arc::new)
        } else {
            Err(FormError(mistakes))
        }
    }

    fn compile(schema: Value) -> Result<Self, FormError> {
        let validator =
            Validator::new(&schema).map_err(|errors| FormError(vec![errors.to_string()]))?;
        Ok(Self { schema, validator })
    }

    fn params(&self, message: String) -> Map<String, Value> {
        object([
            ("mode", "form".into()),
            ("message", message.into()),
            ("requestedSchema", form_rules::for_the_wire(&self.schema)),
        ])
    }

    /// The fields of an accepted form, with defaults for those left out, if they are valid. Others are ignored.
    fn check(&self, result: &Value) -> Option<Document> {
        let content = Some(&result["content"])
            .filter(|content| is_accepted(result) && (content.is_object() || content.is_null()))?;
        let filled = |(name, field): (&String, &Value)| {
            Some((
                name.clone(),
                content.get(name).or(field.get("default"))?.clone(),
            ))
        };
        let values = Document::from_value(
            &self.schema["properties"]
                .as_object()?
                .iter()
                .filter_map(filled)
                .collect(),
        );
        Some(
            self.validator
                .check_repairing(values.root())
                .ok()?
                .unwrap_or(values),
        )
    }
}
