//! `#[schema(…)]`, applied to the schema of a parameter or a field.

use mcpwright_contract::constraint::constrained_type;
use mcpwright_contract::schema::plan::Pattern;
use schemars::Schema;
use schemars::transform::Transform;
use serde::Serialize;
use serde_json::Value;

use super::object::{self, Object, admits, note, set};

/// A keyword's value. Constant data, so that it costs the compiler no code.
#[derive(Clone, Copy)]
pub enum Literal<'a> {
    Bool(bool),
    Integer(i128),
    Float(f64),
    Text(&'a str),
    /// A regular expression that the macro has checked in full.
    Pattern(&'static str),
    List(&'a [Literal<'a>]),
    /// The keywords of `items(…)`.
    Nested(Keywords<'a>),
    /// Any other Rust expression.
    Computed(fn() -> Computed),
}

pub type Computed = Result<Value, serde_json::Error>;

/// Through text, as `to_value` widens the `f32` 0.7 to 0.699999988.
pub fn compute<T: Serialize>(value: T) -> Computed {
    serde_json::from_str(&serde_json::to_string(&value)?)
}

impl Literal<'_> {
    pub(crate) fn to_value(self) -> Computed {
        match self {
            Self::Bool(flag) => Ok(flag.into()),
            Self::Integer(number) => serde_json::to_value(number),
            Self::Float(number) => Ok(number.into()),
            Self::Text(text) => Ok(text.into()),
            Self::Pattern(source) => {
                Pattern::vouch_for(source);
                Ok(source.into())
            }
            Self::List(items) => items.iter().map(|item| item.to_value()).collect(),
            Self::Nested(Keywords(members)) => members
                .iter()
                .map(|&(name, value)| Ok((name, value.to_value()?)))
                .collect(),
            Self::Computed(compute) => compute(),
        }
    }
}

/// Keywords under their JSON Schema names.
#[derive(Clone, Copy)]
pub struct Keywords<'a>(pub &'a [(&'a str, Literal<'a>)]);

impl Transform for Keywords<'_> {
    fn transform(&mut self, schema: &mut Schema) {
        self.apply(schema.ensure_object());
    }
}

impl Keywords<'_> {
    pub(crate) fn apply(self, schema: &mut Object) {
        for &(keyword, value) in self.0 {
            if let Err(mistake) = apply(schema, keyword, value) {
                object::push(schema, note::MISTAKES, mistake);
            }
        }
    }
}

fn apply(schema: &mut Object, keyword: &str, literal: Literal) -> Result<(), String> {
    check_applies(schema, keyword)?;
    if let Literal::Nested(keywords) = literal {
        return apply_to_items(schema, keywords);
    }
    let value = literal
        .to_value()
        .map_err(|error| format!("the value of `{keyword}` is not JSON: {error}"))?;
    match (keyword, value) {
        ("const", value) => restrict(schema, vec![value])?,
        ("enum", Value::Array(values)) => restrict(schema, values)?,
        ("format", value) => {
            set(schema, note::CHOSEN_FORMAT, true);
            set(schema, keyword, value);
        }
        (_, value) if object::is_annotation(keyword) => set(schema, keyword, value),
        (_, value) => object::conjoin(schema, keyword.to_owned(), value),
    }
    Ok(())
}

/// A keyword on a type that it does not speak of would be advertised and do nothing.
pub(crate) fn check_applies(schema: &Object, keyword: &str) -> Result<(), String> {
    match constrained_type(keyword) {
        Some(json_type) if !admits(schema, json_type) => Err(format!(
            "`{keyword}` applies only to {json_type}s, and this type is never one; remove it from `#[schema]`"
        )),
        _ => Ok(()),
    }
}

fn apply_to_items(schema: &mut Object, keywords: Keywords) -> Result<(), String> {
    let items = object::get_mut(schema, "items").ok_or(
        "`items(…)` needs a list whose items have one type; put the keywords on that type",
    )?;
    keywords.apply(object::keywords_of(items));
    Ok(())
}

fn restrict(schema: &mut Object, mut values: Vec<Value>) -> Result<(), String> {
    let listed = object::get(schema, "enum").and_then(Value::as_array);
    let fits = |value: &Value| {
        admits(schema, object::type_of(value)) && listed.is_none_or(|all| all.contains(value))
    };
    if let Some(stranger) = values.iter().find(|value| !fits(value)) {
        return Err(format!(
            "{stranger} is not a value of this type; remove it from `#[schema]`"
        ));
    }
    // `None` stays possible. A type that takes anything is no `Option`.
    if admits(schema, "null") && ["type", "anyOf"].iter().any(|k| object::has(schema, k)) {
        values.push(Value::Null);
    }
    object::conjoin(schema, "enum".to_owned(), values.into());
    Ok(())
}
