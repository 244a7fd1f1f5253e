//! The code that makes a checked function's route. Nothing here can fail.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident, ReturnType, parse_quote};

use super::parameter::Parameter;
use super::{Function, Kind, Receiver};
use crate::literal::{literal, members, nested, typed};
use crate::tokens;

/// A variable that the user's expressions and parameters cannot see or hide.
pub fn hygienic(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// The `Arc<Self>` of a method's route.
pub fn state() -> Ident {
    hygienic("state")
}

impl Function {
    /// The body of a function that returns the `Route`. A method's has [`state`] as its parameter.
    pub fn route(&self) -> TokenStream {
        if !self.is_callable {
            return quote!(::mcpwright::__derive::stand_in());
        }
        let arguments = || self.parameters.iter().filter(|p| p.question.is_none());
        let checks = arguments().flat_map(|parameter| self.type_checks(parameter));
        let parameters = arguments().map(description);
        let kind = format_ident!("{}", ["Tool", "Resource", "Prompt"][self.kind as usize]);
        let (docs, members, output) = (&self.docs, self.members(), self.output_schema());
        let (handler, calls, hooks) = (self.handler(), &self.settings.calls, self.hooks());
        let route = self.amended(quote! {
            ::mcpwright::__derive::Function {
                kind: ::mcpwright::Kind::#kind,
                docs: #docs,
                members: #members,
                parameters: &[#(#parameters),*],
                output: #output,
            }
            .route(#handler) #(#calls)* #(#hooks)*
        });
        quote! {
            use ::mcpwright::__derive::cases::*;
            #(#checks)*
            #route
        }
    }

    fn members(&self) -> TokenStream {
        let name = &self.settings.name;
        let mut all = vec![("name", literal(&parse_quote!(#name)))];
        all.extend(self.settings.members.iter().cloned());
        if !self.settings.annotations.is_empty() {
            all.push(("annotations", nested(self.settings.annotations.clone())));
        }
        members(all)
    }

    fn type_checks(&self, parameter: &Parameter) -> Vec<TokenStream> {
        let (ty, conditions) = (&parameter.owned, &parameter.conditions);
        let mut checks = Vec::new();
        if tokens::is_concrete(
            ty.to_token_stream(),
            &self.owner.clone().unwrap_or_default(),
        ) {
            checks = parameter.schema.type_checks(ty);
        }
        let is_variable = |uri: &(_, mcpwright_contract::uri_template::UriTemplate)| {
            (uri.1.variables().iter()).any(|variable| variable.name == parameter.key())
        };
        if parameter.schema.flatten.is_none() {
            if self
                .settings
                .uri
                .as_ref()
                .is_some_and(|uri| !is_variable(uri))
            {
                checks.push(quote!(::mcpwright::__derive::outside_uri::<#ty>();));
            } else if parameter.name.is_none() {
                checks.push(quote!(::mcpwright::__derive::nameless::<#ty>();));
            }
        }
        checks
            .iter()
            .map(|check| quote!(#conditions #check))
            .collect()
    }

    fn output_schema(&self) -> TokenStream {
        match (&self.signature.output, self.kind) {
            (ReturnType::Type(_, ty), Kind::Tool) => {
                quote!((&&&(&&::mcpwright::__derive::Shape::<#ty>::NEW).__success_shape()).__schema())
            }
            _ => quote!(::core::option::Option::None),
        }
    }

    fn handler(&self) -> TokenStream {
        let (inputs, wraps, callee) = (hygienic("inputs"), hygienic("wraps"), hygienic("callee"));
        let name = &self.signature.ident;
        let path = if self.owner.is_some() {
            quote!(Self::#name)
        } else {
            quote!(#name)
        };
        let reads = (self.parameters.iter().filter(|p| p.question.is_none()))
            .map(|p| self.read(p, &inputs));
        let wraps = (self.kind == Kind::Tool).then(|| quote!(let #wraps = #inputs.wraps_result();));
        let start = self.start(self.work(&callee));
        let share = (self.receiver != Receiver::None).then(share_state);
        // The function is named first, because a parameter may have the same name.
        quote!({
            #share
            move |#inputs| {
                let #callee = #path;
                #share #wraps #(#reads)*
                ::core::result::Result::Ok(#start)
            }
        })
    }

    fn read(&self, parameter: &Parameter, inputs: &Ident) -> TokenStream {
        let Parameter {
            local,
            owned,
            conditions,
            schema,
            ..
        } = parameter;
        let method = match (&schema.flatten, self.settings.is_task) {
            (Some(_), _) => "read_flattened",
            (None, true) => "read_in_task",
            (None, false) => "read",
        };
        let (method, key) = (Ident::new(method, owned.span()), parameter.key());
        let mut value = quote!(#inputs.#method::<#owned>(#key)?);
        if let Some(default) = &schema.default {
            value = quote!(if #inputs.has(#key) { #value } else { #default });
        }
        quote!(#conditions let #local: #owned = #value;)
    }

    /// The call and the conversion of what it returns, as an expression of type `Work`.
    fn work(&self, callee: &Ident) -> TokenStream {
        let (state, value, wraps) = (state(), hygienic("value"), hygienic("wraps"));
        let receiver = match self.receiver {
            Receiver::None => None,
            Receiver::Borrowed => Some(quote!(&#state,)),
            Receiver::Shared => Some(quote!(#state,)),
        };
        let arguments = self.parameters.iter().map(|parameter| {
            let (conditions, passed) = (&parameter.conditions, parameter.passed());
            quote!(#conditions #passed)
        });
        let wait = self.signature.asyncness.map(|_| quote!(.await));
        let returned = match &self.signature.output {
            ReturnType::Type(_, ty) => ty.span(),
            ReturnType::Default => self.signature.ident.span(),
        };
        let at_type = |name: &str| Ident::new(name, Span::mixed_site().located_at(returned));
        let (shown, success, convert) = (
            at_type("value"),
            at_type("__success"),
            at_type(&format!("__{}", self.kind.noun())),
        );
        let wraps = (self.kind == Kind::Tool).then_some(wraps);
        let body = quote! {
            let #value = #callee(#receiver #(#arguments),*) #wait;
            let #value = (&&&::mcpwright::__derive::Shape::of(&#value)).#success(#shown)?;
            (&&&::mcpwright::__derive::Shape::of(&#value)).#convert(#shown, #wraps)
        };
        let at_name = Span::mixed_site().located_at(self.signature.ident.span());
        match self.signature.asyncness {
            Some(_) => {
                quote_spanned!(at_name=> ::mcpwright::__derive::hold_only_send_values_across_await(async move { #body }))
            }
            None => quote_spanned!(at_name=> ::mcpwright::__private::blocking(move || { #body })),
        }
    }

    /// Adds what parameters give to the route. These are statements, so that each can have a `#[cfg]`.
    fn amended(&self, route: TokenStream) -> TokenStream {
        let name = hygienic("route");
        let amendments = self.parameters.iter().filter_map(|parameter| {
            let (conditions, ty, key) = (&parameter.conditions, &parameter.owned, parameter.key());
            let amended = if parameter.question.is_some() {
                // So that a bad form is found before the server serves.
                let check = quote_spanned!(ty.span()=> ::mcpwright::__private::check_ask::<#ty>);
                quote!(#check(#name, #key))
            } else {
                let completer = parameter.completer.as_ref();
                let completer = completer.filter(|c| !c.to_token_stream().is_empty())?;
                let call = self.hook("complete", quote!(#key,), completer);
                quote!(#name #call)
            };
            Some(quote!(#conditions let #name = #amended;))
        });
        let amendments: TokenStream = amendments.collect();
        if amendments.is_empty() {
            return route;
        }
        quote!(let #name = #route; #amendments #name)
    }

    fn hooks(&self) -> impl Iterator<Item = TokenStream> {
        let hooks = self.settings.hooks.iter();
        hooks.map(|(method, function)| self.hook(&method.to_string(), quote!(), function))
    }

    /// The call that adds a hook to a route. `Self::method` is bound to the state.
    fn hook(&self, method: &str, leading: TokenStream, function: &Expr) -> TokenStream {
        let Expr::Path(path) = function else {
            // Only the public method tells a closure the type of its parameter.
            let method = format_ident!("{method}");
            return quote!(.#method(#leading #function));
        };
        let method = format_ident!("__{method}");
        let state = match self.owner.is_some() && path.path.segments[0].ident == "Self" {
            true => state().into_token_stream(),
            false => quote!(&()),
        };
        quote!(.#method(#leading #state, #function))
    }
}

fn share_state() -> TokenStream {
    let state = state();
    quote!(let #state = ::std::sync::Arc::clone(&#state);)
}

/// An expression of type `Parameter`.
fn description(parameter: &Parameter) -> TokenStream {
    let Parameter {
        owned,
        docs,
        conditions,
        schema,
        ..
    } = parameter;
    let default = (schema.default.as_ref()).map(|default| ("default", typed(default, owned)));
    let keywords = members(schema.members().chain(default));
    let flattened = schema.flatten.as_ref().map(|_| quote!(.flattened()));
    let key = parameter.key();
    quote!(#conditions ::mcpwright::__derive::Parameter::of::<#owned>(#key, #docs, #keywords) #flattened)
}
