//! What all generated types have: derives, attributes and `from_json`.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::docs::doc;
use crate::names::ident;
use crate::types::{Body, Declaration, Part, Types};

/// Where generated code finds one schema again.
pub struct SchemaItems {
    /// The constant that holds the JSON text around it.
    pub text: Ident,
    /// Its pointer in that text.
    pub pointer: &'static str,
    /// The static that holds its plan.
    pub validator: Ident,
}

pub struct TypeWriter<'a> {
    pub types: &'a Types,
    /// One for each root.
    pub schemas: &'a [SchemaItems],
    pub derives: &'a [syn::Path],
}

/// A type's definition, and the functions of its `impl` block, and its trait impls.
#[derive(Default)]
pub(super) struct Items {
    pub definition: TokenStream,
    pub functions: TokenStream,
    pub impls: TokenStream,
}

impl TypeWriter<'_> {
    pub fn all(&self) -> impl Iterator<Item = TokenStream> {
        let declared = self.types.declarations.iter().zip(&self.types.members);
        declared.map(|(declaration, members)| self.declaration(declaration, members))
    }

    fn declaration(&self, declaration: &Declaration, members: &[TokenStream]) -> TokenStream {
        if let Body::Custom(_) = declaration.body {
            return TokenStream::new();
        }
        let (name, docs) = (ident(&declaration.name), doc(declaration.doc.as_deref()));
        let Items {
            definition,
            functions,
            impls,
        } = match &declaration.body {
            Body::Struct(record) => self.structure(&name, record, members),
            Body::Choice(choices) => self.choice(&name, choices),
            Body::Tagged { tag, variants } => self.tagged(&name, tag, variants, members),
            Body::Union { variants, tests } => self.union(&name, variants, tests, members),
            Body::Newtype(_) => {
                let head = self.head(&["Deserialize"], [quote!(transparent)]);
                Items {
                    definition: quote!(#head pub struct #name(pub #(#members)*);),
                    ..Items::default()
                }
            }
            Body::Alias(_) | Body::Custom(_) => return quote!(#docs pub type #name = #(#members)*;),
        };
        let parse = if declaration.part.pointers == [""] {
            let validator = &self.schemas[declaration.part.document].validator;
            quote!(validators::#validator.parse(text))
        } else {
            let part = self.part(&declaration.part);
            quote!(static SCHEMA: Part = #part; SCHEMA.parse(text))
        };
        quote! {
            #docs
            #definition

            impl #name {
                #functions

                /// Parses JSON, and checks it against this type's schema.
                pub fn from_json(text: &str) -> Result<Self, Faults> {
                    #parse
                }
            }

            #impls
        }
    }

    pub(super) fn part(&self, part: &Part) -> TokenStream {
        let (SchemaItems { text, pointer, .. }, pointers) =
            (&self.schemas[part.document], &part.pointers);
        quote!(Part::new(definitions::#text, #pointer, &[#(#pointers),*]))
    }

    /// The derives, with `more` than those that every type has, and serde's container attributes.
    pub(super) fn head(
        &self,
        more: &[&str],
        serde: impl IntoIterator<Item = TokenStream>,
    ) -> TokenStream {
        const ORDER: [&str; 9] = [
            "Clone",
            "Copy",
            "Debug",
            "Default",
            "PartialEq",
            "Eq",
            "Hash",
            "Serialize",
            "Deserialize",
        ];
        let is_derived = |name: &&str| {
            ["Clone", "Debug", "PartialEq", "Serialize"].contains(name) || more.contains(name)
        };
        let own: Vec<_> = ORDER.into_iter().filter(is_derived).map(ident).collect();
        let is_new = |path: &&syn::Path| {
            path.segments
                .last()
                .is_some_and(|last| !own.contains(&last.ident))
        };
        let (added, serde) = (self.derives.iter().filter(is_new), serde.into_iter());
        quote! {
            #[derive(#(#own),* #(, #added)*)]
            #[serde(crate = "self::serde" #(, #serde)*)]
        }
    }
}

/// A `#[serde(…)]` attribute, if there is anything to put in it.
pub(super) fn serde_attribute(
    options: impl IntoIterator<Item = TokenStream>,
) -> Option<TokenStream> {
    let options: Vec<_> = options.into_iter().collect();
    (!options.is_empty()).then(|| quote!(#[serde(#(#options),*)]))
}
