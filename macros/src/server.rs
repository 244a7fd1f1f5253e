//! `#[mcp_server]`: the annotated methods of an `impl` block, as routes that share its value.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Attribute, ImplItem, ItemImpl, parse_quote};

use crate::errors::Errors;
use crate::function::{Function, Item, Kind, hidden_name, state};
use crate::options;

struct Method {
    function: Function,
    hidden: syn::Ident,
    conditions: TokenStream,
}

pub fn expand(arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    if !arguments.is_empty() {
        errors.at(
            arguments,
            "`#[mcp_server]` takes no options; name the server in `Server::new`",
        );
    }
    let Some((header, block, body)) = split(tokens.clone()) else {
        let message = "`#[mcp_server]` goes on an `impl` block, as in `impl App { … }`";
        return quote!(::core::compile_error!(#message); #tokens);
    };
    let mut methods = Vec::new();
    let read = |input: ParseStream| items(input, &block, &mut methods, &mut errors);
    let Ok(items) = read.parse2(body.stream()) else {
        // The compiler has the better message for a syntax error.
        return tokens;
    };
    if methods.is_empty() {
        errors.at(&block.self_ty, "this block has no routes; put `#[mcp_tool]`, `#[mcp_resource]` or `#[mcp_prompt]` on a method");
    }
    check_duplicates(&methods, &mut errors);
    let mut rewritten = Group::new(Delimiter::Brace, items);
    rewritten.set_span(body.span());
    let service = service(block, &methods);
    quote!(#errors #header #rewritten #service)
}

/// The tokens before the braces, what they say, and the braces.
fn split(tokens: TokenStream) -> Option<(TokenStream, ItemImpl, Group)> {
    let mut tokens: Vec<_> = tokens.into_iter().collect();
    let Some(TokenTree::Group(body)) = tokens.pop() else {
        return None;
    };
    let header = TokenStream::from_iter(tokens);
    let block = syn::parse2(quote!(#header {})).ok()?;
    Some((header, block, body))
}

fn items(
    input: ParseStream,
    block: &ItemImpl,
    methods: &mut Vec<Method>,
    errors: &mut Errors,
) -> syn::Result<TokenStream> {
    let inner = Attribute::parse_inner(input)?;
    let mut items = quote!(#(#inner)*);
    while !input.is_empty() {
        let ahead = input.fork();
        let Ok(mut item) = ahead.parse::<Item>() else {
            input.parse::<ImplItem>()?.to_tokens(&mut items);
            continue;
        };
        input.advance_to(&ahead);
        let mut marks = (item
            .attributes
            .extract_if(.., |attribute| kind_of(attribute).is_some()))
        .collect::<Vec<_>>()
        .into_iter();
        if let Some((kind, mark)) = marks.next().and_then(|mark| Some((kind_of(&mark)?, mark))) {
            let owner = Some(block.generics.clone());
            methods.push(Method {
                function: Function::parse(kind, options::joined([&mark]), &mut item, owner, errors),
                hidden: hidden_name(&item.signature.ident),
                conditions: options::conditions(&item.attributes),
            });
        }
        for extra in marks {
            errors.at(
                extra,
                "a method can be only one route; write a second method that calls it",
            );
        }
        item.to_tokens(&mut items);
    }
    Ok(items)
}

fn kind_of(attribute: &Attribute) -> Option<Kind> {
    let name = &attribute.path().segments.last()?.ident;
    Kind::ALL.into_iter().find(|kind| name == kind.attribute())
}

/// Under different conditions they may never meet. If they do, building the server says so.
fn check_duplicates(methods: &[Method], errors: &mut Errors) {
    let mut seen = std::collections::HashSet::new();
    for Method {
        function,
        conditions,
        ..
    } in methods
    {
        let (noun, key) = (function.kind.noun(), function.key().value());
        if !seen.insert((noun, key.clone(), conditions.to_string())) {
            let option = if function.kind == Kind::Resource {
                "uri"
            } else {
                "name"
            };
            errors.at(
                function.key(),
                format!("there is already a {noun} `{key}`; give this one another `{option}`"),
            );
        }
    }
}

fn service(mut block: ItemImpl, methods: &[Method]) -> TokenStream {
    let (state, ty) = (state(), &block.self_ty);
    if !block.generics.params.is_empty() {
        let shared = parse_quote!(Self: ::core::marker::Send + ::core::marker::Sync + 'static);
        block.generics.make_where_clause().predicates.push(shared);
    }
    let (generics, _, bounds) = block.generics.split_for_impl();
    // One function a route, so that the compiler checks again only the route that changed.
    let functions = methods.iter().map(|Method { function, hidden, conditions }| {
        let route = function.route();
        quote!(#conditions fn #hidden(#state: &::std::sync::Arc<Self>) -> ::mcpwright::Route { #route })
    });
    let routes = (methods.iter()).map(
        |Method {
             hidden, conditions, ..
         }| quote!(#conditions Self::#hidden(&#state)),
    );
    // The routes assume that the state can be shared, so that only this call can fail if it cannot.
    // Without the `for`, a false bound would be an error where it is written.
    let at_type = Span::call_site().located_at(ty.span());
    let shared = quote_spanned!(at_type=> for<'__mcp> #ty: ::mcpwright::__derive::Shared);
    let others = bounds.iter().flat_map(|bounds| &bounds.predicates);
    let mut blamed = state.clone();
    blamed.set_span(state.span().located_at(ty.span()));
    let all_routes = quote_spanned!(at_type=> Self::__mcp_routes(#blamed));
    quote! {
        #[allow(non_snake_case)]
        impl #generics #ty where #(#others,)* #shared {
            #(#functions)*
        }
        impl #generics #ty #bounds {
            fn __mcp_routes(#state: ::std::sync::Arc<Self>) -> ::mcpwright::Routes where #shared {
                <::mcpwright::Routes as ::core::iter::FromIterator<::mcpwright::Route>>::from_iter([#(#routes),*])
            }
        }
        impl #generics ::mcpwright::__private::Service for #ty #bounds {
            fn routes(#state: ::std::sync::Arc<Self>) -> ::mcpwright::Routes {
                #all_routes
            }
        }
    }
}
