//! Where a request came from, and the way back.

mod outbox;
mod session;

use std::sync::Arc;

use http::HeaderMap;
use parking_lot::Mutex;

pub(crate) use outbox::Outbox;
pub(crate) use session::Session;

use crate::Caller;
use crate::protocol::RpcError;
use crate::store::Records;
use crate::token::Token;

/// What a transport says about one message.
#[derive(Clone)]
pub(crate) struct Link {
    /// Absent for a stateless HTTP request, which belongs to nothing.
    pub connection: Option<Arc<Connection>>,
    pub outbox: Arc<Outbox>,
    pub caller: Caller,
    pub headers: Option<HeaderMap>,
}

impl Link {
    /// A client at the other end of one byte stream, as on stdio.
    pub fn local(caller: Caller, unsent_bytes: usize) -> Self {
        let connection = Connection {
            id: Token::random(),
            is_stored: false,
            session: Mutex::new(None),
        };
        Self {
            connection: Some(Arc::new(connection)),
            outbox: Arc::new(Outbox::new(unsent_bytes)),
            caller,
            headers: None,
        }
    }

    pub fn session(&self) -> Option<Arc<Session>> {
        self.connection.as_ref()?.session()
    }
}

/// A stdio stream, or a handshake-era HTTP session. Request ids are unique within one.
pub(crate) struct Connection {
    pub id: Token,
    /// Whether its session lives in the store, where other replicas see it.
    pub is_stored: bool,
    session: Mutex<Option<Arc<Session>>>,
}

impl Connection {
    pub fn stored(id: Token, session: Option<Session>) -> Arc<Self> {
        Arc::new(Self {
            id,
            is_stored: true,
            session: Mutex::new(session.map(Arc::new)),
        })
    }

    pub fn session(&self) -> Option<Arc<Session>> {
        self.session.lock().clone()
    }

    pub fn begin(&self, session: Session) {
        *self.session.lock() = Some(Arc::new(session));
    }

    /// Changes the session, wherever it lives.
    pub async fn update(
        &self,
        records: &Records,
        change: impl Fn(&mut Session) + Sync,
    ) -> Result<(), RpcError> {
        if self.is_stored {
            let changed = |session: &mut Session| {
                change(session);
                true
            };
            records.update(&self.id.to_string(), changed).await?;
        } else if let Some(session) = &mut *self.session.lock() {
            change(Arc::make_mut(session));
        }
        Ok(())
    }
}
