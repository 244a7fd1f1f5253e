//! Turning a bearer token into a caller.

use futures_util::future::BoxFuture;
use http::StatusCode;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::{Caller, RpcError};

/// Checks bearer tokens, as by introspection or in a table. It must refuse one made for another audience.
///
/// ```
/// use mcpwright::Caller;
/// use mcpwright::auth::{Rejection, Verifier};
///
/// struct ApiKeys;
/// # impl ApiKeys { async fn owner_of(&self, _: &str) -> Option<String> { None } }
///
/// impl Verifier for ApiKeys {
///     async fn verify(&self, token: &str) -> Result<Caller, Rejection> {
///         let owner = self.owner_of(token).await.ok_or(Rejection::Invalid("it is unknown"))?;
///         Ok(Caller::new(owner).with_scopes(["notes:read"]))
///     }
/// }
/// ```
pub trait Verifier: Send + Sync + 'static {
    /// Whose token this is.
    fn verify(&self, token: &str) -> impl Future<Output = Result<Caller, Rejection>> + Send;
}

/// Why a token was not taken.
#[derive(Debug)]
#[non_exhaustive]
pub enum Rejection {
    /// 401, with this reason. It is fixed text, so that it cannot hold the token.
    Invalid(&'static str),
    /// 503: the token could not be checked. The cause goes to the log, so keep the token out of it.
    Unavailable(String),
}

impl Rejection {
    pub(super) fn into_error(self) -> RpcError {
        match self {
            Self::Invalid(reason) => RpcError::refused(
                StatusCode::UNAUTHORIZED,
                format_args!("The token was refused: {reason}"),
            )
            .with_data(json!({"error": "invalid_token"})),
            Self::Unavailable(cause) => {
                crate::log::error(&format_args!("cannot check tokens: {cause}"));
                RpcError::refused(
                    StatusCode::SERVICE_UNAVAILABLE,
                    "Tokens cannot be checked at the moment",
                )
            }
        }
    }
}

pub(super) trait AnyVerifier: Send + Sync {
    fn verify<'a>(&'a self, token: &'a str) -> BoxFuture<'a, Result<Caller, Rejection>>;
}

impl<V: Verifier> AnyVerifier for V {
    fn verify<'a>(&'a self, token: &'a str) -> BoxFuture<'a, Result<Caller, Rejection>> {
        Box::pin(Verifier::verify(self, token))
    }
}

/// Digests are compared, so the time that it takes says nothing of the secret.
pub(super) struct FixedToken([u8; 32]);

impl FixedToken {
    pub fn new(secret: &str) -> Self {
        Self(Sha256::digest(secret).into())
    }
}

impl Verifier for FixedToken {
    async fn verify(&self, token: &str) -> Result<Caller, Rejection> {
        if Self::new(token).0 == self.0 {
            Ok(Caller::new("token").with_every_scope())
        } else {
            Err(Rejection::Invalid("it is not this server's token"))
        }
    }
}
