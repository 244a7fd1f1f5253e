//! The server's settings for HTTP, and the ways to serve it.

use std::io;
use std::net::SocketAddr;

use http::Uri;
use http::uri::Authority;
use tokio::net::TcpListener;

use super::Server;
use crate::transport::http::{bind, serve};
use crate::{Error, HttpService};

impl Server {
    /// Accepts these `Host` headers besides loopback: `name` for any port, `name:port`, or `*` for all.
    ///
    /// The list is what stops a web page from reaching the server by DNS rebinding.
    pub fn allow_hosts(mut self, hosts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        for host in hosts.into_iter().map(Into::into) {
            if host != "*" && host.parse::<Authority>().is_err() {
                self.mistakes.push(format!("{host:?} is not a host; write it as `mcp.example.com` or `mcp.example.com:8443`"));
            }
            self.http.hosts.push(host);
        }
        self
    }

    /// Accepts these `Origin` headers, such as `https://app.example.com`, besides loopback. `*` is all.
    ///
    /// [`Server::serve_http`] also sends them, and no others, the CORS headers that a web page needs.
    pub fn allow_origins(mut self, origins: impl IntoIterator<Item = impl Into<String>>) -> Self {
        for origin in origins.into_iter().map(Into::<String>::into) {
            if origin != "*"
                && !origin
                    .parse::<Uri>()
                    .is_ok_and(|uri| uri.scheme().is_some() && uri.path() == "/")
            {
                self.mistakes.push(format!(
                    "{origin:?} is not an origin; write it as `https://app.example.com`"
                ));
            }
            self.http
                .origins
                .push(origin.trim_end_matches('/').to_owned());
        }
        self
    }

    /// Allows listening beyond loopback with no authorization, as behind a gateway that does it.
    pub fn no_auth(mut self) -> Self {
        self.http.no_auth = true;
        self
    }

    /// Requires a bearer token on every HTTP request. The host of the resource's URL becomes an allowed one.
    #[cfg(feature = "auth")]
    pub fn auth(mut self, mut auth: crate::auth::Auth) -> Self {
        self.mistakes.append(&mut auth.mistakes);
        let host = auth.resource_host();
        self.http.auth = Some(auth);
        self.allow_hosts(host)
    }

    /// Checks the server, opens its store, and gives its HTTP endpoint.
    pub async fn into_service(mut self) -> Result<HttpService, Error> {
        let settings = std::mem::take(&mut self.http);
        Ok(HttpService::new(self.start().await?, settings))
    }

    /// Serves `/mcp` and `/health` on `address`, such as `127.0.0.1:8080`, until the server is
    /// [shut down](crate::ServerHandle::shut_down). It says on standard error where it listens.
    ///
    /// An address beyond loopback needs authorization, or [`Server::no_auth`].
    pub async fn serve_http(self, address: &str) -> Result<(), Error> {
        let cannot_listen = |error: io::Error| {
            io::Error::new(error.kind(), format!("cannot listen on {address}: {error}"))
        };
        let resolved = tokio::net::lookup_host(address)
            .await
            .map_err(cannot_listen)?
            .min_by_key(SocketAddr::is_ipv6);
        let resolved =
            resolved.ok_or_else(|| cannot_listen(io::ErrorKind::AddrNotAvailable.into()))?;
        self.check_exposure(resolved)?;
        self.serve_listener(bind(resolved).map_err(cannot_listen)?)
            .await
    }

    /// As [`Server::serve_http`], on a socket that is already bound.
    pub async fn serve_listener(mut self, listener: TcpListener) -> Result<(), Error> {
        let address = listener.local_addr()?;
        self.check_exposure(address)?;
        // A page cannot rebind an address that it names outright.
        self.http
            .hosts
            .extend((!address.ip().is_unspecified()).then(|| address.to_string()));
        serve(listener, self.into_service().await?, address).await;
        Ok(())
    }

    fn check_exposure(&self, address: SocketAddr) -> Result<(), Error> {
        if address.ip().is_loopback() || self.http.may_face_the_network() {
            return Ok(());
        }
        Err(Error::Mistakes(vec![format!(
            "anyone who can reach {address} could use this server: listen on 127.0.0.1, set up `Server::auth`, or pass `--no-auth`"
        )]))
    }
}
