//! Recovers a template's variables from a URI, in linear time.

use std::sync::OnceLock;

use percent_encoding::{CONTROLS, percent_decode_str, utf8_percent_encode};
use regex_automata::meta::Regex;
use serde_json::{Map, Value};

use super::{Operator, Part, UriTemplate, Variable};

/// Matches URIs against one template.
#[derive(Debug)]
pub struct Matcher {
    template: UriTemplate,
    /// Built on first use: most templates of a large server are ruled out by their literals.
    regex: OnceLock<Option<Regex>>,
}

impl Matcher {
    /// Prepares to match `template`.
    pub fn new(template: UriTemplate) -> Self {
        Self {
            template,
            regex: OnceLock::new(),
        }
    }

    /// How much of the template is fixed text. Where several match, the most specific one wins.
    pub fn specificity(&self) -> usize {
        self.literals().map(str::len).sum()
    }

    /// The percent-decoded variables of `uri`, as strings and arrays of strings, if it matches.
    ///
    /// ```
    /// use mcpwright_contract::uri_template::{Matcher, UriTemplate};
    ///
    /// let matcher = Matcher::new(UriTemplate::parse("notes://{id}").unwrap());
    /// assert_eq!(matcher.variables("notes://a%20b").unwrap()["id"], "a b");
    /// ```
    pub fn variables(&self, uri: &str) -> Option<Map<String, Value>> {
        if !self.could_match(uri) {
            return None;
        }
        let regex = self.regex.get_or_init(|| Regex::new(&self.pattern()).ok());
        let captures = regex.as_ref()?.captures_iter(uri).next()?;
        let mut groups = captures
            .iter()
            .skip(1)
            .map(|group| group.map(|span| &uri[span]));
        let mut values = Map::new();
        for part in &self.template.parts {
            let Part::Expression(operator, range) = part else {
                continue;
            };
            if operator.is_named() {
                let pairs = groups.next()?.unwrap_or_default();
                self.add_pairs(&mut values, pairs, operator.separator())?;
                continue;
            }
            for variable in &self.template.variables[range.clone()] {
                match groups.next()? {
                    Some(text) if variable.list => {
                        text.split(operator.separator())
                            .try_for_each(|item| add(&mut values, variable, item))?;
                    }
                    Some(text) => add(&mut values, variable, text)?,
                    None => {}
                }
            }
        }
        for variable in self
            .template
            .variables
            .iter()
            .filter(|variable| variable.list)
        {
            values
                .entry(&variable.name)
                .or_insert_with(|| Value::Array(Vec::new()));
        }
        Some(values)
    }

    fn literals(&self) -> impl Iterator<Item = &str> {
        self.template.parts.iter().filter_map(|part| match part {
            Part::Literal(text) => Some(text.as_str()),
            Part::Expression(..) => None,
        })
    }

    fn could_match(&self, uri: &str) -> bool {
        match self.template.parts.first() {
            Some(Part::Literal(prefix)) if !uri.starts_with(prefix) && prefix.is_ascii() => false,
            _ => self
                .literals()
                .all(|literal| uri.contains(literal) || !literal.is_ascii()),
        }
    }

    /// Reads `name=value` pairs in any order. A name that no such expression declares is no match.
    fn add_pairs(
        &self,
        values: &mut Map<String, Value>,
        pairs: &str,
        separator: char,
    ) -> Option<()> {
        for pair in pairs.split(separator).filter(|pair| !pair.is_empty()) {
            let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
            let mut named = self.template.parts.iter().flat_map(|part| match part {
                Part::Expression(operator, range) if operator.is_named() => {
                    &self.template.variables[range.clone()]
                }
                _ => &[],
            });
            add(values, named.find(|variable| variable.name == name)?, value)?;
        }
        Some(())
    }

    fn pattern(&self) -> String {
        let mut pattern = String::from("(?s)^");
        for (index, part) in self.template.parts.iter().enumerate() {
            match part {
                Part::Literal(text) => {
                    let encoded = utf8_percent_encode(text, CONTROLS).to_string();
                    pattern += &format!(
                        "(?:{}|{})",
                        regex_syntax::escape(text),
                        regex_syntax::escape(&encoded)
                    );
                }
                Part::Expression(operator, range) => {
                    let before_expression = matches!(
                        self.template.parts.get(index + 1),
                        Some(Part::Expression(..))
                    );
                    pattern += &operator
                        .pattern(&self.template.variables[range.clone()], before_expression);
                }
            }
        }
        pattern + "$"
    }
}

fn add(values: &mut Map<String, Value>, variable: &Variable, encoded: &str) -> Option<()> {
    let text = percent_decode_str(encoded).decode_utf8().ok()?;
    if variable
        .max_length
        .is_some_and(|most| text.chars().count() > most)
    {
        return None;
    }
    if variable.list {
        let items = values
            .entry(&variable.name)
            .or_insert_with(|| Value::Array(Vec::new()));
        items.as_array_mut()?.push(text.into());
        return Some(());
    }
    values
        .insert(variable.name.clone(), text.into())
        .is_none()
        .then_some(())
}

impl Operator {
    fn is_named(self) -> bool {
        matches!(self, Self::Parameter | Self::Query | Self::Continuation)
    }

    fn separator(self) -> char {
        match self {
            Self::Simple | Self::Reserved | Self::Fragment => ',',
            Self::Label => '.',
            Self::Segment => '/',
            Self::Parameter => ';',
            Self::Query | Self::Continuation => '&',
        }
    }

