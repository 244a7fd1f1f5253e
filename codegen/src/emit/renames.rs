//! serde's `rename_all`, where one rule spares several `rename`s.

use proc_macro2::TokenStream;
use quote::quote;

type Rule = (&'static str, fn(&str) -> String);

const FIELD_RULES: [Rule; 3] = [
    ("camelCase", camel_case),
    ("kebab-case", |name| name.replace('_', "-")),
    ("PascalCase", pascal_case),
];

const VARIANT_RULES: [Rule; 6] = [
    ("lowercase", str::to_ascii_lowercase),
    ("UPPERCASE", str::to_ascii_uppercase),
    ("snake_case", snake_case),
    ("SCREAMING_SNAKE_CASE", |name| {
        snake_case(name).to_ascii_uppercase()
    }),
    ("kebab-case", |name| snake_case(name).replace('_', "-")),
    ("camelCase", lower_first),
];

/// How the Rust names of one type's fields or variants become the names on the wire.
pub struct Renames(Option<Rule>);

impl Renames {
    pub fn of_fields<'a>(names: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> Self {
        Self::best(&FIELD_RULES, names)
    }

    pub fn of_variants<'a>(names: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> Self {
        Self::best(&VARIANT_RULES, names)
    }

    fn best<'a>(rules: &[Rule], names: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> Self {
        let candidates = std::iter::once(None)
            .chain(rules.iter().copied().map(Some))
            .map(Self);
        let misses = |renames: &Self| {
            names
                .clone()
                .filter(|(name, wire)| !renames.gives(name, wire))
                .count()
        };
        candidates.min_by_key(misses).unwrap_or(Self(None))
    }

    fn gives(&self, name: &str, wire: &str) -> bool {
        self.0
            .map_or(name == wire, |(_, apply)| apply(name) == wire)
    }

    pub fn for_all(&self) -> Option<TokenStream> {
        self.0.map(|(rule, _)| quote!(rename_all = #rule))
    }

    pub fn for_one(&self, name: &str, wire: &str) -> Option<TokenStream> {
        (!self.gives(name, wire)).then(|| quote!(rename = #wire))
    }
}

// These follow serde's rules, which differ from heck's around digits and acronyms.

fn pascal_case(field: &str) -> String {
    let capitalize = |word: &str| {
        word.chars()
            .take(1)
            .map(|first| first.to_ascii_uppercase())
            .chain(word.chars().skip(1))
            .collect::<String>()
    };
    field.split('_').map(capitalize).collect()
}

fn camel_case(field: &str) -> String {
    lower_first(&pascal_case(field))
}

fn lower_first(name: &str) -> String {
    name[..1].to_ascii_lowercase() + &name[1..]
}

fn snake_case(variant: &str) -> String {
    let mut snake = String::new();
    for character in variant.chars() {
        if character.is_ascii_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(character.to_ascii_lowercase());
    }
    snake
}
