//! A literal default, checked against the literal bounds beside it.

use mcpwright_contract::constraint::{BOUNDS, constrained_type};
use syn::{Expr, Lit};

use crate::errors::Errors;
use crate::keywords::Schema;
use crate::options;

/// From here on, an `f64` takes different integers for the same.
const INEXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// What this cannot see is found when the server is built.
pub fn check(schema: &Schema, errors: &mut Errors) {
    let Some(default) = &schema.written_default else {
        return;
    };
    let Some((json_type, size)) = measure(default) else {
        return;
    };
    let broken = (BOUNDS.into_iter())
        .filter(|bounds| constrained_type(bounds.lower) == Some(json_type))
        .find_map(|bounds| {
            // The default stands in for the other bound of the pair.
            let (mut floor, mut ceiling) = (bounds, bounds);
            (floor.upper, ceiling.lower) = ("default", "default");
            let (lower, upper) = (schema.number(bounds.lower), schema.number(bounds.upper));
            (lower.filter(|&(_, least)| floor.is_empty(least, size)))
                .or(upper.filter(|&(_, most)| ceiling.is_empty(size, most)))
        });
    if let Some((option, limit)) = broken {
        let message =
            format!("this default breaks `{option} = {limit}`; change it, or widen the bound");
        errors.at(default, message);
    }
}

/// A literal's JSON type, and the quantity that bounds speak of.
fn measure(value: &Expr) -> Option<(&'static str, f64)> {
    if let Some(Lit::Str(text)) = options::literal(value) {
        return Some(("string", text.value().chars().count() as f64));
    }
    let number: f64 = options::number(value)?.parse().ok()?;
    (number.abs() < INEXACT).then_some(("number", number))
}
