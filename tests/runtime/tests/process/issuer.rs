//! An authorization server's key set and tokens, on loopback.

use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use aws_lc_rs::signature::{Ed25519KeyPair, KeyPair};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use mcpwright::{Value, json};

pub struct Issuer {
    pub url: String,
    /// Seeds the one key that is published, and names it.
    generation: Arc<Mutex<u8>>,
}

impl Issuer {
    pub async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let issuer = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            generation: Arc::default(),
        };
        let generation = issuer.generation.clone();
        let keys = async move || {
            let generation = *generation.lock().unwrap();
            let signing = json!({"kty": "OKP", "crv": "Ed25519", "kid": generation.to_string(), "x": encode(key(generation).public_key())});
            json!({"keys": [{"kty": "unheard of"}, {"kty": "oct", "kid": "shared", "k": encode([7; 32])}, signing]}).to_string()
        };
        tokio::spawn(
            axum::serve(
                listener,
                axum::Router::new().route("/keys", axum::routing::get(keys)),
            )
            .into_future(),
        );
        issuer
    }

    pub fn rotate(&self) {
        *self.generation.lock().unwrap() += 1;
    }

    pub fn claims(&self, subject: &str, scope: &str) -> Value {
        json!({"iss": self.url, "aud": "https://mcp.example.com/mcp", "sub": subject, "scope": scope, "exp": now() + 600})
    }

    pub fn sign(&self, claims: &Value) -> String {
        let generation = *self.generation.lock().unwrap();
        jwt(
            json!({"alg": "EdDSA", "kid": generation.to_string()}),
            claims,
            |signed| key(generation).sign(signed).as_ref().to_vec(),
        )
    }
}

pub fn jwt(header: Value, claims: &Value, sign: impl Fn(&[u8]) -> Vec<u8>) -> String {
    let signed = format!(
        "{}.{}",
        encode(header.to_string()),
        encode(claims.to_string())
    );
    format!("{signed}.{}", encode(sign(signed.as_bytes())))
}

pub fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs()
}

fn key(generation: u8) -> Ed25519KeyPair {
    Ed25519KeyPair::from_seed_unchecked(&[generation; 32]).unwrap()
}

fn encode(bytes: impl AsRef<[u8]>) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(bytes)
}
