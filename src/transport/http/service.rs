//! The endpoint as a tower service.

use std::convert::Infallible;
use std::sync::Arc;
use std::task::{Context, Poll};

use futures_util::future::BoxFuture;
use http::header::ALLOW;
use http::request::Parts;
use http::{HeaderValue, Method, Request, StatusCode};

use super::{HttpResponse, HttpSettings, body, post, sessions};
use crate::dispatch::Response;
use crate::protocol::Reply;
use crate::state::Core;
use crate::{Caller, RpcError, ServerHandle};

/// The MCP endpoint, to mount in an application of your own. It answers on whatever path it is given.
///
/// ```no_run
/// # async fn mount(server: mcpwright::Server) -> Result<(), mcpwright::Error> {
/// let app: axum::Router = axum::Router::new().route_service("/mcp", server.into_service().await?);
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct HttpService(pub(super) Arc<Endpoint>);

pub(super) struct Endpoint {
    pub core: Arc<Core>,
    pub settings: HttpSettings,
}

impl HttpService {
    pub(crate) fn new(core: Arc<Core>, settings: HttpSettings) -> Self {
        Self(Arc::new(Endpoint { core, settings }))
    }

    /// A handle for changing the server.
    pub fn handle(&self) -> ServerHandle {
        self.0.core.handle.clone()
    }

    /// Ends notification streams, which would hold a graceful shutdown open, and waits for calls and tasks.
    pub async fn shut_down(&self) {
        self.0.core.finish().await;
    }
}

impl Endpoint {
    pub async fn respond<B: http_body::Body>(&self, request: Request<B>) -> HttpResponse {
        let (parts, body) = request.into_parts();
        #[cfg(feature = "auth")]
        if let Some(metadata) = self
            .settings
            .auth
            .as_ref()
            .and_then(|auth| auth.metadata_at(&parts, &self.core.handle))
        {
            return body::json(StatusCode::OK, metadata);
        }
        self.serve(parts, body)
            .await
            .unwrap_or_else(|error| self.reply(Response::Single(Reply::error(None, error))))
    }

    async fn serve<B: http_body::Body>(
        &self,
        mut parts: Parts,
        body: B,
    ) -> Result<HttpResponse, RpcError> {
        self.settings.check_host_and_origin(&parts)?;
        let caller = self.caller(&mut parts).await?;
        match parts.method {
            Method::POST => {
                let bytes = post::read_body(self.core.limits(), &parts.headers, body).await?;
                post::serve(self, parts.headers, caller, bytes).await
            }
            Method::GET if sessions::is_named(&parts.headers) => {
                sessions::listen(&self.core, parts.headers, caller).await
            }
            Method::DELETE if sessions::is_named(&parts.headers) => {
                sessions::end(&self.core, &parts.headers, &caller).await
            }
            _ => {
                let mut response = body::empty(StatusCode::METHOD_NOT_ALLOWED);
                response
                    .headers_mut()
                    .insert(ALLOW, HeaderValue::from_static("POST"));
                Ok(response)
            }
        }
    }

    async fn caller(&self, parts: &mut Parts) -> Result<Caller, RpcError> {
        // So that printing the headers cannot put a token in a log.
        if let Some(credentials) = parts.headers.get_mut(http::header::AUTHORIZATION) {
            credentials.set_sensitive(true);
        }
        #[cfg(feature = "auth")]
        if let Some(auth) = &self.settings.auth {
            return auth.authenticate(&parts.headers).await;
        }
        Ok(parts.extensions.remove().unwrap_or_default())
    }

    /// A response that is alone, as JSON.
    pub fn reply(&self, response: Response) -> HttpResponse {
        let refusal = match &response {
            Response::Single(Reply {
                outcome: Err(error),
                server_info,
                ..
            }) => Some((error.clone(), server_info.is_some())),
            _ => None,
        };
        let mut json = Vec::with_capacity(512);
        response.write(&mut json);
        let Some((error, is_stateless)) = refusal else {
            return body::json(StatusCode::OK, json);
        };
        let reply = body::json(error.http_status(is_stateless), json);
        #[cfg(feature = "auth")]
        if let Some(auth) = &self.settings.auth {
            return auth.with_challenge(reply, &error);
        }
        reply
    }
}

impl<B> tower_service::Service<Request<B>> for HttpService
where
    B: http_body::Body<Data: Send, Error: Send> + Send + 'static,
{
    type Response = HttpResponse;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<HttpResponse, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        let endpoint = self.0.clone();
        Box::pin(async move { Ok(endpoint.respond(request).await) })
    }
}

impl std::fmt::Debug for HttpService {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("HttpService")
            .finish_non_exhaustive()
    }
}
