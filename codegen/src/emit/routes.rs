//! `Handlers`, and the routes that call it.

use mcpwright_contract::model::{Contract, List};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::declarations::SchemaItems;
use super::layout::{Layout, json_literal};
use super::signatures::Signature;
use crate::entries::{Entry, Question};
use crate::names::ident;

/// What a user calls and implements.
pub fn interface(
    contract: &Contract,
    entries: &[Entry<'_>],
    signatures: &[Signature],
) -> TokenStream {
    let methods = signatures.iter().map(Signature::declaration);
    let wired = entries.iter().map(|entry| ident(&entry.method));
    let about = Contract {
        server_info: contract.server_info.clone(),
        instructions: contract.instructions.clone(),
        ..Contract::default()
    };
    let about = json_literal(&about.to_value());
    quote! {
        use ::mcpwright::__private::generated::described_server;
        use ::mcpwright::{Context, PromptResult, ResourceContents, Route, Routes, Server, ToolError, ToolResult};
        use ::std::{future::Future, sync::Arc};

        /// What the server does. Each method can be written as an `async fn`, and gets input that
        /// has passed its schema.
        pub trait Handlers: Send + Sync + 'static {
            #(#methods)*
        }

        /// The contract's routes, for `Server::with`. `handlers` may be in an `Arc`.
        pub fn routes<H: IntoHandlers>(handlers: H) -> Routes {
            let handlers = handlers.into_shared();
            let routes: &[fn(Arc<H::Shared>) -> Route] = &[#(wiring::#wired),*];
            routes.iter().map(|route| route(Arc::clone(&handlers))).collect()
        }

        /// A server with the contract's `serverInfo` and `instructions`, and no routes yet.
        /// Where the contract gives no name or version, it has this package's.
        pub fn server() -> Server {
            described_server(::std::env!("CARGO_PKG_NAME"), ::std::env!("CARGO_PKG_VERSION"), #about)
        }

        /// A value that implements [`Handlers`], or an `Arc` of one.
        pub trait IntoHandlers {
            /// The type that implements [`Handlers`].
            type Shared: Handlers;

            /// Shares it between the routes.
            fn into_shared(self) -> Arc<Self::Shared>;
        }

        impl<H: Handlers> IntoHandlers for H {
            type Shared = H;

            fn into_shared(self) -> Arc<H> {
                Arc::new(self)
            }
        }

        impl<H: Handlers> IntoHandlers for Arc<H> {
            type Shared = H;

            fn into_shared(self) -> Self {
                self
            }
        }
    }
}

/// A function for each entry, which makes its route.
pub fn wiring(
    layout: &mut Layout,
    entries: &[Entry<'_>],
    schemas: &[SchemaItems],
) -> syn::Result<()> {
    layout.module(quote!(mod wiring), |layout| {
        layout.items(quote! {
            use ::mcpwright::__private::{self, Output, Start, TaskSupport};
            use ::mcpwright::{Kind, Route, ToolResult};
            use ::std::sync::Arc;

            use super::{Handlers, definitions, validators};
        })?;
        entries.iter().try_for_each(|entry| {
            let (method, mut route) = (ident(&entry.method), route(entry, schemas));
            for Question { key, answer, .. } in &entry.questions {
                route = quote!(__private::check_ask::<#answer>(#route, #key));
            }
            layout.items(quote!(pub fn #method(handlers: Arc<impl Handlers>) -> Route { #route }))
        })
    })
}

fn route(entry: &Entry<'_>, schemas: &[SchemaItems]) -> TokenStream {
    let (name, definition, handler) = (entry.name, ident(&entry.constant), handler(entry));
    let validator = |root: usize| {
        let validator = &schemas[root].validator;
        quote!(validators::#validator.clone())
    };
    let kind = match entry.list {
        List::Prompts => quote!(Prompt),
        List::Resources | List::ResourceTemplates => quote!(Resource),
        List::Tools => {
            let input = entry.input.map(validator);
            let output = entry
                .output
                .map(validator)
                .map_or(quote!(None), |output| quote!(Some(#output)));
            let task = match entry
                .definition
                .get("execution")
                .and_then(|execution| execution["taskSupport"].as_str())
            {
                Some("required") => quote!(Required),
                Some("optional") => quote!(Optional),
                _ => quote!(Forbidden),
            };
            return quote!(__private::compiled_tool(#name, definitions::#definition, #input, #output, TaskSupport::#task, #handler));
        }
    };
    quote!(__private::route(Kind::#kind, __private::generated::read_json(definitions::#definition), None, #handler))
}

fn handler(entry: &Entry<'_>) -> TokenStream {
    let method = ident(&entry.method);
    let read_input = entry
        .input
        .map(|_| quote!(let input = call.arguments().read()?;));
    let input = entry.input.map(|_| quote!(input,));
    let answers = entry
        .questions
        .iter()
        .map(|question| ident(&question.parameter));
    let output = match (entry.list, entry.output) {
        (_, Some(_)) => quote!(|output| Output::Tool(ToolResult::structured(&output))),
        (List::Tools, None) => quote!(Output::Tool),
        (List::Prompts, None) => quote!(Output::Prompt),
        (List::Resources | List::ResourceTemplates, None) => quote!(Output::Resource),
    };
    let body = quote!(async move { Handlers::#method(&*handlers, #input #(#answers,)* context).await.map(#output) });
    let start = if entry.questions.is_empty() {
        quote!(Start::run(#body))
    } else {
        let questions = (0..entry.questions.len()).map(|index| gathered(entry, index));
        quote!(Start::ask(move |mut asks| async move {
            __private::gather!(asks; #(#questions)*);
            Ok(Box::pin(#body) as __private::Work)
        }))
    };
    quote!(move |call| {
        #read_input
        let (handlers, context) = (Arc::clone(&handlers), call.context());
        Ok(#start)
    })
}

/// One entry of the runtime's `gather!`.
fn gathered(entry: &Entry<'_>, index: usize) -> TokenStream {
    let binding = |index: usize| -> (Ident, Ident) {
        (
            ident(&entry.questions[index].parameter),
            format_ident!("_slot{index}"),
        )
    };
    let (
        Question {
            key,
            answer,
            method,
            after,
            ..
        },
        (name, slot),
    ) = (&entry.questions[index], binding(index));
    let (earlier, earlier_slots): (Vec<_>, Vec<_>) = after.iter().copied().map(binding).unzip();
    let (method, input) = (ident(method), entry.input.map(|_| quote!(&input,)));
    quote! {
        #name @ #slot: #answer, key = #key, fixed = false, after [#(#earlier @ #earlier_slots),*]
            => Handlers::#method(&*handlers, #input #(&#earlier,)* &context).await?;
    }
}
