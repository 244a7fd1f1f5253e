//! Questions that come before a generated handler.

/// A question for the client, whose answer a handler needs. See [`Generator::ask`](crate::Generator::ask).
///
/// `Handlers` gets a method that makes the question, and the handler gets the answer as one more
/// parameter.
///
/// ```
/// use mcpwright_codegen::Ask;
///
/// let style = Ask::new("create_issue", "style", "crate::Style");
/// let approval = Ask::new("create_issue", "approval", "mcpwright::Confirmed").after("style");
/// ```
#[derive(Clone, Debug)]
pub struct Ask {
    pub(crate) route: String,
    pub(crate) key: String,
    pub(crate) answer: String,
    pub(crate) after: Vec<String>,
}

impl Ask {
    /// `route` is the name of a tool, resource, template or prompt, and `key` names the question on
    /// the wire. `answer` is the full path of a type that an `#[ask]` parameter can have.
    pub fn new(
        route: impl Into<String>,
        key: impl Into<String>,
        answer: impl Into<String>,
    ) -> Self {
        Self {
            route: route.into(),
            key: key.into(),
            answer: answer.into(),
            after: Vec::new(),
        }
    }

    /// Waits for an earlier question, and passes its answer to the method that makes this one.
    #[must_use]
    pub fn after(mut self, key: impl Into<String>) -> Self {
        self.after.push(key.into());
        self
    }
}
