//! An issuer's signing keys, kept current as it rotates them.

use std::sync::Arc;
use std::time::Duration;

use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, AlgorithmFamily, DecodingKey, Header};
use parking_lot::RwLock;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::Mutex;
use tokio::time::Instant;

use super::Rejection;
use crate::ToolError;

const FRESH_FOR: Duration = Duration::from_mins(5);
/// While the issuer cannot be reached, its last keys are trusted for this long.
const TRUSTED_FOR: Duration = Duration::from_hours(1);
/// Anyone can send a token that names an unknown key, so such tokens cause a fetch only this often.
const PAUSE: Duration = Duration::from_secs(5);
const LARGEST_SET: usize = 1 << 20;

pub(super) struct KeySet {
    url: String,
    client: reqwest::Client,
    current: RwLock<Option<(Instant, Vec<Key>)>>,
    /// Held while fetching. It says when the next fetch may be.
    not_before: Mutex<Option<Instant>>,
}

struct Key {
    id: Option<String>,
    algorithm: Option<Algorithm>,
    key: Arc<DecodingKey>,
}

impl KeySet {
    pub fn new(url: &str) -> Result<Self, String> {
        if !crate::web::is_secure_url(url) {
            return Err(format!(
                "the key set's URL {url:?} must be HTTPS, or HTTP on loopback"
            ));
        }
        // A redirect could lead off HTTPS.
        let client = reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .timeout(Duration::from_secs(5))
            .build();
        Ok(Self {
            url: url.to_owned(),
            client: client.map_err(|error| error.to_string())?,
            current: RwLock::default(),
            not_before: Mutex::default(),
        })
    }

    /// The keys that could have signed a token with this header.
    pub async fn candidates(&self, header: &Header) -> Result<Vec<Arc<DecodingKey>>, Rejection> {
        let fresh = || {
            self.matching(header, FRESH_FOR)
                .filter(|keys| !keys.is_empty())
        };
        if let Some(keys) = fresh() {
            return Ok(keys);
        }
        let mut not_before = match (
            self.not_before.try_lock(),
            self.matching(header, TRUSTED_FOR),
        ) {
            (Ok(free), _) => free,
            // Only one request waits for an issuer that hangs.
            (Err(_), Some(keys)) if !keys.is_empty() => return Ok(keys),
            (Err(_), _) => self.not_before.lock().await,
        };
        let mut failure = "the last fetch failed".to_owned();
        if fresh().is_none() && not_before.is_none_or(|time| Instant::now() >= time) {
            let is_routine = self.matching(header, FRESH_FOR).is_none();
            // Set before too, in case this request is dropped midway.
            *not_before = (!is_routine).then(|| Instant::now() + PAUSE);
            let fetched = self.fetch().await;
            *not_before = (!is_routine || fetched.is_err()).then(|| Instant::now() + PAUSE);
            match fetched {
                Ok(keys) => *self.current.write() = Some((Instant::now(), keys)),
                Err(error) => failure = error.to_string(),
            }
        }
        self.matching(header, TRUSTED_FOR)
            .ok_or_else(|| Rejection::Unavailable(format!("no keys from {}: {failure}", self.url)))
    }

    /// `None` when no set is as young as `age`.
    fn matching(&self, header: &Header, age: Duration) -> Option<Vec<Arc<DecodingKey>>> {
        let current = self.current.read();
        let (_, keys) = current
            .as_ref()
            .filter(|(fetched, _)| fetched.elapsed() < age)?;
        let fits = |key: &&Key| {
            (header.kid.is_none() || key.id == header.kid)
                && key
                    .algorithm
                    .is_none_or(|algorithm| algorithm == header.alg)
        };
        Some(
            keys.iter()
                .filter(fits)
                .map(|key| key.key.clone())
                .collect(),
        )
    }

    async fn fetch(&self) -> Result<Vec<Key>, ToolError> {
        let (mut response, mut bytes) = (
            self.client
                .get(&self.url)
                .send()
                .await?
                .error_for_status()?,
            Vec::new(),
        );
        while let Some(chunk) = response.chunk().await? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > LARGEST_SET {
                return Err("the key set is over 1 MiB".into());
            }
        }
        let set: Value = serde_json::from_slice(&bytes)?;
        Ok(set["keys"]
            .as_array()
            .ok_or("it is not a JSON Web Key Set")?
            .iter()
            .filter_map(signing_key)
            .collect())
    }
}

/// Keys of other kinds are passed over. A published symmetric key would let anyone sign.
fn signing_key(jwk: &Value) -> Option<Key> {
    let key = DecodingKey::from_jwk(&Jwk::deserialize(jwk).ok()?).ok()?;
    let algorithm = Option::deserialize(&jwk["alg"]).ok()?;
    let signs =
        key.family() != AlgorithmFamily::Hmac && (jwk["use"].is_null() || jwk["use"] == "sig");
    signs.then(|| Key {
        id: jwk["kid"].as_str().map(str::to_owned),
        algorithm,
        key: Arc::new(key),
    })
}
