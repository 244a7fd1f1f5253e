//! Questions about a run of tokens.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::{GenericParam, Generics, Ident};

/// Whether a type can be named outside its item: it mentions no generic parameter, nor `Self`.
pub fn is_concrete(ty: TokenStream, generics: &Generics) -> bool {
    ty.into_iter().all(|token| match token {
        TokenTree::Group(group) => is_concrete(group.stream(), generics),
        TokenTree::Ident(name) => {
            let is_parameter = |parameter: &GenericParam| match parameter {
                GenericParam::Lifetime(parameter) => parameter.lifetime.ident == name,
                GenericParam::Type(parameter) => parameter.ident == name,
                GenericParam::Const(parameter) => parameter.ident == name,
            };
            name != "Self" && !generics.params.iter().any(is_parameter)
        }
        TokenTree::Punct(_) | TokenTree::Literal(_) => true,
    })
}

/// Whether a keyword or a punctuation mark occurs, at any depth.
pub fn mentions(tokens: TokenStream, word: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => mentions(group.stream(), word),
        other => other.to_string() == word,
    })
}

/// Whether an expression uses a variable, by name or as a capture in a format string.
pub fn uses(expression: TokenStream, variable: &Ident) -> bool {
    let tokens: Vec<_> = expression.into_iter().collect();
    let is_mark = |index: Option<usize>, mark: char| matches!(index.and_then(|index| tokens.get(index)), Some(TokenTree::Punct(found)) if found.as_char() == mark);
    tokens.iter().enumerate().any(|(index, token)| match token {
        TokenTree::Group(group) => uses(group.stream(), variable),
        TokenTree::Ident(name) if name.unraw() == variable.unraw() => {
            let follows = |mark| (is_mark(index.checked_sub(1), mark), is_mark(index.checked_sub(2), mark));
            let is_member = follows('.') == (true, false) || follows(':') == (true, true);
            // A path, a field in a struct literal, or a function of the same name.
            let is_called = matches!(tokens.get(index + 1), Some(TokenTree::Group(g)) if g.delimiter() == Delimiter::Parenthesis);
            !is_member && !is_called && !is_mark(Some(index + 1), ':')
        }
        TokenTree::Literal(text) => captures(&text.to_string(), &variable.unraw().to_string()),
        TokenTree::Ident(_) | TokenTree::Punct(_) => false,
    })
}

/// Whether a format string has `{name}`, `{name:?}` or `{:name$}`.
fn captures(format: &str, name: &str) -> bool {
    let format = format.replace("{{", "");
    let mut placeholders = format
        .split('{')
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0));
    placeholders.any(|placeholder| {
        let (argument, style) = placeholder.split_once(':').unwrap_or((placeholder, ""));
        argument.trim() == name || style.contains(&format!("{name}$"))
    })
}

/// Replaces the value `self`, but not the start of the path `self::item`.
pub fn replace_self(expression: TokenStream, replacement: &Ident) -> TokenStream {
    let mut tokens = expression.into_iter().peekable();
    let mut replaced = TokenStream::new();
    while let Some(token) = tokens.next() {
        let starts_path =
            matches!(tokens.peek(), Some(TokenTree::Punct(next)) if next.as_char() == ':');
        replaced.extend([match token {
            TokenTree::Ident(name) if name == "self" && !starts_path => {
                let mut replacement = replacement.clone();
                replacement.set_span(replacement.span().located_at(name.span()));
                TokenTree::Ident(replacement)
            }
            TokenTree::Group(group) => {
                let mut inner =
                    Group::new(group.delimiter(), replace_self(group.stream(), replacement));
                inner.set_span(group.span());
                TokenTree::Group(inner)
            }
            other => other,
        }]);
    }
    replaced
}
