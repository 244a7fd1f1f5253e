//! Registrations: a definition, its validators and its handler, from either front end.

mod catalog;
mod definition;
mod handler;
mod hooks;
mod pace;
mod rate;
mod registration;
mod routes;
mod signatures;

use std::borrow::Cow;
use std::time::Duration;

use mcpwright_contract::schema::Validator;
use mcpwright_contract::uri_template::Matcher;
use serde::Deserialize;
use serde_json::{Map, Value};

pub(crate) use catalog::Catalog;
use definition::Definition;
use handler::Handler;
pub(crate) use handler::with_leave_to_block;
pub use handler::{Call, Start, Work, blocking};
use hooks::Hooks;
pub use hooks::{Access, Completion};
pub(crate) use pace::Pace;
use rate::RateLimit;
pub use registration::{check_ask, compiled_tool, route, with_mistakes};
pub use routes::{IntoRoutes, Routes, Service};

use crate::content::Output;
use crate::protocol::Body;
use crate::{Caller, Context, IntoContents, Kind, Limits, PromptResult, ToolError, ToolResult};

/// A tool's `execution.taskSupport`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TaskSupport {
    /// Never a task.
    #[default]
    Forbidden,
    /// A task for a client that has them.
    Optional,
    /// Always a task.
    Required,
}

/// How long a client may reuse a result, and whether callers may share it. By default, not at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CacheHint {
    ttl: Duration,
    public: bool,
}

impl CacheHint {
    /// Fresh for `ttl`, for the one caller.
    pub fn private(ttl: Duration) -> Self {
        Self { ttl, public: false }
    }

    /// Fresh for `ttl`, for anyone. What scopes or an authorizer guard stays private all the same.
    pub fn public(ttl: Duration) -> Self {
        Self { ttl, public: true }
    }

    pub(crate) fn add_to(self, body: Body, guarded: bool) -> Body {
        let scope = if self.public && !guarded {
            "public"
        } else {
            "private"
        };
        body.member("ttlMs", &self.ttl.as_millis())
            .member("cacheScope", scope)
    }
}

/// One tool, resource, resource template or prompt.
///
/// The macros and the generator make these. The constructors here take a raw definition, as the list
/// methods return it, for routes that are known only at run time. Its schemas are enforced all the same.
///
/// ```
/// use mcpwright::{Route, Server, json};
///
/// let definition = json!({
///     "name": "echo",
///     "inputSchema": {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]},
/// });
/// let echo = Route::tool(definition, async |arguments, _context| Ok(arguments["text"].to_string()));
/// Server::new("echo", "1.0.0").with(echo);
/// ```
pub struct Route {
    pub(crate) kind: Kind,
    /// Its name, URI or URI template.
    pub(crate) key: Cow<'static, str>,
    pub(crate) definition: Definition,
    pub(crate) template: Option<Box<Matcher>>,
    pub(crate) input: Option<Validator>,
    pub(crate) output: Option<Validator>,
    /// For the test client: no schema tells `{"result": …}` from a struct with that one field.
    pub(crate) wraps_result: bool,
    pub(crate) handler: Handler,
    pub(crate) task: TaskSupport,
    /// Whether it has questions, which only our own runtime can put.
    pub(crate) asks: bool,
    pub(crate) scopes: Vec<String>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) rate: Option<RateLimit>,
    pub(crate) cache: CacheHint,
    pub(crate) hooks: Hooks,
    pub(crate) pace: Pace,
    /// Why it cannot be served. All are reported together, when the server is built.
    pub(crate) mistakes: Vec<String>,
}

