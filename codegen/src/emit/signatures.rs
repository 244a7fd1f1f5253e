//! The methods of `Handlers`: as the trait declares them, and as stubs to fill in.

use mcpwright_contract::model::List;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::docs::doc;
use super::layout::Layout;
use crate::entries::{Entry, Question};
use crate::names::ident;
use crate::text::quoted;
use crate::types::Root;

/// A method that a user writes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Method {
    /// Its identifier, without `r#`.
    pub name: String,
    /// Source text for an `impl` block, which answers "not implemented". It needs `mcpwright` and the
    /// generated module, as `contract`, in scope.
    pub stub: String,
}

pub struct Signature {
    name: String,
    docs: TokenStream,
    parameters: Vec<(Ident, Type)>,
    output: Type,
    /// What its stub says is not implemented.
    subject: String,
}

/// A type's path within the generated module, and outside it.
struct Type(TokenStream, TokenStream);

impl Type {
    fn anywhere(path: TokenStream) -> Self {
        Self(path.clone(), path)
    }

    fn of_root(root: &Root) -> Self {
        let name = ident(&root.name);
        Self(quote!(#name), quote!(contract::#name))
    }

    fn borrowed(self) -> Self {
        let Self(inside, outside) = self;
        Self(quote!(&#inside), quote!(&#outside))
    }
}

impl Signature {
    /// The methods that make an entry's questions, then its handler.
    pub fn all(entry: &Entry<'_>, roots: &[Root]) -> Vec<Self> {
        let questions = entry
            .questions
            .iter()
            .map(|question| Self::question(entry, question, roots));
        questions.chain([Self::handler(entry, roots)]).collect()
    }

    fn handler(entry: &Entry<'_>, roots: &[Root]) -> Self {
        let subject = format!("the {} {}", entry.list.noun(), quoted(entry.name));
        let text = |key: &str| {
            entry
                .definition
                .get(key)?
                .as_str()
                .filter(|text| !text.trim().is_empty())
        };
        let mut docs = doc(Some(
            text("description").unwrap_or(&format!("Serves {subject}.")),
        ));
        let output = match (entry.list, entry.output) {
            (_, Some(output)) => Type::of_root(&roots[output]),
            (List::Tools, None) => Type::anywhere(quote!(ToolResult)),
            (List::Prompts, None) => Type(quote!(PromptResult), quote!(mcpwright::PromptResult)),
            (List::Resources | List::ResourceTemplates, None) => {
                let uri = quoted(text(entry.list.identity()).unwrap_or_default());
                docs.extend([
                    quote!(#[doc = ""]),
                    doc(Some(&format!(
                        "Reads {uri}. No contents means that it is not found."
                    ))),
                ]);
                Type::anywhere(quote!(Vec<ResourceContents>))
            }
        };
        let input = entry
            .input
            .map(|input| (ident("input"), Type::of_root(&roots[input])));
        let answers = entry.questions.iter().map(answer_parameter);
        let parameters = input
            .into_iter()
            .chain(answers)
            .chain([context()])
            .collect();
        Self {
            name: entry.method.clone(),
            docs,
            parameters,
            output,
            subject,
        }
    }

    fn question(entry: &Entry<'_>, question: &Question, roots: &[Root]) -> Self {
        let subject = format!(
            "the question {} of {}",
            quoted(&question.key),
            quoted(entry.name)
        );
        let input = entry
            .input
            .map(|input| (ident("input"), Type::of_root(&roots[input])));
        let earlier = question
            .after
            .iter()
            .map(|&earlier| answer_parameter(&entry.questions[earlier]));
        let parameters = input.into_iter().chain(earlier).chain([context()]);
        let answer = &question.answer;
        Self {
            name: question.method.clone(),
            docs: doc(Some(&format!("Makes {subject}."))),
            parameters: parameters
                .map(|(name, owned)| (name, owned.borrowed()))
                .collect(),
            output: Type::anywhere(quote!(<#answer as mcpwright::FromAnswer>::Question)),
            subject,
        }
    }

    pub fn declaration(&self) -> TokenStream {
        let (name, docs, output) = (ident(&self.name), &self.docs, &self.output.0);
        let parameters = self
            .parameters
            .iter()
            .map(|(name, Type(inside, _))| quote!(#name: #inside));
        quote! {
            #docs
            fn #name(&self, #(#parameters),*) -> impl Future<Output = Result<#output, ToolError>> + Send;
        }
    }

    pub fn method(&self) -> Result<Method, syn::Error> {
        let (name, output) = (ident(&self.name), &self.output.1);
        let parameters = self.parameters.iter().map(|(name, Type(_, outside))| {
            let unused = format_ident!("_{name}");
            quote!(#unused: #outside)
        });
        let message = format!("{} is not implemented", self.subject);
        let mut layout = Layout::default();
        layout.items(quote! {
            impl Stub {
                async fn #name(&self, #(#parameters),*) -> Result<#output, ToolError> {
                    Err(ToolError::new(#message))
                }
            }
        })?;
        let block = layout.into_text();
        let lines: Vec<_> = block.lines().collect();
        Ok(Method {
            name: self.name.clone(),
            stub: lines[1..lines.len() - 1].join("\n"),
        })
    }
}

fn answer_parameter(question: &Question) -> (Ident, Type) {
    let answer = &question.answer;
    (ident(&question.parameter), Type::anywhere(quote!(#answer)))
}

fn context() -> (Ident, Type) {
    (ident("context"), Type::anywhere(quote!(Context)))
}
