//! The store on PostgreSQL, for replicas.

use std::sync::Arc;
use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgListener, PgPoolOptions};
use sqlx::{ConnectOptions, PgPool};
use tokio::sync::Mutex;

use super::format::migrate;
use super::{Database, SqlStore};
use crate::store::{Records, StoreError};

/// A statement that takes longer fails, so that a database that hangs does not hang its callers.
pub(super) const PATIENCE: Duration = Duration::from_secs(10);
/// Events are read this often even with no notification, as those are lost while reconnecting.
const POLL: Duration = Duration::from_secs(1);

/// Readers go by rising ids, so the lock makes events commit in the order of theirs.
pub(super) const PUBLISH: &str = "\
    WITH turn AS MATERIALIZED (SELECT pg_advisory_xact_lock(hashtext('mcpwright_events')), pg_notify('mcpwright', '')) \
    INSERT INTO mcpwright_events (server, origin, event, expires_at) SELECT $1, $2, $3, $4 FROM turn";

pub(super) struct Postgres {
    pub pool: PgPool,
    listener: Mutex<PgListener>,
}

pub(in crate::store) async fn open(url: &str, server: &str) -> Result<Records, StoreError> {
    let options = url.parse::<PgConnectOptions>()?.disable_statement_logging();
    // The pool would report a refused connection only as its own timeout.
    sqlx::Connection::close(tokio::time::timeout(PATIENCE, options.connect()).await??).await?;
    let pool = PgPoolOptions::new()
        .max_connections(10)
        .acquire_timeout(Duration::from_secs(3))
        .connect_lazy_with(options);
    let mut transaction = pool.begin().await?;
    sqlx::query("SELECT pg_advisory_xact_lock(hashtext('mcpwright_format'))")
        .execute(&mut *transaction)
        .await?;
    migrate!(
        transaction,
        "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY"
    );
    let mut listener = PgListener::connect_with(&pool).await?;
    listener.listen("mcpwright").await?;
    SqlStore::open(
        Database::Postgres(Arc::new(Postgres {
            pool,
            listener: Mutex::new(listener),
        })),
        server,
    )
    .await
}

impl Postgres {
    /// Returns when there may be new events.
    pub async fn next_publication(&self) {
        let mut listener = self.listener.lock().await;
        if let Ok(Err(_)) = tokio::time::timeout(POLL, listener.try_recv()).await {
            tokio::time::sleep(POLL).await;
        }
        while listener.next_buffered().is_some() {}
    }
}
