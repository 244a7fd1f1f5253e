//! A stand-in for an authorization server, on loopback: one key, and one token signed with it.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::Result;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use ed25519_compact::{KeyPair, Seed};
use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;

pub struct Issuer {
    pub url: String,
    pub token: String,
}

impl Issuer {
    pub async fn start() -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let url = format!("http://{}", listener.local_addr()?);
        let key = KeyPair::from_seed(Seed::new([7; 32]));
        let keys = json!({"keys": [{"kty": "OKP", "crv": "Ed25519", "alg": "EdDSA", "kid": "1", "x": BASE64.encode(*key.pk)}]});
        tokio::spawn(serve(listener, keys.to_string()));

        let expiry = SystemTime::now().duration_since(UNIX_EPOCH)? + Duration::from_hours(24);
        let claims = json!({"iss": url, "aud": "http://127.0.0.1/mcp", "sub": "driver", "exp": expiry.as_secs()});
        let parts = [json!({"alg": "EdDSA", "typ": "JWT", "kid": "1"}), claims];
        let signed = parts.map(|part| BASE64.encode(part.to_string())).join(".");
        let token = format!("{signed}.{}", BASE64.encode(*key.sk.sign(&signed, None)));
        Ok(Self { url, token })
    }
}

async fn serve(listener: TcpListener, keys: String) -> Result<()> {
    let head = format!(
        "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\nconnection: close\r\ncontent-length: {}",
        keys.len()
    );
    loop {
        let mut lines = BufReader::new(listener.accept().await?.0).lines();
        while lines
            .next_line()
            .await?
            .is_some_and(|line| !line.is_empty())
        {}
        lines
            .get_mut()
            .write_all(format!("{head}\r\n\r\n{keys}").as_bytes())
            .await?;
    }
}
