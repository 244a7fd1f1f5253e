//! `#[ask(…)]`: the questions that come before a body.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Attribute, FnArg, Signature, parse_quote};

use super::expand::{hygienic, state};
use super::parameter::{Parameter, Passing};
use super::{Function, Receiver};
use crate::{options, tokens};

impl Function {
    fn answers(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|p| p.question.is_some())
    }

    /// A parameter that only a question reads is not unused, though the body does not name it.
    pub(super) fn count_questions_as_uses(&self, signature: &mut Signature) {
        let inputs = signature.inputs.iter_mut().filter_map(|input| match input {
            FnArg::Typed(typed) => Some(typed),
            FnArg::Receiver(_) => None,
        });
        for (input, parameter) in inputs.zip(&self.parameters) {
            if (self.answers())
                .any(|answer| tokens::uses(answer.question.to_token_stream(), &parameter.local))
            {
                input.attrs.push(parse_quote!(#[allow(unused_variables)]));
            }
        }
    }

    /// An expression of type `Start`.
    pub(super) fn start(&self, work: TokenStream) -> TokenStream {
        if self.answers().next().is_none() {
            return quote!(::mcpwright::__private::Start::Run(#work));
        }
        let asks = hygienic("asks");
        let gather = self.gather(Vec::new(), &self.answers().collect::<Vec<_>>(), quote!());
        quote!(::mcpwright::__private::Start::ask(move |mut #asks| async move {
            #gather
            ::core::result::Result::Ok(#work)
        }))
    }

    /// `gather!` takes no `#[cfg]`, so there is one call for each way that conditions can fall.
    fn gather<'a>(
        &self,
        mut present: Vec<&'a Parameter>,
        rest: &[&'a Parameter],
        conditions: TokenStream,
    ) -> TokenStream {
        let Some((&next, rest)) = rest.split_first() else {
            let asks = hygienic("asks");
            let entries =
                (0..present.len()).map(|index| self.entry(present[index], &present[..index]));
            return quote!(#conditions ::mcpwright::__private::gather!(#asks; #(#entries)*););
        };
        let own = &next.conditions;
        let without = (!own.is_empty()).then(|| {
            let predicates = options::joined(
                &Attribute::parse_outer
                    .parse2(own.clone())
                    .unwrap_or_default(),
            );
            self.gather(
                present.clone(),
                rest,
                quote!(#conditions #[cfg(not(all(#predicates)))]),
            )
        });
        present.push(next);
        let with = self.gather(present, rest, quote!(#conditions #own));
        quote!(#without #with)
    }

    fn entry(&self, answer: &Parameter, earlier: &[&Parameter]) -> TokenStream {
        let mut question = answer.question.to_token_stream();
        let is_used = |parameter: &&Parameter| tokens::uses(question.clone(), &parameter.local);
        let arguments = self.parameters.iter().filter(|p| p.question.is_none());
        let earlier: Vec<_> = earlier.iter().copied().filter(is_used).collect();
        let used: Vec<_> = arguments
            .filter(is_used)
            .chain(earlier.iter().copied())
            .collect();
        let uses_state =
            self.receiver != Receiver::None && tokens::mentions(question.clone(), "self");
        let is_fixed = used.is_empty() && !uses_state;
        // The expression sees each parameter with the type that the function gives it.
        let borrows = used
            .iter()
            .filter(|p| p.passing != Passing::Owned)
            .map(|parameter| {
                let (
                    Parameter {
                        conditions,
                        local,
                        written,
                        ..
                    },
                    passed,
                ) = (parameter, parameter.passed());
                quote!(#conditions let #local: #written = #passed;)
            });
        let this = uses_state.then(|| {
            let (this, state) = (hygienic("this"), state());
            question = tokens::replace_self(question.clone(), &this);
            match self.receiver {
                Receiver::Shared => quote!(let #this = &#state;),
                _ => quote!(let #this = &*#state;),
            }
        });
        let (binding, after) = (binding(answer), earlier.into_iter().map(binding));
        let (ty, key) = (&answer.owned, answer.key());
        let at_type = Span::call_site().located_at(answer.written.span());
        let question = quote_spanned!(at_type=> { #(#borrows)* #this #question });
        quote!(#binding: #ty, key = #key, fixed = #is_fixed, after [#(#after),*] => #question;)
    }
}

fn binding(answer: &Parameter) -> TokenStream {
    let local = &answer.local;
    let slot = hygienic(&format!("slot_{}", syn::ext::IdentExt::unraw(local)));
    quote!(#local @ #slot)
}
