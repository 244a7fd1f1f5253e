//! Rust identifiers for any text.

use std::collections::{HashMap, HashSet};

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Span};

/// Longer names are cut. It is enough to tell them apart, and a number does the rest.
const LONGEST: usize = 100;

/// A scope in which each name is given out once.
#[derive(Default)]
pub struct Scope {
    taken: HashSet<String>,
    last_numbers: HashMap<String, usize>,
}

impl Scope {
    pub fn reserving(names: &[&str]) -> Self {
        Self {
            taken: names.iter().map(|&name| name.to_owned()).collect(),
            ..Self::default()
        }
    }

    /// The first free candidate, or else the first one with a number.
    pub fn claim(&mut self, candidates: &[String]) -> String {
        if let Some(free) = candidates
            .iter()
            .find(|&name| self.taken.insert(name.clone()))
        {
            return free.clone();
        }
        let stem = candidates[0].trim_end_matches('_');
        let gap = if stem.ends_with(|c: char| c.is_ascii_digit()) {
            "_"
        } else {
            ""
        };
        let number = self.last_numbers.entry(stem.to_owned()).or_insert(1);
        loop {
            *number += 1;
            let name = format!("{stem}{gap}{number}");
            if self.taken.insert(name.clone()) {
                return name;
            }
        }
    }

    /// A name for each text. A text that is already an identifier keeps it, whatever its position.
    pub fn claim_all(
        &mut self,
        texts: &[&str],
        candidates: fn(&str) -> Vec<String>,
    ) -> Vec<String> {
        let wishes: Vec<_> = texts.iter().map(|text| candidates(text)).collect();
        let mut order: Vec<_> = (0..texts.len()).collect();
        order.sort_by_key(|&index| wishes[index][0] != texts[index]);
        let mut names = vec![String::new(); texts.len()];
        for index in order {
            names[index] = self.claim(&wishes[index]);
        }
        names
    }
}

/// `fooBar` gives `foo_bar`; if that is taken, `$id` gives `dollar_id`.
pub fn field_candidates(text: &str) -> Vec<String> {
    let spelled = snake(&spell_symbols(text));
    let has_words = text.contains(char::is_alphanumeric) && !text.starts_with(['+', '-']);
    if has_words {
        vec![snake(text), spelled]
    } else {
        vec![spelled]
    }
}

/// `>=` gives `GreaterEqual`; if `V1m` is taken, `1M` gives `V1M`.
pub fn variant_candidates(text: &str) -> Vec<String> {
    let spelled = spell_symbols(text);
    let as_cased: String = spelled
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .collect();
    let is_usable =
        as_cased.starts_with(|c: char| !c.is_ascii_lowercase()) && !is_acronym(&as_cased);
    let mut candidates = vec![type_name(&spelled)];
    if is_usable {
        candidates.push(legal(as_cased, "V", "Empty"));
    }
    candidates
}

pub fn snake(text: &str) -> String {
    legal(ascii(text).to_snake_case(), "n", "empty")
}

pub fn type_name(text: &str) -> String {
    let name = words(text);
    let name = if is_acronym(&name) {
        name.to_upper_camel_case()
    } else {
        name
    };
    legal(name, "V", "Empty")
}

/// Text in upper camel case, as a part of a name. Numbers that would run together stay apart.
pub fn words(text: &str) -> String {
    let mut name = String::new();
    for word in ascii(text).split(|c: char| !c.is_ascii_alphanumeric()) {
        let is_digit = |c: char| c.is_ascii_digit();
        if name.ends_with(is_digit) && word.starts_with(is_digit) {
            name.push('_');
        }
        name.push_str(&word.to_upper_camel_case());
    }
    name
}

fn is_acronym(name: &str) -> bool {
    name.len() > 2 && name.chars().all(|c| c.is_ascii_uppercase())
}

fn ascii(text: &str) -> String {
    deunicode::deunicode(text)
        .chars()
        .filter(|&c| c != '\'')
        .take(LONGEST)
        .collect()
}