impl Route {
    /// A tool whose handler takes its checked arguments as JSON.
    pub fn tool<F, T>(
        definition: Value,
        handler: impl Fn(Map<String, Value>, Context) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<T, ToolError>> + Send + 'static,
        T: Into<ToolResult>,
    {
        Self::raw(Kind::Tool, definition, handler, |result: T| {
            Output::Tool(result.into())
        })
    }

    /// A prompt whose handler takes its arguments, all strings.
    pub fn prompt<F, T>(
        definition: Value,
        handler: impl Fn(Map<String, Value>, Context) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<T, ToolError>> + Send + 'static,
        T: Into<PromptResult>,
    {
        Self::raw(Kind::Prompt, definition, handler, |result: T| {
            Output::Prompt(result.into())
        })
    }

    /// A resource (`uri`) or a template (`uriTemplate`) whose handler takes the decoded variables.
    pub fn resource<F, T>(
        definition: Value,
        handler: impl Fn(Map<String, Value>, Context) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<T, ToolError>> + Send + 'static,
        T: IntoContents,
    {
        Self::raw(Kind::Resource, definition, handler, |result: T| {
            Output::Resource(result.into_contents())
        })
    }

    fn raw<F, T>(
        kind: Kind,
        definition: Value,
        handler: impl Fn(Map<String, Value>, Context) -> F + Send + Sync + 'static,
        output: impl Fn(T) -> Output + Copy + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<T, ToolError>> + Send + 'static,
    {
        let handler = std::sync::Arc::new(handler);
        route(kind, definition, None, move |call| {
            let (handler, arguments, context) =
                (handler.clone(), call.arguments().read()?, call.context());
            Ok(Start::run(async move {
                handler(arguments, context).await.map(output)
            }))
        })
    }

    /// Its name, URI or URI template.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// What it serves.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Lists, serves, completes and announces it only to callers who hold all these scopes.
    #[must_use]
    pub fn scopes(mut self, scopes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        for scope in scopes.into_iter().map(Into::into) {
            self.mistakes.extend(check_scope(&scope).err());
            self.scopes.push(scope);
        }
        self
    }

    /// Fails a call whose body runs for longer. Time spent waiting for `#[ask]` answers does not count.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self {
            timeout: Some(timeout),
            ..self
        }
    }

    /// Allows each caller this many calls in any `period`, in this process.
    #[must_use]
    pub fn rate_limit(self, calls: u32, period: Duration) -> Self {
        Self {
            rate: Some(RateLimit::new(calls, period)),
            ..self
        }
    }

    /// Lets clients reuse what they read from this resource.
    #[must_use]
    pub fn cache(mut self, cache: CacheHint) -> Self {
        self.require(
            self.kind == Kind::Resource,
            "only a resource takes a cache hint",
        );
        Self { cache, ..self }
    }

    fn require(&mut self, holds: bool, mistake: &str) {
        if !holds {
            self.mistakes.push(mistake.to_owned());
        }
    }

    pub(crate) fn permits(&self, caller: &Caller) -> bool {
        caller.has_scopes(&self.scopes)
    }

    /// Whether what it shows depends on who asks.
    pub(crate) fn is_guarded(&self) -> bool {
        !self.scopes.is_empty() || self.hooks.has_authorizer()
    }

    /// The mistake, if its definition is over the limit.
    pub(crate) fn oversized(&self, limits: &Limits) -> Option<String> {
        let (size, limit) = (self.definition.text().len(), limits.definition_bytes);
        (size > limit).then(|| {
            format!(
                "{self}: its definition has {size} bytes, over `Limits::definition_bytes` ({limit})"
            )
        })
    }

    /// Each mistake, with the route's name.
    pub(crate) fn named_mistakes(&self) -> impl Iterator<Item = String> {
        self.mistakes
            .iter()
            .map(move |mistake| format!("{self}: {mistake}"))
    }
}

/// OAuth's rule, which also keeps a scope as text inside a challenge header.
pub(crate) fn check_scope(scope: &str) -> Result<(), String> {
    if scope.is_empty()
        || !scope
            .bytes()
            .all(|byte| byte.is_ascii_graphic() && !b"\"\\".contains(&byte))
    {
        return Err(format!(
            "{scope:?} is not a scope: use visible ASCII, without quotes or backslashes"
        ));
    }
    Ok(())
}

impl std::fmt::Display for Route {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} `{}`", self.kind.noun(), self.key)
    }
}

impl std::fmt::Debug for Route {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, formatter)
    }
}
