//! Structs, their fields and their defaults.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use serde_json::Value;

use super::declarations::{Items, TypeWriter, serde_attribute};
use super::docs::doc;
use super::layout::json_literal;
use super::renames::Renames;
use crate::names::{Scope, ident};
use crate::types::{Body, Field, Presence, Record, Shape, is_empty_value};

/// With more required fields than this, a struct literal is clearer than `new`.
const MOST_PARAMETERS: usize = 7;

/// A record's fields, in the forms that a struct or a variant needs.
#[derive(Default)]
pub(super) struct Fields {
    pub rename_all: Option<TokenStream>,
    pub declarations: Vec<TokenStream>,
    pub default_functions: TokenStream,
    parameters: Vec<TokenStream>,
    initializers: Vec<TokenStream>,
}

/// The type that holds a record, for the names of its defaults' functions.
pub(super) struct Owner<'a> {
    pub name: &'a Ident,
    pub functions: &'a mut Scope,
    pub visibility: TokenStream,
}

impl TypeWriter<'_> {
    pub(super) fn structure(
        &self,
        name: &Ident,
        record: &Record,
        members: &[TokenStream],
    ) -> Items {
        let owner = Owner {
            name,
            functions: &mut Scope::default(),
            visibility: quote!(pub),
        };
        let Fields {
            rename_all,
            declarations,
            default_functions,
            parameters,
            initializers,
        } = self.fields(record, &mut members.iter(), owner);
        let derives_default = parameters.is_empty() && default_functions.is_empty();
        let head = self.head(
            if derives_default {
                &["Default", "Deserialize"]
            } else {
                &["Deserialize"]
            },
            rename_all,
        );
        let new = (1..=MOST_PARAMETERS).contains(&parameters.len()).then(|| {
            quote! {
                /// Takes the required fields. Any others are absent, or have their defaults.
                pub fn new(#(#parameters),*) -> Self {
                    Self { #(#initializers),* }
                }
            }
        });
        let default = (parameters.is_empty() && !derives_default).then(|| {
            quote! {
                impl Default for #name {
                    fn default() -> Self {
                        Self { #(#initializers),* }
                    }
                }
            }
        });
        Items {
            definition: quote!(#head pub struct #name { #(#declarations),* }),
            functions: quote!(#new #default_functions),
            impls: quote!(#default),
        }
    }

    pub(super) fn fields<'t>(
        &self,
        record: &Record,
        types: &mut impl Iterator<Item = &'t TokenStream>,
        mut owner: Owner<'_>,
    ) -> Fields {
        let renames = Renames::of_fields(
            record
                .fields
                .iter()
                .map(|field| (field.name.as_str(), field.key.as_str())),
        );
        let mut fields = Fields {
            rename_all: renames.for_all(),
            ..Fields::default()
        };
        for (field, rust_type) in record.fields.iter().zip(types.by_ref()) {
            self.field(field, rust_type, &renames, &mut owner, &mut fields);
        }
        if let Some(map) = record.extra.as_ref().and_then(|_| types.next()) {
            let taken: Vec<_> = record
                .fields
                .iter()
                .map(|field| field.name.as_str())
                .collect();
            let name = ident(
                &Scope::reserving(&taken).claim(&["extra".into(), "other_properties".into()]),
            );
            let visibility = owner.visibility;
            fields.declarations.push(quote! {
                /// The properties that have no field of their own.
                #[serde(flatten)]
                #visibility #name: #map
            });
            fields.initializers.push(quote!(#name: Default::default()));
        }
        fields
    }

    fn field(
        &self,
        field: &Field,
        rust_type: &TokenStream,
        renames: &Renames,
        owner: &mut Owner<'_>,
        fields: &mut Fields,
    ) {
        let (name, shape) = (ident(&field.name), &field.shape);
        let mut options = Vec::from_iter(renames.for_one(&field.name, &field.key));
        let skip_none = quote!(skip_serializing_if = "Option::is_none");
        let mut declared_type = rust_type.clone();
        fields.initializers.push(match &field.presence {
            Presence::Required if self.is_constant(shape) => quote!(#name: Default::default()),
            Presence::Required if *shape == Shape::String => {
                fields.parameters.push(quote!(#name: impl Into<String>));
                quote!(#name: #name.into())
            }
            Presence::Required => {
                fields.parameters.push(quote!(#name: #rust_type));
                quote!(#name)
            }
            Presence::Optional => {
                if self.holds_null(shape) {
                    options.push(quote!(default, deserialize_with = "present"));
                }
                options.push(skip_none);
                declared_type = quote!(Option<#rust_type>);
                quote!(#name: None)
            }
            Presence::Default(Value::Null) if matches!(shape, Shape::Nullable(_)) => {
                options.push(skip_none);
                quote!(#name: None)
            }
            Presence::Default(value) if is_empty_value(shape, value) => {
                options.push(quote!(default));
                let value = self
                    .literal(shape, value)
                    .unwrap_or_else(|| quote!(Default::default()));
                quote!(#name: #value)
            }
            Presence::Default(value) => {
                let function = ident(
                    &owner
                        .functions
                        .claim(&[format!("default_{}", field.name.trim_end_matches('_'))]),
                );
                let path = format!("{}::{function}", owner.name);
                options.push(quote!(default = #path));
                let value = self.literal(shape, value).unwrap_or_else(|| {
                    let json = json_literal(value);
                    quote!(read_json(#json))
                });
                fields
                    .default_functions
                    .extend(quote!(fn #function() -> #rust_type { #value }));
                quote!(#name: Self::#function())
            }
        });
        let (docs, attribute, visibility) = (
            doc(field.doc.as_deref()),
            serde_attribute(options),
            &owner.visibility,
        );
        fields
            .declarations
            .push(quote!(#docs #attribute #visibility #name: #declared_type));
    }

    fn body(&self, shape: &Shape) -> Option<&Body> {
        match shape {
            Shape::Named(id) => Some(&self.types.declarations[*id].body),
            _ => None,
        }
    }

    fn is_constant(&self, shape: &Shape) -> bool {
        matches!(self.body(shape), Some(Body::Choice(choices)) if choices.len() == 1)
    }

    fn holds_null(&self, shape: &Shape) -> bool {
        matches!(shape, Shape::Any | Shape::Null | Shape::Nullable(_))
            || matches!(self.body(shape), Some(Body::Union { variants, .. }) if variants.iter().any(|variant| variant.shape == Shape::Any))
    }

    /// A valid value as a Rust expression, if it has a plain one.
    fn literal(&self, shape: &Shape, value: &Value) -> Option<TokenStream> {
        Some(match (shape, value) {
            (Shape::Nullable(_), Value::Null) => quote!(None),
            (Shape::Nullable(inner), _) => self
                .literal(inner, value)
                .map(|inner| quote!(Some(#inner)))?,
            (Shape::Boolean, Value::Bool(flag)) => quote!(#flag),
            (Shape::Number, _) => format!("{:?}", value.as_f64()?).parse().ok()?,
            (Shape::Integer(_), _) => {
                let integer = Literal::i64_unsuffixed(
                    value
                        .as_i64()
                        .or(value.as_f64().map(|whole| whole as i64))?,
                );
                quote!(#integer)
            }
            (Shape::String, Value::String(text)) if text.is_empty() => quote!(String::new()),
            (Shape::String, Value::String(text)) => quote!(#text.to_owned()),
            (Shape::List(_), Value::Array(items)) if items.is_empty() => quote!(Vec::new()),
            (Shape::List(item), Value::Array(items)) => {
                let items = items
                    .iter()
                    .map(|value| self.literal(item, value))
                    .collect::<Option<Vec<_>>>()?;
                quote!(Vec::from([#(#items),*]))
            }
            (Shape::Named(id), Value::String(text)) => {
                let Body::Choice(choices) = self.body(shape)? else {
                    return None;
                };
                let variant = ident(&choices.iter().find(|choice| choice.value == *text)?.name);
                let name = ident(&self.types.declarations[*id].name);
                quote!(#name::#variant)
            }
            _ => return None,
        })
    }
}