fn legal(name: String, prefix: &str, empty: &str) -> String {
    match name.as_str() {
        "" => empty.to_owned(),
        "self" | "Self" | "super" | "crate" => name + "_",
        _ if name.starts_with(|c: char| c.is_ascii_digit()) => format!("{prefix}{name}"),
        _ => name,
    }
}

/// Writes out the symbols that carry meaning. Between words, punctuation only separates.
fn spell_symbols(text: &str) -> String {
    let text = ascii(text);
    let first = text.find(|c: char| c.is_ascii_alphanumeric());
    let spell = |(at, symbol): (usize, char)| {
        let word = match symbol {
            '<' => "Less",
            '>' => "Greater",
            '=' => "Equal",
            '+' => "Plus",
            '*' => "Star",
            '#' => "Hash",
            '%' => "Percent",
            '&' => "And",
            '-' if text[..at].ends_with(['-', '_'])
                && text[at + 1..].starts_with(|c: char| c.is_ascii_digit()) =>
            {
                "Minus"
            }
            _ if first.is_some_and(|first| at > first) => return symbol.to_string(),
            '!' => "Not",
            '-' => "Minus",
            '$' => "Dollar",
            '@' => "At",
            '~' => "Tilde",
            '^' => "Caret",
            _ if first.is_some() => return symbol.to_string(),
            '/' => "Slash",
            '\\' => "Backslash",
            '|' => "Pipe",
            '?' => "Question",
            '.' => "Dot",
            ',' => "Comma",
            ':' => "Colon",
            ';' => "Semicolon",
            '_' => "Underscore",
            '"' => "Quote",
            ' ' => "Space",
            '\t' => "Tab",
            '\r' => "Return",
            '\n' => "Newline",
            _ => return symbol.to_string(),
        };
        format!(" {word} ")
    };
    text.char_indices().map(spell).collect()
}

/// The name of one item of a list of this name.
pub fn singular(name: &str) -> String {
    let ends = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    if ends(&["ss", "us", "is", "as", "eries", "Series", "News"])
        || !name.ends_with('s')
        || name.len() < 3
    {
        format!("{name}Item")
    } else if ends(&["sses", "xes", "tches", "nches", "shes", "tuses", "iases"]) {
        name[..name.len() - 2].to_owned()
    } else if ends(&["ies"]) && !ends(&["ookies", "ovies"]) {
        format!("{}y", &name[..name.len() - 3])
    } else {
        name[..name.len() - 1].to_owned()
    }
}

/// The token for a name from this module, raw if it is a keyword.
pub fn ident(name: &str) -> Ident {
    let is_lowercase_word = name.len() <= 8 && name.bytes().all(|byte| byte.is_ascii_lowercase());
    match name == "gen" || is_lowercase_word && syn::parse_str::<Ident>(name).is_err() {
        true => Ident::new_raw(name, Span::call_site()),
        false => Ident::new(name, Span::call_site()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_would_collide_get_telling_names() {
        let values = [
            "<", ">=", "1m", "1M", "", "c++", "c", "-date", "date", "16:9", "Self", "东京",
        ];
        let names = Scope::default()
            .claim_all(&values, variant_candidates)
            .join(" ");
        assert_eq!(
            names,
            "Less GreaterEqual V1m V1M Empty CPlusPlus C MinusDate Date V16_9 Self_ DongJing"
        );
    }

    #[test]
    fn a_property_that_is_an_identifier_keeps_its_name() {
        let properties = ["fooBar", "foo_bar", "$id", "id", "self", "2fa", "+1", "-1"];
        let names = Scope::default()
            .claim_all(&properties, field_candidates)
            .join(" ");
        assert_eq!(
            names,
            "foo_bar2 foo_bar dollar_id id self_ n2fa plus_1 minus_1"
        );
    }

    #[test]
    fn an_item_is_named_after_its_list() {
        let names = ["Labels", "Entries", "Addresses", "Status", "Data"].map(singular);
        assert_eq!(
            names,
            ["Label", "Entry", "Address", "StatusItem", "DataItem"]
        );
    }
}
