//! RFC 6570 URI templates: their syntax, and matching a URI against one.

#[cfg(feature = "validator")]
mod matching;
mod syntax;

#[cfg(feature = "validator")]
pub use matching::Matcher;

/// A parsed URI template, such as `notes://{id}{?format}`.
#[derive(Clone, Debug)]
pub struct UriTemplate {
    parts: Vec<Part>,
    variables: Vec<Variable>,
}

/// One variable of a [`UriTemplate`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// The name between the braces.
    pub name: String,
    /// Whether a URI can match without it, as with `{?query}` and `{/segment}`.
    pub optional: bool,
    /// Whether it is exploded (`{/segments*}`), and so holds a list.
    pub list: bool,
    /// The most characters that it holds, from `{name:3}`.
    pub max_length: Option<usize>,
}

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "validator"), expect(dead_code))]
enum Part {
    Literal(String),
    /// An operator, and its variables' positions in the template's list.
    Expression(Operator, std::ops::Range<usize>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    Simple,
    Reserved,
    Fragment,
    Label,
    Segment,
    Parameter,
    Query,
    Continuation,
}

impl UriTemplate {
    /// Parses a template. Text with no expression is a template with no variables.
    ///
    /// ```
    /// use mcpwright_contract::uri_template::UriTemplate;
    ///
    /// let template = UriTemplate::parse("notes://{id}{?format}").unwrap();
    /// assert!(template.variables()[1].optional);
    /// ```
    pub fn parse(text: &str) -> Result<Self, String> {
        syntax::parse(text)
    }

    /// The variables, in the order they are written.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }
}
