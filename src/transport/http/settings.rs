//! Who may reach the endpoint: the Host and Origin lists, and authorization.

use http::header::{HOST, ORIGIN};
use http::request::Parts;
use http::uri::Authority;
use http::{HeaderMap, HeaderValue, StatusCode};

use crate::RpcError;
use crate::web::is_loopback;

#[derive(Default)]
pub(crate) struct HttpSettings {
    pub hosts: Vec<String>,
    pub origins: Vec<String>,
    pub no_auth: bool,
    #[cfg(feature = "auth")]
    pub auth: Option<crate::auth::Auth>,
}

impl HttpSettings {
    pub fn may_face_the_network(&self) -> bool {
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
