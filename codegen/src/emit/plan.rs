//! A compiled schema, written out as Rust, so that a server parses no schema when it starts.

use std::fmt::Debug;

use mcpwright_contract::schema::Validator;
use mcpwright_contract::schema::plan::{Entry, Members, Node, Plan, Rule, Span};
use proc_macro2::TokenStream;
use quote::quote;

/// A const expression of the type `::mcpwright::Validator`.
pub fn emit(validator: &Validator) -> TokenStream {
    let Plan {
        nodes,
        rules,
        entries,
        lists,
        text,
        patterns,
    } = validator.plan();
    let nodes = nodes.iter().map(
        |Node {
             types,
             rules: Span(start, length),
         }| call("node", (types, start, length)),
    );
    let rules = rules.iter().map(|rule| match rule {
        Rule::Object(Members {
            named,
            required,
            patterned,
            additional,
        }) => call("object", (named, required, patterned, additional)),
        rule => call("", rule),
    });
    let entries = entries.iter().map(
        |Entry {
             name: Span(start, length),
             schema,
             role,
             sorted,
         }| { call("entry", (start, length, schema, role, sorted)) },
    );
    let lists = call("&", lists);
    // A pattern keeps its engine once built, so it needs a static of its own.
    let (declaration, patterns) = match patterns.len() {
        0 => (None, quote!(&[])),
        count => {
            let count = call("", count);
            let sources = patterns.iter().map(|pattern| pattern.source());
            let declaration =
                quote!(static PATTERNS: [Pattern; #count] = [#(Pattern::new(#sources)),*];);
            (Some(declaration), quote!(&PATTERNS))
        }
    };
    quote!({
        use ::mcpwright::__private::plan::written::*;
        #declaration
        static PLAN: Plan = Plan::new(&[#(#nodes),*], &[#(#rules),*], &[#(#entries),*], #lists, #text, #patterns);
        ::mcpwright::Validator::from_plan(&PLAN)
    })
}

/// The parts of a plan are numbers, tuples and enums, whose `Debug` form is Rust.
fn call(function: &str, arguments: impl Debug) -> TokenStream {
    format!("{function}{arguments:?}")
        .parse()
        .expect("the Debug form of a plan is Rust")
}
