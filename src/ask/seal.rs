//! `requestState`: a call's questions and answers, encrypted and bound to that call.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};
use indexmap::IndexMap;
use mcpwright_contract::json::Json;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::Question;
use crate::Context;
use crate::protocol::{RpcError, read_own};
use crate::store::{StoreError, Stored, Timestamp};
use crate::token::{Token, random_bytes};

const NONCE_BYTES: usize = 24;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SealingKey([u8; 32]);

impl Stored for SealingKey {
    const KIND: &str = "secret";

    fn expires_at(&self) -> Timestamp {
        Timestamp::NEVER
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Ledger {
    /// The same in every round, so that no replay of an earlier round can run the body again.
    pub call: Token,
    /// Set in the first round. If rounds renewed it, a state could outlive the record that it was spent.
    pub expires_at: Timestamp,
    pub asked: IndexMap<String, Asked>,
    /// The questions that the call went on without, as the client could not be asked them.
    pub unsupported: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Asked {
    pub question: Question,
    pub result: Option<Value>,
}

impl Ledger {
    pub fn new(context: &Context) -> Self {
        Self {
            call: Token::random(),
            expires_at: Timestamp::now().plus(context.core().limits().answer_time),
            asked: IndexMap::new(),
            unsupported: Vec::new(),
        }
    }

    pub async fn seal(&self, context: &Context) -> Result<String, RpcError> {
        let (nonce, plain) = (
            random_bytes::<NONCE_BYTES>(),
            serde_json::to_vec(self).map_err(RpcError::internal)?,
        );
        let sealed = cipher(context).await?.encrypt(
            &XNonce::from(nonce),
            Payload {
                msg: &plain,
                aad: &binding(context),
            },
        );
        Ok(BASE64_URL_SAFE_NO_PAD
            .encode([&nonce[..], &sealed.map_err(RpcError::internal)?].concat()))
    }

    pub async fn open(context: &Context, state: &str) -> Result<Self, RpcError> {
        let cipher = cipher(context).await?;
        let unseal = || {
            let bytes = BASE64_URL_SAFE_NO_PAD.decode(state).ok()?;
            let (nonce, sealed) = bytes.split_first_chunk::<NONCE_BYTES>()?;
            let plain = cipher
                .decrypt(
                    &XNonce::from(*nonce),
                    Payload {
                        msg: sealed,
                        aad: &binding(context),
                    },
                )
                .ok()?;
            read_own::<Self>(plain).ok()
        };
        match unseal() {
            Some(ledger) if ledger.expires_at > Timestamp::now() => Ok(ledger),
            Some(_) => Err(RpcError::invalid_params(
                "The `requestState` has expired; make the call again without it",
            )),
            None => Err(RpcError::invalid_params(
                "The `requestState` is not one that this server gave to this caller, for this call and these arguments",
            )),
        }
    }
}

async fn cipher(context: &Context) -> Result<XChaCha20Poly1305, RpcError> {
    const NAME: &str = "sealing";
    let core = context.core();
    let first_or_shared = async || loop {
        if let Some(key) = core.records.load::<SealingKey>(NAME).await? {
            return Ok::<_, StoreError>(key);
        }
        core.records
            .create(NAME, &SealingKey(random_bytes()))
            .await?;
    };
    Ok(XChaCha20Poly1305::new(
        &core
            .sealing_key
            .get_or_try_init(first_or_shared)
            .await?
            .0
            .into(),
    ))
}

/// A digest of the caller, the method, the name and the arguments.
fn binding(context: &Context) -> [u8; 32] {
    let mut digest = Sha256::new();
    for part in [
        &context.caller().owner(),
        context.method(),
        context.name().unwrap_or_default(),
    ] {
        add_text(&mut digest, b't', part);
    }
    add_json(&mut digest, context.raw_arguments());
    digest.finalize().into()
}

fn add_text(digest: &mut Sha256, tag: u8, text: &str) {
    digest.update([tag]);
    digest.update((text.len() as u64).to_le_bytes());
    digest.update(text);
}

/// By meaning, as a client may write the same arguments in another order, or `1.0` as `1`.
fn add_json(digest: &mut Sha256, json: Json<'_>) {
    if let Some(text) = json.as_str() {
        add_text(digest, b's', text);
    } else if json.is_object() {
        let mut members: Vec<_> = json.members().collect();
        members.sort_by_key(|(name, _)| *name);
        digest.update(b"{");
        for (name, value) in members {
            add_text(digest, b'k', name);
            add_json(digest, value);
        }
        digest.update(b"}");
    } else if json.is_array() {
        digest.update(b"[");
        json.items().for_each(|item| add_json(digest, item));
        digest.update(b"]");
    } else {
        add_text(
            digest,
            b'v',
            &json.as_i64().map_or_else(
                || json.to_value().to_string(),
                |integer| integer.to_string(),
            ),
        );
    }
}
