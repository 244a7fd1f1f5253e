//! `#[mcp_tool]`, `#[mcp_resource]` and `#[mcp_prompt]`: parse, check, then expand.

mod check;
mod expand;
mod parameter;
mod questions;
mod settings;
mod syntax;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{FnArg, Generics, Ident, LitStr, ReceiverKind, Signature, Type};

use crate::errors::Errors;
use crate::options;
pub use expand::state;
use parameter::Parameter;
use settings::Settings;
pub use syntax::Item;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Tool,
    Resource,
    Prompt,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Tool, Self::Resource, Self::Prompt];

    pub fn attribute(self) -> &'static str {
        ["mcp_tool", "mcp_resource", "mcp_prompt"][self as usize]
    }

    pub fn noun(self) -> &'static str {
        &self.attribute()["mcp_".len()..]
    }
}

/// How a method takes the state.
#[derive(Clone, Copy, PartialEq)]
enum Receiver {
    None,
    Borrowed,
    Shared,
}

pub struct Function {
    pub kind: Kind,
    signature: Signature,
    docs: TokenStream,
    settings: Settings,
    receiver: Receiver,
    parameters: Vec<Parameter>,
    /// The generics of its `#[mcp_server]` block, if it is in one.
    owner: Option<Generics>,
    is_callable: bool,
}

impl Function {
    /// Also removes our attributes from `item`, which otherwise stays as it was written.
    pub fn parse(
        kind: Kind,
        options: TokenStream,
        item: &mut Item,
        owner: Option<Generics>,
        errors: &mut Errors,
    ) -> Self {
        let settings = Settings::parse(kind, options, &item.signature.ident, errors);
        let mut is_callable = check::is_callable(&item.signature, errors);
        let (mut receiver, mut parameters) = (Receiver::None, Vec::new());
        for (index, input) in item.signature.inputs.iter_mut().enumerate() {
            match input {
                FnArg::Typed(typed) => parameters.push(Parameter::take(index, typed, errors)),
                FnArg::Receiver(this) => match errors.ok(receiver_of(this, owner.is_some())) {
                    Some(found) => receiver = found,
                    None => is_callable = false,
                },
            }
        }
        let mut function = Self {
            kind,
            signature: item.signature.clone(),
            docs: options::docs(&item.attributes),
            settings,
            receiver,
            parameters,
            owner,
            is_callable,
        };
        function.check(errors);
        // The parameters are the client's arguments, so their number is no matter of style.
        item.attributes
            .push(syn::parse_quote!(#[allow(clippy::too_many_arguments)]));
        function.count_questions_as_uses(&mut item.signature);
        function
    }

    /// Its name, or a resource's URI: what no other route of its kind may have.
    pub fn key(&self) -> &LitStr {
        (self.settings.uri.as_ref()).map_or(&self.settings.name, |(uri, _)| uri)
    }

    fn id(&self) -> u64 {
        let mut hasher = std::hash::DefaultHasher::new();
        std::hash::Hash::hash(&(self.kind as u8, self.key().value()), &mut hasher);
        std::hash::Hasher::finish(&hasher).max(1)
    }
}

fn receiver_of(this: &syn::Receiver, is_in_server: bool) -> syn::Result<Receiver> {
    let problem = match &this.kind {
        _ if !is_in_server => "a method needs `#[mcp_server]` on its `impl` block",
        ReceiverKind::Reference(_, _, None) => return Ok(Receiver::Borrowed),
        ReceiverKind::Typed(_, ty) if matches!(**ty, Type::Reference(_)) => {
            return Ok(Receiver::Borrowed);
        }
        ReceiverKind::Typed(..) => return Ok(Receiver::Shared),
        _ => {
            "calls run at the same time and share the state; write `&self`, and keep what changes in a `Mutex`"
        }
    };
    Err(syn::Error::new_spanned(this, problem))
}

/// The name of the hidden item beside a function. The compiler quotes it when it is missing.
pub fn hidden_name(function: &Ident) -> Ident {
    format_ident!(
        "__mcp_attribute_on_{}",
        function.unraw(),
        span = function.span()
    )
}

/// A function outside `#[mcp_server]`.
pub fn expand(kind: Kind, options: TokenStream, tokens: TokenStream) -> TokenStream {
    let Ok(mut item) = syn::parse2::<Item>(tokens.clone()) else {
        let message = format!("`#[{}]` goes on a function with a body", kind.attribute());
        return quote!(::core::compile_error!(#message); #tokens);
    };
    let mut errors = Errors::default();
    let function = Function::parse(kind, options, &mut item, None, &mut errors);
    let (id, route) = (function.id(), function.route());
    let (visibility, hidden) = (&item.visibility, hidden_name(&item.signature.ident));
    quote! {
        #errors
        #item
        #[doc(hidden)]
        #[allow(non_upper_case_globals)]
        #visibility const #hidden: ::mcpwright::__derive::Entry = {
            fn __mcp_route() -> ::mcpwright::Route {
                #route
            }
            ::mcpwright::__derive::Entry { id: #id, route: __mcp_route }
        };
    }
}
