//! The server: its settings, and the ways to run it.

mod command_line;
mod http;

use std::sync::Arc;

use mcpwright_contract::model::Contract;
use serde_json::{Value, json};

use crate::content::object;
use crate::state::{Core, Rules, Settings};
use crate::store::Location;
use crate::transport::http::HttpSettings;
use crate::transport::stdio;
use crate::{
    CacheHint, Context, Error, IntoRoutes, Kind, Limits, Next, Outcome, ServerHandle, ToolError,
};

/// An MCP server.
///
/// ```no_run
/// use mcpwright::prelude::*;
///
/// fn main() -> std::process::ExitCode {
///     Server::new("notes", "1.0.0").instructions("Keeps short notes.").run()
/// }
/// ```
#[must_use = "a server does nothing until it is run"]
pub struct Server {
    settings: Settings,
    http: HttpSettings,
    handle: ServerHandle,
    store: Option<Location>,
    mistakes: Vec<String>,
}

impl Server {
    /// A server with nothing registered.
    pub fn new(name: impl Into<String>, version: impl Into<String>) -> Self {
        let info = object([
            ("name", name.into().into()),
            ("version", version.into().into()),
        ]);
        let (http, handle, store, mistakes) = Default::default();
        Self {
            settings: Settings {
                info,
                ..Settings::default()
            },
            http,
            handle,
            store,
            mistakes,
        }
    }

    /// Registers `routes![…]`, generated routes, or a value with an `#[mcp_server]` block, after those so far.
    pub fn with(mut self, routes: impl IntoRoutes) -> Self {
        let routes = routes.into_routes();
        let mut catalog = self.handle.catalog.write();
        // Routes with mistakes are kept too, so that their duplicates are found in the same run.
        self.mistakes.extend(catalog.mistakes_in(&routes));
        routes
            .routes
            .into_iter()
            .for_each(|route| catalog.insert(route));
        drop(catalog);
        self
    }

    /// A name for people.
    pub fn title(self, title: impl Into<String>) -> Self {
        self.info("title", title.into().into())
    }

    /// What the server is for.
    pub fn description(self, description: impl Into<String>) -> Self {
        self.info("description", description.into().into())
    }

    /// The URL of its icon.
    pub fn icon(self, source: impl Into<String>) -> Self {
        self.info("icons", json!([{"src": source.into()}]))
    }

    /// The URL of its website.
    pub fn website(self, url: impl Into<String>) -> Self {
        self.info("websiteUrl", url.into().into())
    }

    /// Tells a model how to use the server.
    pub fn instructions(mut self, instructions: impl Into<String>) -> Self {
        self.settings.instructions = Some(instructions.into());
        self
    }

    /// Refuses tool arguments that would otherwise be repaired, such as `"10"` for a number.
    pub fn strict(mut self) -> Self {
        self.settings.strict = true;
        self
    }

    /// Drops these keys, which some hosts inject, from the arguments of tools that do not declare them.
    pub fn ignore_arguments(mut self, keys: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.settings
            .ignored_arguments
            .extend(keys.into_iter().map(Into::into));
        self
    }

    /// Changes the [`Limits`].
    pub fn limits(mut self, change: impl FnOnce(&mut Limits)) -> Self {
        change(&mut self.settings.limits);
        self
    }

    /// Lets clients reuse the lists and `server/discover`.
    pub fn cache_lists(mut self, hint: CacheHint) -> Self {
        self.settings.list_cache = hint;
        self
    }

    /// Declares a capability whose routes are all added later, through a [`ServerHandle`].
    pub fn advertise(self, kind: Kind) -> Self {
        self.handle.catalog.write().offer(kind);
        self
    }

    /// Neither declares nor sends notifications that a list has changed.
    pub fn without_list_changes(mut self) -> Self {
        self.settings.without_list_changes = true;
        self
    }

    /// Neither declares nor takes subscriptions to resources, for a server that announces no updates.
    pub fn without_subscriptions(mut self) -> Self {
        self.settings.without_subscriptions = true;
        self
    }

    /// Wraps every tool call, prompt and resource read. The first added is the outermost.
    ///
    /// ```
    /// # use mcpwright::{Server, ToolError};
    /// Server::new("notes", "1.0.0").around(async |context, next| {
    ///     if context.name() == Some("delete_all") {
    ///         return Err(ToolError::new("Deleting is off today."));
    ///     }
    ///     Ok(next.run().await)
    /// });
    /// ```
    pub fn around<F>(
        mut self,
        middleware: impl Fn(Context, Next) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<Outcome, ToolError>> + Send + 'static,
    {
        self.settings
            .middleware
            .push(Box::new(move |context, next| {
                Box::pin(middleware(context, next))
            }));
        self
    }

    /// Names the store: `memory`, `sqlite:PATH` (feature `tasks`) or a PostgreSQL URL (feature `postgres`).
    pub fn store(mut self, url: &str) -> Self {
        match Location::parse(url) {
            Ok(location) => self.store = Some(location),
            Err(mistake) => self.mistakes.push(mistake),
        }
        self
    }

    /// A handle for changing the server while it runs.
    pub fn handle(&self) -> ServerHandle {
        self.handle.clone()
    }

    /// Serves standard input and output until the input ends or the server is
    /// [shut down](crate::ServerHandle::shut_down), then lets the calls in flight finish.
    ///
    /// From here on, whatever else the process or its children print goes to standard error.
    pub async fn serve_stdio(self) -> Result<(), Error> {
        stdio::serve(self.start()).await
    }

    /// Everything that the server advertises, as a contract file holds it; or else every mistake in it.
    pub fn contract(&self) -> Result<Value, Error> {
        Ok(self.checked_contract()?.to_value())
    }

    pub(crate) fn checked_contract(&self) -> Result<Contract, Error> {
        self.check()?;
        Ok(self
            .handle
            .catalog
            .read()
            .to_contract(&self.settings.info, self.settings.instructions.as_deref()))
    }

    pub(crate) fn info(mut self, member: &str, value: Value) -> Self {
        self.settings.info.insert(member.to_owned(), value);
        self
    }

    fn check(&self) -> Result<(), Error> {
        let catalog = self.handle.catalog.read();
        let oversized = catalog
            .all()
            .filter_map(|route| route.oversized(&self.settings.limits));
        Error::unless_empty(self.mistakes.iter().cloned().chain(oversized).collect())
    }

    /// Keeps everything in memory, unless the author named a store.
    pub(crate) fn in_memory_by_default(mut self) -> Self {
        self.store.get_or_insert(Location::Memory);
        self
    }

    /// Whether the author named a store, or task tools need the default one.
    fn has_store(&self) -> bool {
        self.store.is_some() || self.handle.catalog.read().has_tasks()
    }

    pub(crate) async fn start(self) -> Result<Arc<Core>, Error> {
        self.check()?;
        let has_store = self.has_store();
        let rules = Rules {
            limits: self.settings.limits.clone(),
            takes_tasks: has_store,
        };
        let location = self.store.unwrap_or(if has_store {
            Location::StateFolder
        } else {
            Location::Memory
        });
        let name = self.settings.info["name"].as_str().unwrap_or_default();
        let records = location
            .open(name)
            .await
            .map_err(|error| Error::Store(error.to_string()))?;
        self.handle.rules.get_or_init(|| rules);
        let core = Core::new(self.settings, self.handle, records);
        core.start_upkeep();
        Ok(core)
    }
}

impl std::fmt::Debug for Server {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Server")
            .field("info", &self.settings.info)
            .finish_non_exhaustive()
    }
}
