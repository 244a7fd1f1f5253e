//! Enums: of strings, of tagged objects, and of other types.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::declarations::{Items, TypeWriter, serde_attribute};
use super::docs::doc;
use super::renames::Renames;
use super::structs::Owner;
use crate::names::{Scope, ident};
use crate::types::{Choice, Condition, Kinds, Record, Test, Variant};

impl TypeWriter<'_> {
    pub(super) fn choice(&self, name: &Ident, choices: &[Choice]) -> Items {
        let renames = Renames::of_variants(choices.iter().map(names));
        let is_constant = choices.len() == 1;
        let mut derives = vec!["Copy", "Eq", "Hash", "Deserialize"];
        derives.extend(is_constant.then_some("Default"));
        let (head, default) = (
            self.head(&derives, renames.for_all()),
            is_constant.then(|| quote!(#[default])),
        );
        let variants = choices
            .iter()
            .map(|choice| variant_head(choice, &renames, None));
        let idents = choices.iter().map(|choice| ident(&choice.name));
        let values = choices.iter().map(|choice| &choice.value);
        Items {
            definition: quote!(#head pub enum #name { #(#default #variants),* }),
            functions: quote! {
                /// The string that stands for this in JSON.
                pub fn as_str(self) -> &'static str {
                    match self { #(Self::#idents => #values),* }
                }
            },
            impls: quote! {
                impl fmt::Display for #name {
                    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                        f.pad(self.as_str())
                    }
                }
            },
        }
    }

    pub(super) fn tagged(
        &self,
        name: &Ident,
        tag: &str,
        variants: &[(Choice, Record)],
        members: &[TokenStream],
    ) -> Items {
        let renames = Renames::of_variants(variants.iter().map(|(choice, _)| names(choice)));
        let head = self.head(
            &["Deserialize"],
            [quote!(tag = #tag)].into_iter().chain(renames.for_all()),
        );
        let (mut types, mut scope, mut functions) =
            (members.iter(), Scope::default(), TokenStream::new());
        let variant = |(choice, record): &(Choice, Record)| {
            let owner = Owner {
                name,
                functions: &mut scope,
                visibility: TokenStream::new(),
            };
            let fields = self.fields(record, &mut types, owner);
            functions.extend(fields.default_functions);
            let (head, fields) = (
                variant_head(choice, &renames, fields.rename_all),
                fields.declarations,
            );
            if fields.is_empty() {
                head
            } else {
                quote!(#head { #(#fields),* })
            }
        };
        let variants: Vec<_> = variants.iter().map(variant).collect();
        Items {
            definition: quote!(#head pub enum #name { #(#variants),* }),
            functions,
            impls: TokenStream::new(),
        }
    }

    pub(super) fn union(
        &self,
        name: &Ident,
        variants: &[Variant],
        tests: &[Test],
        members: &[TokenStream],
    ) -> Items {
        let head = self.head(
            if tests.is_empty() {
                &["Deserialize"]
            } else {
                &[]
            },
            [quote!(untagged)],
        );
        let docs = variants.iter().map(|variant| doc(variant.doc.as_deref()));
        let idents: Vec<_> = variants
            .iter()
            .map(|variant| ident(&variant.name))
            .collect();
        let definition = quote!(#head pub enum #name { #(#docs #idents(#members)),* });
        let Some((last, tests)) = tests.split_last() else {
            return Items {
                definition,
                ..Items::default()
            };
        };
        let mut statics = TokenStream::new();
        let conditions: Vec<_> = tests
            .iter()
            .map(|test| self.condition(test, &mut statics))
            .collect();
        let (chosen, last) = (
            tests.iter().map(|test| &idents[test.variant]),
            &idents[last.variant],
        );
        let impls = quote! {
            impl<'de> Deserialize<'de> for #name {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    #statics
                    let value = Value::deserialize(deserializer)?;
                    #(if #conditions { read_variant(&value).map(Self::#chosen) } else)* { read_variant(&value).map(Self::#last) }
                }
            }
        };
        Items {
            definition,
            functions: TokenStream::new(),
            impls,
        }
    }

    fn condition(&self, test: &Test, statics: &mut TokenStream) -> TokenStream {
        match &test.condition {
            Condition::Kinds(kinds) => is_of(*kinds),
            Condition::Tag { key, values } => quote!(#(value[#key] == #values)||*),
            Condition::Schema(kinds, part) => {
                let (name, part) = (format_ident!("BRANCH_{}", test.variant), self.part(part));
                statics.extend(quote!(static #name: Part = #part;));
                let is_of_kind = is_of(*kinds);
                if kinds.is_mixed() {
                    quote!((#is_of_kind) && #name.accepts(&value))
                } else {
                    quote!(#is_of_kind && #name.accepts(&value))
                }
            }
        }
    }
}

fn names(choice: &Choice) -> (&str, &str) {
    (&choice.name, &choice.value)
}

fn variant_head(choice: &Choice, renames: &Renames, option: Option<TokenStream>) -> TokenStream {
    let attribute = serde_attribute(
        renames
            .for_one(&choice.name, &choice.value)
            .into_iter()
            .chain(option),
    );
    let (docs, name) = (doc(choice.doc.as_deref()), ident(&choice.name));
    quote!(#docs #attribute #name)
}

fn is_of(kinds: Kinds) -> TokenStream {
    let methods = kinds.split().map(|(name, _)| format_ident!("is_{name}"));
    quote!(#(value.#methods())||*)
}
