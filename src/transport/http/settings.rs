//! Who may reach the endpoint: the Host and Origin lists, and authorization.

use http::header::{HOST, ORIGIN};
use http::request::Parts;
use http::uri::Authority;
use http::{HeaderMap, HeaderValue, StatusCode, Uri};

use crate::web::is_loopback;
use crate::{RpcError, Server};

#[derive(Default)]
pub(crate) struct HttpSettings {
    pub(super) hosts: Vec<String>,
    origins: Vec<String>,
    no_auth: bool,
    #[cfg(feature = "auth")]
    pub auth: Option<crate::auth::Auth>,
}

impl Server {
    /// Accepts these `Host` headers besides loopback: `name` for any port, `name:port`, or `*` for all.
    ///
    /// The list is what stops a web page from reaching the server by DNS rebinding.
    pub fn allow_hosts(mut self, hosts: impl IntoIterator<Item = impl Into<String>>) -> Self {
        for host in hosts.into_iter().map(Into::into) {
            if host != "*" && host.parse::<Authority>().is_err() {
                self.add_mistake(format!("{host:?} is not a host; write it as `mcp.example.com` or `mcp.example.com:8443`"));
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
                self.add_mistake(format!(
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
}

impl HttpSettings {
    pub(super) fn may_face_the_network(&self) -> bool {
        #[cfg(feature = "auth")]
        if self.auth.is_some() {
            return true;
        }
        self.no_auth
    }

    pub(super) fn listed_origin<'a>(&self, headers: &'a HeaderMap) -> Option<&'a HeaderValue> {
        headers.get(ORIGIN).filter(|origin| {
            origin
                .to_str()
                .is_ok_and(|origin| is_listed(&self.origins, origin))
        })
    }

    pub(super) fn check_host_and_origin(&self, request: &Parts) -> Result<(), RpcError> {
        let forbidden = |message| Err(RpcError::refused(StatusCode::FORBIDDEN, message));

        let host = match request.headers.get(HOST) {
            Some(header) => header.to_str().ok(),
            None => request.uri.authority().map(Authority::as_str),
        };
        if !host.is_some_and(|host| {
            is_loopback(without_port(host))
                || is_listed(&self.hosts, host)
                || is_listed(&self.hosts, without_port(host))
        }) {
            return forbidden("This Host is not allowed; the server takes `--allow-host`");
        }
        let is_allowed = |origin: &str| {
            is_listed(&self.origins, origin)
                || origin
                    .split_once("://")
                    .is_some_and(|(_, host)| is_loopback(without_port(host)))
        };
        if !request
            .headers
            .get_all(ORIGIN)
            .iter()
            .all(|origin| origin.to_str().is_ok_and(is_allowed))
        {
            return forbidden("This Origin is not allowed; the server takes `--allow-origin`");
        }
        Ok(())
    }
}

fn is_listed(list: &[String], text: &str) -> bool {
    list.iter()
        .any(|allowed| allowed == "*" || allowed.eq_ignore_ascii_case(text))
}

fn without_port(authority: &str) -> &str {
    authority
        .rsplit_once(':')
        .filter(|(_, port)| port.bytes().all(|digit| digit.is_ascii_digit()))
        .map_or(authority, |(host, _)| host)
}
