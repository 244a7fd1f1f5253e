//! `WWW-Authenticate`: telling a client how to get the token that it lacks.

use http::header::WWW_AUTHENTICATE;
use http::{HeaderValue, Response, StatusCode};

use super::Auth;
use crate::RpcError;

impl Auth {
    pub(crate) fn with_challenge<B>(
        &self,
        mut response: Response<B>,
        error: &RpcError,
    ) -> Response<B> {
        let data = |name: &str| error.data.as_ref()?.get(name)?.as_str();
        let (code, route_scopes) = match (response.status(), data("scope")) {
            // RFC 6750 names no error when the request had no token at all.
            (StatusCode::UNAUTHORIZED, _) => (data("error"), ""),
            (StatusCode::FORBIDDEN, Some(scopes)) => (Some("insufficient_scope"), scopes),
            _ => return response,
        };
        let mut scopes: indexmap::IndexSet<_> =
            self.required_scopes.iter().map(String::as_str).collect();
        scopes.extend(route_scopes.split_whitespace());
        let scopes = Vec::from_iter(scopes).join(" ");
        let parameters = [
            ("realm", self.oauth.is_none().then_some("mcp")),
            ("error", code),
            (
                "scope",
                Some(scopes.as_str()).filter(|scopes| !scopes.is_empty()),
            ),
            (
                "resource_metadata",
                self.oauth.as_ref().map(|oauth| oauth.metadata_url.as_str()),
            ),
        ];
        let parameters: Vec<_> = parameters
            .into_iter()
            .filter_map(|(name, value)| Some(format!("{name}=\"{}\"", value?)))
            .collect();
        if let Ok(challenge) = HeaderValue::try_from(format!("Bearer {}", parameters.join(", "))) {
            response.headers_mut().insert(WWW_AUTHENTICATE, challenge);
        }
        response
    }
}
