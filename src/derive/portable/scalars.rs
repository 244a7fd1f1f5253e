//! Formats, bounds and constants.

use mcpwright_contract::constraint::{BOUNDS, STANDARD_FORMATS};
use serde_json::Value;

use super::{Purpose, Rewrite};
use crate::derive::keywords::compute;
use crate::derive::narrow;
use crate::derive::object::{self, Object, conjoin, get, note};

/// `Url` writes `?a[]=1`, and jiff writes `-PT1.5S`: neither passes the format that it claims.
const FORMATS_NOT_KEPT_WHEN_WRITTEN: [&str; 2] = ["uri", "duration"];

impl Rewrite {
    pub(super) fn scalar(&mut self, schema: &mut Object) {
        self.format(schema);
        const_as_enum(schema);
        if let Some(Value::Object(refused)) = object::get_mut(schema, "not") {
            const_as_enum(refused);
        }
        for bounds in BOUNDS {
            if let Some(Value::Number(lower)) = get(schema, bounds.lower)
                && let Some(Value::Number(upper)) = get(schema, bounds.upper)
                && let Some((least, most)) = lower.as_f64().zip(upper.as_f64())
                && bounds.is_empty(least, most)
            {
                self.report(format!(
                    "no value fits both `{}` {lower} and `{}` {upper}; widen the bounds or the type",
                    bounds.lower, bounds.upper
                ));
            }
        }
    }

    fn format(&mut self, schema: &mut Object) {
        let is_chosen = object::take(schema, note::CHOSEN_FORMAT).is_some();
        let Some(Value::String(format)) = get(schema, "format") else {
            return;
        };
        let format = format.as_str();
        if STANDARD_FORMATS.contains(&format) {
            let is_unsafe =
                self.purpose == Purpose::Output && FORMATS_NOT_KEPT_WHEN_WRITTEN.contains(&format);
            if is_chosen || !is_unsafe {
                return;
            }
        } else if is_chosen {
            self.report(format!(
                "{format:?} is not a standard format; write a `pattern` instead"
            ));
        }
        let range = match format {
            "int32" => Some((i64::from(i32::MIN), i64::from(i32::MAX))),
            "uint32" => Some((0, i64::from(u32::MAX))),
            _ => None,
        };
        let pattern = pattern_of(format);
        if format == "float" {
            shorten_f32_default(schema);
            if self.purpose == Purpose::Input {
                object::set(schema, narrow::F32, true);
            }
        }
        object::take(schema, "format");
        if let Some((least, most)) = range {
            conjoin(schema, "minimum".to_owned(), least.into());
            conjoin(schema, "maximum".to_owned(), most.into());
        }
        if let Some(pattern) = pattern {
            conjoin(schema, "pattern".to_owned(), pattern.into());
        }
    }
}

/// schemars widens a field's default, so that 0.7 reads 0.699999988079071.
fn shorten_f32_default(schema: &mut Object) {
    if let Some(default) = object::get_mut(schema, "default")
        && let Some(Ok(short)) = default.as_f64().map(|wide| compute(wide as f32))
    {
        *default = short;
    }
}

/// Without its format, a local date or time would be a string that nothing explains.
fn pattern_of(format: &str) -> Option<&'static str> {
    Some(match format {
        "partial-time" => r"^\d{2}:\d{2}:\d{2}(\.\d+)?$",
        "partial-date-time" => r"^[+-]?\d{4,6}-\d{2}-\d{2}T\d{2}:\d{2}:\d{2}(\.\d+)?$",
        "zoned-date-time" => r"^[+-]?\d{4,6}-\d{2}-\d{2}T.+\[.+\]$",
        _ => return None,
    })
}

pub(super) fn const_as_enum(schema: &mut Object) {
    if let Some(value) = object::take(schema, "const") {
        conjoin(schema, "enum".to_owned(), Value::Array(vec![value]));
    }
}
