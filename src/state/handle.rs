//! Changes to a running server.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::RwLock;
use tokio_util::sync::CancellationToken;

use crate::hub::{Change, Hub};
use crate::route::{Catalog, TaskSupport};
use crate::{Error, IntoRoutes, Kind, Limits, Routes};

/// Adds and removes routes while the server runs, and tells clients of changes.
///
/// Get one from [`Server::handle`](crate::Server::handle) or [`Context::server`](crate::Context::server).
/// Routes belong to this process; announcements reach the clients of every process that shares the store.
#[derive(Clone, Default)]
pub struct ServerHandle {
    pub(crate) catalog: Arc<RwLock<Catalog>>,
    pub(crate) hub: Arc<Hub>,
    stopping: CancellationToken,
    /// The token's state again, as reading the token takes a lock and every request asks.
    is_stopping: Arc<AtomicBool>,
    /// Set once the server has started.
    pub(crate) rules: Arc<std::sync::OnceLock<Rules>>,
}

/// What a route must meet to join a server that has started.
pub(crate) struct Rules {
    pub limits: Limits,
    pub takes_tasks: bool,
}

impl ServerHandle {
    /// Adds all of the routes or, if any has a mistake or a name that is taken, none.
    pub fn add(&self, routes: impl IntoRoutes) -> Result<(), Error> {
        let routes = routes.into_routes();
        let kinds: Vec<_> = Kind::ALL
            .into_iter()
            .filter(|kind| routes.routes.iter().any(|route| route.kind == *kind))
            .collect();
        {
            let mut catalog = self.catalog.write();
            Error::unless_empty(
                [catalog.mistakes_in(&routes), self.broken_rules(&routes)].concat(),
            )?;
            routes
                .routes
                .into_iter()
                .for_each(|route| catalog.insert(route));
        }
        kinds.into_iter().for_each(|kind| self.list_changed(kind));
        Ok(())
    }

    /// Removes the route with this name, URI or template. False when there is none. Its calls in flight finish.
    pub fn remove(&self, kind: Kind, key: &str) -> bool {
        let removed = self.catalog.write().remove(kind, key);
        if removed {
            self.list_changed(kind);
        }
        removed
    }

    /// Tells clients to list again, as when a lister's resources have come or gone.
    pub fn list_changed(&self, kind: Kind) {
        self.hub.announce(Change::List(kind));
    }

    /// Tells those who subscribed to exactly this URI that it changed.
    pub fn resource_updated(&self, uri: impl Into<String>) {
        self.resource_updated_within(uri, [""; 0]);
    }

    /// Also tells those who subscribed to one of `parents`. A shared prefix alone makes no parent.
    pub fn resource_updated_within(
        &self,
        uri: impl Into<String>,
        parents: impl IntoIterator<Item = impl Into<String>>,
    ) {
        self.hub.announce(Change::Resource {
            uri: uri.into(),
            parents: parents.into_iter().map(Into::into).collect(),
        });
    }

    /// Stops taking requests and ends notification streams. Serving returns once the calls in flight finish.
    pub fn shut_down(&self) {
        self.is_stopping.store(true, Ordering::Relaxed);
        self.stopping.cancel();
    }

    pub(crate) fn is_stopping(&self) -> bool {
        self.is_stopping.load(Ordering::Relaxed)
    }

    pub(crate) async fn stopping(&self) {
        self.stopping.cancelled().await;
    }

    fn broken_rules(&self, routes: &Routes) -> Vec<String> {
        let Some(rules) = self.rules.get() else {
            return Vec::new();
        };
        let stranded = routes
            .routes
            .iter()
            .filter(|route| route.task != TaskSupport::Forbidden && !rules.takes_tasks);
        let stranded = stranded.map(|route| format!("{route}: the server started with no task tool and no store; name one with `Server::store`"));
        stranded
            .chain(
                routes
                    .routes
                    .iter()
                    .filter_map(|route| route.oversized(&rules.limits)),
            )
            .collect()
    }
}

impl std::fmt::Debug for ServerHandle {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("ServerHandle")
            .finish_non_exhaustive()
    }
}
