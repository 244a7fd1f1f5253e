//! Keeps a number that is too large for an `f32` from reaching one.
//!
//! The reader refuses it, but not within a tagged, untagged or flattened type: there serde reads from a
//! buffer of its own, and makes it infinite. Advertised floats have no bounds, so only the check gets these.

use mcpwright_contract::schema::walk::for_each_subschema_mut;
use serde_json::Value;

use super::object::{self, conjoin};

/// Notes that a number is read into an `f32`.
pub(crate) const F32: &str = "x-mcpwright-f32";

/// Removes the notes that mark each `f32`. If there were any, gives a copy that bounds them.
pub(crate) fn with_f32_bounds(schema: &mut Value) -> Option<Value> {
    let mut has_any = false;
    for_each_f32(schema, &mut |_| has_any = true);
    let mut bounded = has_any.then(|| schema.clone())?;
    for_each_f32(schema, &mut |keywords| _ = object::take(keywords, F32));
    // As `f32::MAX` is written, which is a little above its exact value and still rounds to it.
    let largest = 3.402_823_5e38;
    for_each_f32(&mut bounded, &mut |keywords| {
        conjoin(keywords, "minimum".to_owned(), Value::from(-largest));
        conjoin(keywords, "maximum".to_owned(), Value::from(largest));
    });
    Some(bounded)
}

fn for_each_f32(schema: &mut Value, visit: &mut dyn FnMut(&mut object::Object)) {
    if let Some(keywords) = schema
        .as_object_mut()
        .filter(|keywords| object::has(keywords, F32))
    {
        visit(keywords);
    }
    for_each_subschema_mut(schema, |_, child| for_each_f32(child, visit));
}
