//! Has typify choose the Rust type of each field and variant: widths, containers, and the boxes
//! that recursion needs.
//!
//! It reads another version of schemars' types, so all crosses over as JSON. In its copy, every
//! declaration is an object, and every name is an index: it has nothing to rename or to merge.

use std::panic::{AssertUnwindSafe, catch_unwind};

use proc_macro2::TokenStream;
use quote::quote;
use serde_json::{Map, Value, json};
use typify::{TypeDetails, TypeId, TypeSpace};

use super::shape::{Body, Bounds, Declaration, Shape};
use crate::names::ident;

/// For each declaration, the types of [`Body::members`].
pub(super) fn member_types(declarations: &[Declaration]) -> Result<Vec<Vec<TokenStream>>, String> {
    catch_unwind(AssertUnwindSafe(|| {
        choose(declarations).map_err(|error| error.to_string())
    }))
    .unwrap_or_else(|_| Err("it panicked".to_owned()))
}

fn choose(
    declarations: &[Declaration],
) -> Result<Vec<Vec<TokenStream>>, Box<dyn std::error::Error>> {
    let mut definitions = Vec::new();
    for (id, declaration) in declarations.iter().enumerate() {
        definitions.push((
            format!("T{id}"),
            serde_json::from_value(object_of(&declaration.body.members()))?,
        ));
    }
    let mut space = TypeSpace::default();
    space.add_ref_types(definitions)?;
    let reader = Reader {
        space: &space,
        declarations,
    };
    let mut all = vec![Vec::new(); declarations.len()];
    for chosen in space.iter_types() {
        if let TypeDetails::Struct(members) = chosen.details() {
            let types = members
                .properties()
                .map(|(_, id)| reader.tokens(&id, false));
            all[index(&chosen.name())?] = types.collect::<Result<_, _>>()?;
        }
    }
    Ok(all)
}

fn index(name: &str) -> Result<usize, std::num::ParseIntError> {
    name.trim_start_matches('T').parse()
}

fn object_of(members: &[Shape]) -> Value {
    // typify sorts properties by name.
    let property = |(index, shape)| (format!("m{index:08}"), schema_of(shape));
    let properties: Map<_, _> = members.iter().enumerate().map(property).collect();
    let required: Vec<_> = properties.keys().cloned().collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn schema_of(shape: &Shape) -> Value {
    match shape {
        Shape::Any => json!(true),
        Shape::Null => json!({ "type": "null" }),
        Shape::Boolean => json!({ "type": "boolean" }),
        Shape::Integer(bounds) => integer_schema(*bounds),
        Shape::Number => json!({ "type": "number" }),
        Shape::String => json!({ "type": "string" }),
        Shape::Nullable(inner) => json!({ "oneOf": [schema_of(inner), { "type": "null" }] }),
        Shape::List(item) => json!({ "type": "array", "items": schema_of(item) }),
        Shape::Tuple(items) => {
            let items: Vec<_> = items.iter().map(schema_of).collect();
            json!({ "type": "array", "minItems": items.len(), "maxItems": items.len(), "items": items })
        }
        Shape::Map(value) => json!({ "type": "object", "additionalProperties": schema_of(value) }),
        Shape::Named(id) => json!({ "$ref": format!("#/definitions/T{id}") }),
    }
}

/// typify takes a narrow type for its exact bounds. Others are widened, lest a mere limit give a
/// `NonZero` or a type that a user has to convert at every use.
fn integer_schema(Bounds { min, max }: Bounds) -> Value {
    let largest_u32 = f64::from(u32::MAX);
    match (min >= 0.0, max) {
        (true, 255.0 | 65535.0) => json!({ "type": "integer", "minimum": 0, "maximum": max }),
        (true, _) if max <= largest_u32 => {
            json!({ "type": "integer", "minimum": 0, "maximum": largest_u32 })
        }
        (true, _) => json!({ "type": "integer", "minimum": 0 }),
        _ if min.is_finite() && max.is_finite() => {
            json!({ "type": "integer", "minimum": min, "maximum": max })
        }
        _ => json!({ "type": "integer" }),
    }
}

struct Reader<'a> {
    space: &'a TypeSpace,
    declarations: &'a [Declaration],
}

impl Reader<'_> {
    /// A box goes inside an `Option`, where `None` needs no allocation.
    fn tokens(
        &self,
        id: &TypeId,
        is_boxed: bool,
    ) -> Result<TokenStream, Box<dyn std::error::Error>> {
        let chosen = self.space.get_type(id)?;
        let plain = |id: TypeId| self.tokens(&id, false);
        let tokens = match chosen.details() {
            TypeDetails::Box(inner) => return self.tokens(&inner, true),
            TypeDetails::Option(inner) => {
                return self
                    .tokens(&inner, is_boxed)
                    .map(|inner| quote!(Option<#inner>));
            }
            TypeDetails::Vec(item) | TypeDetails::Set(item) => {
                plain(item).map(|item| quote!(Vec<#item>))?
            }
            TypeDetails::Map(_, value) => match plain(value)? {
                value if value.to_string() == "Value" => quote!(Map<String, Value>),
                value => quote!(BTreeMap<String, #value>),
            },
            TypeDetails::Tuple(items) => items
                .map(plain)
                .collect::<Result<Vec<_>, _>>()
                .map(|items| quote!((#(#items),*)))?,
            TypeDetails::Array(item, length) => plain(item).map(|item| quote!([#item; #length]))?,
            TypeDetails::Builtin(path) => path.rsplit("::").next().unwrap_or(path).parse()?,
            TypeDetails::Unit => quote!(()),
            TypeDetails::String => quote!(String),
            TypeDetails::Struct(_) | TypeDetails::Enum(_) | TypeDetails::Newtype(_) => {
                let declaration = &self.declarations[index(&chosen.name())?];
                match &declaration.body {
                    Body::Custom(path) => path.parse()?,
                    _ => std::iter::once(proc_macro2::TokenTree::from(ident(&declaration.name)))
                        .collect(),
                }
            }
        };
        Ok(if is_boxed {
            quote!(Box<#tokens>)
        } else {
            tokens
        })
    }
}
