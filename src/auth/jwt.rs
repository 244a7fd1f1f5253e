//! Bearer JWTs, checked against their issuer's published keys.

use std::time::{Duration, SystemTime};

use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Validation, decode, decode_header};
use serde_json::{Map, Value};

use super::keys::KeySet;
use super::{Rejection, Verifier};
use crate::{Caller, Error};

/// How far ahead the issuer's clock may be. Expiry gets no such allowance.
const CLOCK_SKEW_SECONDS: u64 = 60;

/// Verifies a JWT's signature, issuer, audience and expiry. [`Auth::jwt`](super::Auth::jwt) makes one; make
/// it yourself when the audience is not the resource's URL.
///
/// The caller's subject is `sub`, and its scopes come from `scope` or `scp`. Keys are fetched again every five
/// minutes, and when a token names one that is not known.
pub struct Jwt {
    keys: KeySet,
    validation: Validation,
}

impl Jwt {
    /// Fails unless `jwks_url` is HTTPS, or HTTP on loopback.
    pub fn new(issuer: &str, audience: &str, jwks_url: &str) -> Result<Self, Error> {
        let mut validation = Validation::default();
        validation.set_issuer(&[issuer]);
        validation.set_audience(&[audience]);
        validation.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
        validation.validate_nbf = true;
        (
            validation.leeway,
            validation.reject_tokens_expiring_in_less_than,
        ) = (CLOCK_SKEW_SECONDS, CLOCK_SKEW_SECONDS);
        Ok(Self {
            keys: KeySet::new(jwks_url)
                .map_err(|mistake| Error::Mistakes(vec![format!("authorization: {mistake}")]))?,
            validation,
        })
    }
}

impl Verifier for Jwt {
    async fn verify(&self, token: &str) -> Result<Caller, Rejection> {
        let header =
            decode_header(token).map_err(|_| Rejection::Invalid("it is not a signed JWT"))?;
        let validation = Validation {
            algorithms: vec![header.alg],
            ..self.validation.clone()
        };
        let mut reason = "no published key signed it";
        for key in self.keys.candidates(&header).await? {
            match decode::<Map<String, Value>>(token, &key, &validation)
                .map_err(|error| error.into_kind())
            {
                Ok(verified) => return caller(verified.claims),
                Err(
                    ErrorKind::InvalidSignature
                    | ErrorKind::InvalidAlgorithm
                    | ErrorKind::InvalidKeyFormat,
                ) => {}
                Err(ErrorKind::ExpiredSignature) => reason = "it has expired",
                Err(ErrorKind::ImmatureSignature) => reason = "it is not valid yet",
                Err(ErrorKind::InvalidAudience) => reason = "it is for another audience",
                Err(ErrorKind::InvalidIssuer) => reason = "it is from another issuer",
                Err(ErrorKind::MissingRequiredClaim(_)) => {
                    reason = "it lacks `exp`, `iss`, `aud` or `sub`"
                }
                Err(_) => reason = "it is malformed",
            }
        }
        Err(Rejection::Invalid(reason))
    }
}

fn caller(claims: Map<String, Value>) -> Result<Caller, Rejection> {
    let subject = claims
        .get("sub")
        .and_then(Value::as_str)
        .filter(|subject| !subject.is_empty())
        .ok_or(Rejection::Invalid("it has no subject"))?;
    let granted = ["scope", "scp"]
        .into_iter()
        .filter_map(|name| claims.get(name));
    let granted = granted.flat_map(|scopes| {
        scopes
            .as_array()
            .map_or(std::slice::from_ref(scopes), Vec::as_slice)
    });
    let mut caller = Caller::new(subject).with_scopes(
        granted
            .filter_map(Value::as_str)
            .flat_map(str::split_whitespace),
    );
    let lifetime = claims
        .get("exp")
        .and_then(Value::as_f64)
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    if let Some(expires_at) =
        lifetime.and_then(|lifetime| SystemTime::UNIX_EPOCH.checked_add(lifetime))
    {
        caller = caller.with_expiry(expires_at);
    }
    Ok(caller.with_claims(claims))
}

impl std::fmt::Debug for Jwt {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Jwt")
            .field("validation", &self.validation)
            .finish_non_exhaustive()
    }
}
