//! Authorization over HTTP: the OAuth resource server of MCP's specification.
//!
//! ```
//! use mcpwright::Server;
//! use mcpwright::auth::Auth;
//!
//! let auth = Auth::jwt("https://mcp.example.com/mcp", "https://id.example.com", "https://id.example.com/jwks.json");
//! Server::new("notes", "1.0.0").auth(auth.required_scopes(["notes"]));
//! ```

mod challenge;
mod jwt;
mod keys;
mod verifier;

use std::collections::BTreeSet;

use http::header::AUTHORIZATION;
use http::request::Parts;
use http::{HeaderMap, Method, StatusCode, Uri};
pub use jwt::Jwt;
use serde_json::json;
use verifier::{AnyVerifier, FixedToken};
pub use verifier::{Rejection, Verifier};

use crate::route::check_scope;
use crate::web::is_secure_url;
use crate::{Caller, RpcError, ServerHandle};

pub(crate) const METADATA_PATH: &str = "/.well-known/oauth-protected-resource";

/// A fixed token shorter than this could be guessed.
const SHORTEST_TOKEN: usize = 16;

/// How HTTP requests are authorized. Give it to [`Server::auth`](crate::Server::auth). On stdio it has no effect.
pub struct Auth {
    verifier: Box<dyn AnyVerifier>,
    /// Absent with a fixed token, which no authorization server gives out.
    oauth: Option<OAuth>,
    required_scopes: Vec<String>,
    implied_scopes: Vec<(String, Vec<String>)>,
    pub(crate) mistakes: Vec<String>,
}

struct OAuth {
    resource: String,
    issuer: String,
    metadata_url: String,
}

impl Auth {
    /// Takes JWTs that `issuer` made for `resource`, which is this endpoint's public URL, and that a key at
    /// `jwks_url` signed.
    pub fn jwt(resource: &str, issuer: &str, jwks_url: &str) -> Self {
        match Jwt::new(issuer, resource, jwks_url) {
            Ok(jwt) => Self::verifier(resource, issuer, jwt),
            Err(error) => Self {
                mistakes: vec![error.to_string()],
                ..Self::token("")
            },
        }
    }

    /// Takes the tokens that `verifier` accepts. Clients are sent to `issuer` to get one for `resource`.
    pub fn verifier(resource: &str, issuer: &str, verifier: impl Verifier) -> Self {
        let insecure = [resource, issuer]
            .into_iter()
            .filter(|url| !is_secure_url(url) || url.contains(['"', '\\', '#', '?']));
        let mistakes = insecure.map(|url| format!("authorization: {url:?} must be an HTTPS URL (or HTTP on loopback) with no query")).collect();
        let path = resource
            .parse::<Uri>()
            .map(|url| url.path().to_owned())
            .unwrap_or_default();
        let origin = resource.strip_suffix(&path).unwrap_or(resource);
        let metadata_url = format!("{origin}{METADATA_PATH}{}", path.trim_end_matches('/'));
        let oauth = OAuth {
            resource: resource.to_owned(),
            issuer: issuer.to_owned(),
            metadata_url,
        };
        Self::new(Box::new(verifier), Some(oauth), mistakes)
    }

    /// Takes one fixed bearer token, of at least 16 characters, whose holder has every scope.
    pub fn token(secret: &str) -> Self {
        let secret = secret.trim();
        let too_short = (secret.len() < SHORTEST_TOKEN).then(|| {
            format!("authorization: a fixed token needs at least {SHORTEST_TOKEN} characters")
        });
        Self::new(
            Box::new(FixedToken::new(secret)),
            None,
            too_short.into_iter().collect(),
        )
    }

    /// Scopes that every request needs. Routes can need more.
    #[must_use]
    pub fn required_scopes(mut self, scopes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        for scope in scopes.into_iter().map(Into::into) {
            self.mistakes.extend(check_scope(&scope).err());
            self.required_scopes.push(scope);
        }
        self
    }

    /// Gives whoever holds `broad` the `narrower` scopes too.
    #[must_use]
    pub fn scope_implies(
        mut self,
        broad: impl Into<String>,
        narrower: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.implied_scopes
            .push((broad.into(), narrower.into_iter().map(Into::into).collect()));
        self
    }

    fn new(verifier: Box<dyn AnyVerifier>, oauth: Option<OAuth>, mistakes: Vec<String>) -> Self {
        Self {
            verifier,
            oauth,
            required_scopes: Vec::new(),
            implied_scopes: Vec::new(),
            mistakes,
        }
    }

    pub(crate) async fn authenticate(&self, headers: &HeaderMap) -> Result<Caller, RpcError> {
        let credentials = headers
            .get(AUTHORIZATION)
            .and_then(|value| value.to_str().ok()?.split_once(' '));
        let token = credentials
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .map(|(_, token)| token.trim());
        let token = token.ok_or_else(|| {
            RpcError::refused(StatusCode::UNAUTHORIZED, "This server needs a bearer token")
        })?;
        let mut caller = self
            .verifier
            .verify(token)
            .await
            .map_err(Rejection::into_error)?;
        let adds_scopes = |caller: &Caller, (broad, narrower): &(String, Vec<String>)| {
            caller.has_scope(broad) && !caller.has_scopes(narrower)
        };
        while caller.subject().is_some()
            && let Some((_, narrower)) = self
                .implied_scopes
                .iter()
                .find(|implied| adds_scopes(&caller, implied))
        {
            caller = caller.with_scopes(narrower);
        }
        if caller.has_scopes(&self.required_scopes) {
            Ok(caller)
        } else {
            Err(RpcError::insufficient_scope(&self.required_scopes))
        }
    }

    pub(crate) fn resource_host(&self) -> Option<String> {
        Some(
            self.oauth
                .as_ref()?
                .resource
                .parse::<Uri>()
                .ok()?
                .host()?
                .to_owned(),
        )
    }

    /// The protected-resource metadata of RFC 9728, if that is what the request is for.
    pub(crate) fn metadata_at(&self, request: &Parts, server: &ServerHandle) -> Option<Vec<u8>> {
        let oauth = self.oauth.as_ref().filter(|_| {
            request.method == Method::GET && request.uri.path().starts_with(METADATA_PATH)
        })?;
        let catalog = server.catalog.read();
        // A route is hidden from a token without its scopes, so this is where a client learns of them.
        let scopes: BTreeSet<_> = self
            .required_scopes
            .iter()
            .chain(catalog.all().flat_map(|route| &route.scopes))
            .collect();
        let mut metadata = json!({"resource": oauth.resource, "authorization_servers": [oauth.issuer], "bearer_methods_supported": ["header"]});
        if !scopes.is_empty() {
            metadata["scopes_supported"] = json!(scopes);
        }
        Some(metadata.to_string().into_bytes())
    }
}

impl std::fmt::Debug for Auth {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Auth")
            .field("required_scopes", &self.required_scopes)
            .finish_non_exhaustive()
    }
}
