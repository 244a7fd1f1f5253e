//! `#[mcp_type]`: the three derives, `#[schema]`, and what schemars leaves out.

use mcpwright_contract::constraint::note;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Attribute, Data, DeriveInput, Field, Fields, Generics, Ident, LitStr, Path, Token};
use syn::{Variant, parse_quote};

use crate::errors::Errors;
use crate::keywords::{Schema, Site};
use crate::options;
use crate::serde::Foreign;

/// With one of these, a field's JSON is not that of its Rust type.
const CONVERSIONS: [&str; 4] = ["with", "schema_with", "serialize_with", "deserialize_with"];

pub fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    if !arguments.is_empty() {
        errors.at(arguments, "`#[mcp_type]` takes no options; write them in `#[schema(…)]` or `#[serde(…)]` below it");
    }
    let input = syn::parse2::<DeriveInput>(item.clone()).ok();
    let Some(mut input) = input.filter(|input| !matches!(input.data, Data::Union(_))) else {
        let message = "`#[mcp_type]` goes on a struct or an enum";
        return quote!(::core::compile_error!(#message); #item);
    };
    let mut expansion = Expansion {
        errors,
        name: input.ident.clone(),
        generics: input.generics.clone(),
        container: Foreign::read(&input.attrs, "serde"),
        defaults: Vec::new(),
        checks: Vec::new(),
    };
    expansion.container(&mut input);
    let derives = derives(&input.attrs, crate::tokens::mentions(item, "default"));
    let Expansion {
        errors,
        name,
        generics,
        defaults,
        checks,
        ..
    } = expansion;
    let (impl_generics, type_generics, bounds) = generics.split_for_impl();
    let defaults = (!defaults.is_empty())
        .then(|| quote!(impl #impl_generics #name #type_generics #bounds { #(#defaults)* }));
    quote!(#errors #derives #input #defaults #(#checks)*)
}

/// The derives that the type does not already have.
fn derives(attributes: &[Attribute], may_have_defaults: bool) -> TokenStream {
    let lists = attributes.iter().filter(|a| a.path().is_ident("derive"));
    let parse = Punctuated::<Path, Token![,]>::parse_terminated;
    let present: Vec<_> = (lists.filter_map(|list| list.parse_args_with(parse).ok()))
        .flatten()
        .filter_map(|path| Some(path.segments.last()?.ident.clone()))
        .collect();
    let wanted = [
        ("serde", "Serialize"),
        ("serde", "Deserialize"),
        ("schemars", "JsonSchema"),
    ];
    let missing: Vec<_> = (wanted.into_iter())
        .filter(|(_, name)| !present.iter().any(|found| found == name))
        .collect();
    let paths = missing.iter().map(|&(owner, name)| {
        if owner == "schemars" && may_have_defaults {
            return quote!(::mcpwright::__derive::ScopedJsonSchema);
        }
        let (owner, name) = (format_ident!("{owner}"), format_ident!("{name}"));
        quote!(::mcpwright::__derive::#owner::#name)
    });
    let crates = ["serde", "schemars"].into_iter().filter_map(|owner| {
        let is_needed = missing.iter().any(|&(other, _)| other == owner)
            && !Foreign::read(attributes, owner).has("crate");
        let (attribute, path) = (
            format_ident!("{owner}"),
            format!("::mcpwright::__derive::{owner}"),
        );
        is_needed.then(|| quote!(#[#attribute(crate = #path)]))
    });
    quote!(#[derive(#(#paths),*)] #(#crates)*)
}

struct Expansion {
    errors: Errors,
    name: Ident,
    generics: Generics,
    container: Foreign,
    /// The functions behind `#[schema(default = …)]`, as serde takes only a function.
    defaults: Vec<TokenStream>,
    checks: Vec<TokenStream>,
}

impl Expansion {
    fn container(&mut self, input: &mut DeriveInput) {
        let mut schema = Schema::take(&mut input.attrs, Site::Value, &mut self.errors);
        match &mut input.data {
            Data::Struct(data) => {
                self.fields(&mut data.fields, &TokenStream::new());
                if let Fields::Named(fields) = &data.fields {
                    input.attrs.extend(self.struct_tag());
                    let is_converted = self.container.has_any(&["from", "try_from", "into"]);
                    if fields.named.is_empty() && !is_converted {
                        input
                            .attrs
                            .push(parse_quote!(#[schemars(extend("properties" = {}))]));
                    }
                }
            }
            Data::Enum(data) => {
                for variant in &mut data.variants {
                    self.variant(variant);
                }
                keep_order(&mut data.variants);
            }
            Data::Union(_) => {}
        }
        attach(&mut schema, &mut input.attrs);
    }

    fn struct_tag(&self) -> Option<Attribute> {
        let key = self.container.texts("tag").pop()?;
        let written = self.container.written_name().map(|name| name.value());
        let value = written.unwrap_or_else(|| self.name.unraw().to_string());
        let is_read = !self.container.has("deny_unknown_fields");
        let tag = quote!(::mcpwright::__derive::StructTag { key: #key, value: #value, is_read: #is_read });
        Some(parse_quote!(#[schemars(transform = #tag)]))
    }

    fn variant(&mut self, variant: &mut Variant) {
        let mut schema = Schema::take(&mut variant.attrs, Site::Variant, &mut self.errors);
        let serde = Foreign::read(&variant.attrs, "serde");
        self.fields(&mut variant.fields, &options::conditions(&variant.attrs));
        if !serde.has("untagged") && !self.container.has("untagged") {
            let tag = self.container.texts("tag").pop();
            if note_aliases(&mut schema, note::VARIANT_ALIASES, &serde)
                && let Some(tag) = &tag
            {
                schema.note(note::VARIANT_TAG, &parse_quote!(#tag));
            }
            if let Fields::Unnamed(fields) = &mut variant.fields
                && let Some(content) = fields.unnamed.first_mut()
                && tag.is_some()
                && !self.container.has("content")
            {
                let keep_open = quote!(::mcpwright::__derive::keep_open);
                content
                    .attrs
                    .push(parse_quote!(#[schemars(transform = #keep_open)]));
            }
        }
        attach(&mut schema, &mut variant.attrs);
    }

    fn fields(&mut self, fields: &mut Fields, outer_conditions: &TokenStream) {
        for field in fields {
            let own_conditions = options::conditions(&field.attrs);
            self.field(field, &quote!(#outer_conditions #own_conditions));
        }
    }

    fn field(&mut self, field: &mut Field, conditions: &TokenStream) {
        let site = if field.ident.is_some() {
            Site::Property
        } else {
            Site::Value
        };
        let mut schema = Schema::take(&mut field.attrs, site, &mut self.errors);
        let serde = Foreign::read(&field.attrs, "serde");
        let is_converted = serde.has_any(&CONVERSIONS)
            || Foreign::read(&field.attrs, "schemars").has_any(&CONVERSIONS);
        let ty = &field.ty;
        if let Some(option) = schema
            .first
            .as_ref()
            .filter(|_| serde.has_any(&["flatten", "skip"]))
        {
            let message = format!(
                "`{option}` has no effect on a field that serde flattens or skips; remove it"
            );
            return self.errors.at(option, message);
        }
        if schema.flatten.is_some() {
            field.attrs.push(parse_quote!(#[serde(flatten)]));
        }
        if (schema.flatten.is_some() || serde.has("flatten")) && !is_converted {
            let with = quote!(::mcpwright::__derive::Flattened<#ty>).to_string();
            field.attrs.push(parse_quote!(#[schemars(with = #with)]));
        }
        if !is_converted {
            crate::default::check(&schema, &mut self.errors);
        }
        if let Some(default) = &schema.default {
            let function = format_ident!("__mcp_default_{}", self.defaults.len());
            let (name, generics) = (&self.name, self.generics.split_for_impl().1);
            let generics = generics.as_turbofish();
            let path = quote!(#name #generics::#function).to_string();
            field.attrs.push(parse_quote!(#[serde(default = #path)]));
            self.defaults
                .push(quote!(#conditions fn #function() -> #ty { #default }));
        }
        if !is_converted && crate::tokens::is_concrete(ty.to_token_stream(), &self.generics) {
            let checks = schema.type_checks(ty).into_iter();
            self.checks
                .extend(checks.map(|check| quote!(#conditions #check)));
        }
        if serde.has_any(&["with", "deserialize_with"]) && field.ident.is_some() {
            let keep_null = quote!({
                #[allow(unused_imports)]
                use ::mcpwright::__derive::Unknown as _;
                ::mcpwright::__derive::KeepNull(::mcpwright::__derive::Probe::<#ty>::IS_DOUBLE_OPTION)
            });
            field
                .attrs
                .push(parse_quote!(#[schemars(transform = #keep_null)]));
        }
        if serde.has_any(&["with", "deserialize_with"])
            && field.ident.is_some()
            && !serde.has_any(&["default", "flatten", "skip"])
            && !self.container.has("default")
            && schema.default.is_none()
            && schema.flatten.is_none()
        {
            crate::required::require(field, &serde);
        }
        if note_aliases(&mut schema, note::FIELD_ALIASES, &serde)
            && let Some(header) = schema.key("x-mcp-header")
        {
            let message =
                "a value sent under an alias would have no header; remove `header` or the alias";
            self.errors.at(header, message);
        }
        attach(&mut schema, &mut field.attrs);
    }
}

fn note_aliases(schema: &mut Schema, name: &'static str, serde: &Foreign) -> bool {
    let aliases: Vec<LitStr> = serde.texts("alias");
    if !aliases.is_empty() {
        schema.note(name, &parse_quote!([#(#aliases),*]));
    }
    !aliases.is_empty()
}

fn attach(schema: &mut Schema, attributes: &mut Vec<Attribute>) {
    if let Some(name) = schema.rename.take() {
        attributes.push(parse_quote!(#[serde(rename = #name)]));
    }
    if schema.has_keywords() {
        let keywords = crate::literal::members(schema.members());
        attributes.push(parse_quote!(#[schemars(transform = #keywords)]));
    }
}

/// schemars lists bare unit variants before the others, unless each has something to say.
fn keep_order(variants: &mut Punctuated<Variant, Token![,]>) {
    let is_bare = |variant: &Variant| {
        let mut paths = variant.attrs.iter().map(Attribute::path);
        variant.fields.is_empty()
            && !paths.any(|path| path.is_ident("doc") || path.is_ident("schemars"))
    };
    if !variants.iter().all(is_bare) {
        for variant in variants.iter_mut().filter(|variant| is_bare(variant)) {
            variant.attrs.push(parse_quote!(#[schemars(title = "")]));
        }
    }
}