    /// One group for a named expression; otherwise one for each variable.
    fn pattern(self, variables: &[Variable], before_expression: bool) -> String {
        // A greedy variable would swallow the optional expression that follows it.
        let lazy = if before_expression { "?" } else { "" };
        let each = |group: &dyn Fn(&Variable) -> String, joint: &str| {
            variables.iter().map(group).collect::<Vec<_>>().join(joint)
        };
        match self {
            Self::Parameter => "(?:;([^/?#]*))?".to_owned(),
            Self::Query => r"(?:\?([^#]*))?".to_owned(),
            Self::Continuation => "(?:&([^#]*))?".to_owned(),
            Self::Simple => each(&|_| format!("([^/?#]+{lazy})"), ","),
            Self::Reserved if before_expression => each(&|_| "([^?#]+?)".to_owned(), ","),
            Self::Reserved => each(&|_| "(.+)".to_owned(), ","),
            Self::Fragment => format!("(?:#(.*?){})?", "(?:,(.*?))?".repeat(variables.len() - 1)),
            Self::Label => each(
                &|variable| format!(r"(?:\.([^/?#{}]+))?", if variable.list { "" } else { "." }),
                "",
            ),
            Self::Segment => each(
                &|variable| format!("(?:/([^?#{}]+))?", if variable.list { "" } else { "/" }),
                "",
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use percent_encoding::NON_ALPHANUMERIC;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    fn matched(template: &str, uri: &str) -> Option<Value> {
        Matcher::new(UriTemplate::parse(template).unwrap())
            .variables(uri)
            .map(Value::Object)
    }

    #[test]
    fn each_operator_yields_its_variables() {
        for (template, uri, expected) in [
            ("n://{id}", "n://a%2Fb", json!({"id": "a/b"})),
            ("n://{x,y}", "n://1,2", json!({"x": "1", "y": "2"})),
            ("f:///{+path}", "f:///a/b%20c", json!({"path": "a/b c"})),
            (
                "f:///{+path}{?rev}",
                "f:///a/b?rev=2",
                json!({"path": "a/b", "rev": "2"}),
            ),
            (
                "t://root{/parts*}",
                "t://root/a/b%2Fc",
                json!({"parts": ["a", "b/c"]}),
            ),
            ("t://root{/parts*}", "t://root", json!({"parts": []})),
            ("s://q{?a,b}", "s://q?b=2&a=1", json!({"a": "1", "b": "2"})),
            (
                "s://q{?a}{&b}",
                "s://q?a=1&b=2",
                json!({"a": "1", "b": "2"}),
            ),
            (
                "s://q{?tag*}",
                "s://q?tag=x&tag=y",
                json!({"tag": ["x", "y"]}),
            ),
            (
                "d://{name}{.ext}",
                "d://a.b.md",
                json!({"name": "a.b", "ext": "md"}),
            ),
            (
                "d://x{;v}{#part}",
                "d://x;v=1#top",
                json!({"v": "1", "part": "top"}),
            ),
            ("d://x{#a,b}", "d://x#1,2", json!({"a": "1", "b": "2"})),
            ("d://x{#a,b}", "d://x#1", json!({"a": "1"})),
            ("d://é/{id}", "d://%C3%A9/1", json!({"id": "1"})),
        ] {
            assert_eq!(
                matched(template, uri),
                Some(expected),
                "{template} on {uri}"
            );
        }
    }

    #[test]
    fn other_uris_do_not_match() {
        for (template, uri) in [
            ("n://{id}", "n://a/b"),
            ("n://{id}", "n://"),
            ("n://{id}", "n://%FF"),
            ("n://{id:2}", "n://abc"),
            ("n://{id}{?v}", "n://1?id=2"),
            ("n://{id}{?v}", "n://1?v=1&v=2"),
        ] {
            assert_eq!(matched(template, uri), None, "{template} on {uri}");
        }
    }

    #[test]
    fn bad_templates_say_why() {
        for (template, cause) in [
            ("a://{x", "never closed"),
            ("a://x}", "closes nothing"),
            ("a://{}", "not a variable"),
            ("a://{x}/{x}", "twice"),
            ("a:// x", "%20"),
            ("a://\u{85}", "%C2%85"),
        ] {
            assert!(
                UriTemplate::parse(template).unwrap_err().contains(cause),
                "{template}"
            );
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6570), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn expanded_values_come_back(id in ".{1,9}", parts in prop::collection::vec(".{1,5}", 0..4), query in ".{0,9}") {
            let encode = |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
            let path: String = parts.iter().map(|part| format!("/{}", encode(part))).collect();
            let uri = format!("x://{}{path}?q={}", encode(&id), encode(&query));
            prop_assert_eq!(matched("x://{id}{/parts*}{?q}", &uri), Some(json!({"id": id, "parts": parts, "q": query})));
        }

        #[test]
        fn a_match_has_every_required_variable(template in r"([a:/%é]|\{[+#./;?&]?[a-f](\*|:2)?(,[g-k])?\}|[{}]){1,6}", uri in "[a:/%é.,;?&=#2]{0,12}") {
            if let Ok(parsed) = UriTemplate::parse(&template) {
                let matcher = Matcher::new(parsed.clone());
                prop_assert!(Regex::new(&matcher.pattern()).is_ok());
                if let Some(values) = matcher.variables(&uri) {
                    prop_assert!(parsed.variables().iter().all(|v| v.optional || values.contains_key(&v.name)));
                }
            }
        }
    }
}
