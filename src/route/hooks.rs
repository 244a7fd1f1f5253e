//! The functions that a route can have beside its handler: completers, a lister and an authorizer.

use serde_json::{Map, Value};

use super::signatures::{Erased, Hook};
use super::{Kind, Route};
use crate::{Caller, Context, Resource, ToolError};

#[derive(Default)]
pub(crate) struct Hooks {
    /// Every parameter of a prompt or template, with the way it completes.
    completers: Vec<(String, Completer)>,
    lister: Option<Erased<Context, Vec<Resource>>>,
    authorizer: Option<Erased<Access, bool>>,
}

enum Completer {
    Choices(Vec<String>),
    Function(Erased<Completion, Vec<String>>),
}

/// A request to complete one prompt argument or template variable.
#[derive(Debug)]
pub struct Completion {
    pub(crate) value: String,
    pub(crate) arguments: Map<String, Value>,
    pub(crate) context: Context,
}

impl Completion {
    /// What has been typed so far.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// Another argument, if it has been filled in. It has not been validated.
    pub fn argument(&self, name: &str) -> Option<&str> {
        self.arguments.get(name)?.as_str()
    }

    /// The request's context, with its caller.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The candidates that start with what has been typed, whatever their case.
    pub fn matching(&self, candidates: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
        let typed = self.value.to_lowercase();
        candidates
            .into_iter()
            .map(Into::into)
            .filter(|candidate: &String| candidate.to_lowercase().starts_with(&typed))
            .collect()
    }
}

/// A caller's attempt to list, read or watch one resource.
#[derive(Debug)]
pub struct Access {
    caller: Caller,
    uri: String,
    variables: Map<String, Value>,
}

impl Access {
    /// Who is asking.
    pub fn caller(&self) -> &Caller {
        &self.caller
    }

    /// The URI as it was sent. One resource has many spellings, so decide by [`Access::variable`].
    pub fn uri(&self) -> &str {
        &self.uri
    }

    /// A variable of the template, percent-decoded.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name)?.as_str()
    }

    /// Every variable. An exploded one is an array.
    pub fn variables(&self) -> &Map<String, Value> {
        &self.variables
    }
}

impl Route {
    /// Completes one argument of a prompt, or one variable of a template.
    ///
    /// The function is async, or plain and free to block. It returns a `Vec<String>`, or a `Result` of one.
    #[must_use]
    pub fn complete<F, R, M>(self, parameter: &str, completer: F) -> Self
    where
        F: Fn(Completion) -> R + Hook<(), Completion, Vec<String>, M>,
    {
        self.__complete(parameter, &(), completer)
    }

    /// Lists the resources that a template has at the moment.
    ///
    /// The function is async, or plain and free to block. It returns a `Vec<Resource>`, or a `Result` of one.
    #[must_use]
    pub fn list<F, R, M>(self, lister: F) -> Self
    where
        F: Fn(Context) -> R + Hook<(), Context, Vec<Resource>, M>,
    {
        self.__list(&(), lister)
    }

    /// Decides for each caller and URI: on listing, reading and subscribing, and before every update is
    /// delivered. To a caller who is refused, the resource does not exist.
    ///
    /// The function is async, or plain and free to block. It returns a `bool`.
    #[must_use]
    pub fn authorize<F, R, M>(self, authorizer: F) -> Self
    where
        F: Fn(Access) -> R + Hook<(), Access, bool, M>,
    {
        self.__authorize(&(), authorizer)
    }

    // The macros call these three. They take methods too, and have one bound, so one error.
    #[doc(hidden)]
    pub fn __complete<S, M>(
        mut self,
        parameter: &str,
        state: &S,
        completer: impl Hook<S, Completion, Vec<String>, M>,
    ) -> Self {
        let mut completers = self.hooks.completers.iter_mut();
        match completers.find(|(name, _)| name == parameter) {
            Some((_, slot)) => *slot = Completer::Function(completer.bind(state)),
            None => self.mistakes.push(format!(
                "it has no prompt argument or template variable `{parameter}` to complete"
            )),
        }
        self
    }

    #[doc(hidden)]
    pub fn __list<S, M>(
        mut self,
        state: &S,
        lister: impl Hook<S, Context, Vec<Resource>, M>,
    ) -> Self {
        self.require(
            self.template.is_some(),
            "only a resource template takes a lister",
        );
        self.hooks.lister = Some(lister.bind(state));
        self
    }

    #[doc(hidden)]
    pub fn __authorize<S, M>(
        mut self,
        state: &S,
        authorizer: impl Hook<S, Access, bool, M>,
    ) -> Self {
        self.require(
            self.kind == Kind::Resource,
            "only a resource takes an authorizer",
        );
        self.hooks.authorizer = Some(authorizer.bind(state));
        self
    }

    /// Whether the caller's scopes and the authorizer both allow this URI.
    pub(crate) async fn authorizes(&self, caller: &Caller, uri: &str) -> bool {
        let Some(authorizer) = &self.hooks.authorizer else {
            return self.permits(caller);
        };
        // A lister can give any URI. Without its variables, the authorizer has nothing to judge by.
        let Some(variables) = (self.template.as_ref())
            .map_or_else(|| Some(Map::new()), |template| template.variables(uri))
        else {
            return false;
        };
        let access = Access {
            caller: caller.clone(),
            uri: uri.to_owned(),
            variables,
        };
        self.permits(caller) && authorizer(access).await.unwrap_or(false)
    }
}

impl Hooks {
    pub(super) fn derive_completions(&mut self, schema: &Value) {
        let properties = schema["properties"].as_object().into_iter().flatten();
        self.completers = properties
            .map(|(name, property)| (name.clone(), Completer::Choices(choices(property))))
            .collect();
    }

    pub fn has_authorizer(&self) -> bool {
        self.authorizer.is_some()
    }

    pub fn has_lister(&self) -> bool {
        self.lister.is_some()
    }

    /// `None` when there is no such parameter.
    pub async fn complete(
        &self,
        parameter: &str,
        request: Completion,
    ) -> Option<Result<Vec<String>, ToolError>> {
        let (_, completer) = self.completers.iter().find(|(name, _)| name == parameter)?;
        Some(match completer {
            Completer::Choices(choices) => Ok(request.matching(choices)),
            Completer::Function(complete) => complete(request).await,
        })
    }

    pub async fn list(&self, context: &Context) -> Result<Vec<Resource>, ToolError> {
        match &self.lister {
            Some(list) => list(context.clone()).await,
            None => Ok(Vec::new()),
        }
    }
}

fn choices(schema: &Value) -> Vec<String> {
    if schema["type"] == "boolean" {
        return vec!["true".to_owned(), "false".to_owned()];
    }
    let listed = schema["enum"]
        .as_array()
        .or(schema["items"]["enum"].as_array())
        .into_iter()
        .flatten();
    listed
        .map(|choice| {
            choice
                .as_str()
                .map_or_else(|| choice.to_string(), str::to_owned)
        })
        .collect()
}
