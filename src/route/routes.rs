//! Ordered sets of routes, and what converts to one.

use std::sync::Arc;

use super::Route;

/// Routes in the order they will be listed, as `routes!` and generated code give them.
///
/// ```
/// # use std::time::Duration;
/// # fn generated() -> mcpwright::Routes { mcpwright::Routes::default() }
/// let routes = generated()
///     .each(|route| route.rate_limit(60, Duration::from_secs(60)))
///     .configure("delete_note", |route| route.scopes(["notes:write"]));
/// ```
#[derive(Debug, Default)]
pub struct Routes {
    pub(crate) routes: Vec<Route>,
    pub(crate) mistakes: Vec<String>,
}

impl Routes {
    /// Changes every route.
    #[must_use]
    pub fn each(self, change: impl FnMut(Route) -> Route) -> Self {
        Self {
            routes: self.routes.into_iter().map(change).collect(),
            ..self
        }
    }

    /// Changes the routes with this name, URI or template. It is a mistake if there is none.
    #[must_use]
    pub fn configure(mut self, key: &str, mut change: impl FnMut(Route) -> Route) -> Self {
        if !self.routes.iter().any(|route| route.key == key) {
            self.mistakes
                .push(format!("there is no route `{key}` to configure"));
        }
        self.each(|route| {
            if route.key == key {
                change(route)
            } else {
                route
            }
        })
    }
}

impl FromIterator<Route> for Routes {
    fn from_iter<I: IntoIterator<Item = Route>>(routes: I) -> Self {
        Self {
            routes: routes.into_iter().collect(),
            mistakes: Vec::new(),
        }
    }
}

/// What [`Server::with`](crate::Server::with) takes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no routes",
    note = "pass `routes![function, …]`, or a value whose `impl` block has `#[mcp_server]`"
)]
pub trait IntoRoutes {
    /// The routes.
    fn into_routes(self) -> Routes;
}

/// State whose methods are routes. `#[mcp_server]` implements it.
pub trait Service {
    /// The routes, each holding the state.
    fn routes(this: Arc<Self>) -> Routes;
}

impl IntoRoutes for Routes {
    fn into_routes(self) -> Routes {
        self
    }
}

impl IntoRoutes for Route {
    fn into_routes(self) -> Routes {
        Routes::from_iter([self])
    }
}

#[diagnostic::do_not_recommend]
impl<T: Service> IntoRoutes for T {
    fn into_routes(self) -> Routes {
        T::routes(Arc::new(self))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Service> IntoRoutes for Arc<T> {
    fn into_routes(self) -> Routes {
        T::routes(self)
    }
}
