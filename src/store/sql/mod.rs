//! The store in SQL. The same statements serve SQLite and PostgreSQL.

mod format;
#[cfg(feature = "postgres")]
mod postgres;
#[cfg(feature = "tasks")]
mod sqlite;

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::Duration;

#[cfg(feature = "postgres")]
pub(super) use postgres::open as open_postgres;
#[cfg(feature = "tasks")]
pub(super) use sqlite::open as open_sqlite;
use sqlx::{query, query_as, query_scalar};

use super::{Kept, Pending, Record, Records, Relay, Store, StoreError, Timestamp};
use crate::token::Token;

/// How long an event waits for a process that is cut off from the database.
const EVENT_LIFE: Duration = Duration::from_mins(5);

#[derive(Clone)]
enum Database {
    #[cfg(feature = "tasks")]
    Sqlite(sqlx::SqlitePool),
    #[cfg(feature = "postgres")]
    Postgres(std::sync::Arc<postgres::Postgres>),
}

/// Runs a query, whose values are bound already, on whichever database there is. Each has its own types.
///
/// It runs as its own task: a caller that stopped being polled would otherwise keep a connection from all others.
macro_rules! run {
    ($store:expr, $query:expr, $method:ident $(, $then:expr)?) => {
        match $store.database.clone() {
            #[cfg(feature = "tasks")]
            Database::Sqlite(pool) => {
                let query = $query;
                detached(async move { Ok(query.$method(&pool).await$(.map($then))??) })
            }
            #[cfg(feature = "postgres")]
            Database::Postgres(postgres) => {
                let query = $query;
                detached(async move { Ok(tokio::time::timeout(postgres::PATIENCE, query.$method(&postgres.pool)).await?$(.map($then))??) })
            }
        }
    };
}

fn detached<T: Send + 'static>(
    query: impl Future<Output = Result<T, StoreError>> + Send + 'static,
) -> Pending<'static, T> {
    Box::pin(async move { tokio::spawn(query).await? })
}

struct SqlStore {
    database: Database,
    /// The server's name. Servers that share a database see nothing of each other.
    server: String,
    /// Marks this process's events, which it has already delivered.
    origin: String,
    last_event: AtomicI64,
}

impl SqlStore {
    async fn open(database: Database, server: &str) -> Result<Records, StoreError> {
        let store = Self {
            database,
            server: server.to_owned(),
            origin: Token::random().to_string(),
            last_event: AtomicI64::new(0),
        };
        let newest = "SELECT COALESCE(MAX(id), 0) FROM mcpwright_events";
        store
            .last_event
            .store(run!(store, query_scalar(newest), fetch_one).await?, Relaxed);
        Ok(Records(Box::new(store)))
    }
}

impl Store for SqlStore {
    fn get<'a>(&'a self, kind: &'static str, key: &'a str) -> Pending<'a, Option<(Kept, i64)>> {
        let sql = "SELECT value, version FROM mcpwright_records \
                   WHERE server = $1 AND kind = $2 AND key = $3 AND expires_at > $4";
        run!(
            self,
            query_as(sql)
                .bind(self.server.clone())
                .bind(kind)
                .bind(key.to_owned())
                .bind(Timestamp::now().0),
            fetch_optional,
            |row: Option<(String, i64)>| row.map(|(text, version)| (Kept::Json(text), version))
        )
    }

    fn put<'a>(&'a self, record: Record<'a>, expected: Option<i64>) -> Pending<'a, bool> {
        let sql = match expected {
            None => {
                "INSERT INTO mcpwright_records AS old \
                 (server, kind, key, grouping_key, value, expires_at, version) \
                 VALUES ($1, $2, $3, $4, $5, $6, $7 + 1) ON CONFLICT (server, kind, key) DO UPDATE \
                 SET grouping_key = $4, value = $5, expires_at = $6, version = old.version + 1 \
                 WHERE old.expires_at <= $8"
            }
            Some(_) => {
                "UPDATE mcpwright_records SET value = $5, expires_at = $6, version = version + 1 \
                 WHERE server = $1 AND kind = $2 AND key = $3 AND grouping_key = $4 \
                 AND version = $7 AND expires_at > $8"
            }
        };
        let json = match record.value.to_json() {
            Ok(json) => json,
            Err(error) => return Box::pin(std::future::ready(Err(error.into()))),
        };
        run!(
            self,
            query(sql)
                .bind(self.server.clone())
                .bind(record.kind)
                .bind(record.key)
                .bind(record.group)
                .bind(json)
                .bind(record.expires_at.0)
                .bind(expected.unwrap_or(0))
                .bind(Timestamp::now().0),
            execute,
            |done| done.rows_affected() == 1
        )
    }

    fn remove<'a>(&'a self, kind: &'static str, key: &'a str) -> Pending<'a, ()> {
        let sql = "DELETE FROM mcpwright_records WHERE server = $1 AND kind = $2 AND key = $3";
        run!(
            self,
            query(sql)
                .bind(self.server.clone())
                .bind(kind)
                .bind(key.to_owned()),
            execute,
            drop
        )
    }

    fn keys<'a>(
        &'a self,
        kind: &'static str,
        group: &'a str,
        after: &'a str,
        limit: usize,
    ) -> Pending<'a, Vec<String>> {
        let sql = "SELECT key FROM mcpwright_records \
                   WHERE server = $1 AND kind = $2 AND grouping_key = $3 AND key > $4 \
                   AND expires_at > $5 ORDER BY key LIMIT $6";
        run!(
            self,
            query_scalar(sql)
                .bind(self.server.clone())
                .bind(kind)
                .bind(group.to_owned())
                .bind(after.to_owned())
                .bind(Timestamp::now().0)
                .bind(limit as i64),
            fetch_all
        )
    }

    fn count<'a>(&'a self, kind: &'static str, group: &'a str) -> Pending<'a, usize> {
        let sql = "SELECT COUNT(*) FROM mcpwright_records \
                   WHERE server = $1 AND kind = $2 AND grouping_key = $3";
        run!(
            self,
            query_scalar(sql)
                .bind(self.server.clone())
                .bind(kind)
                .bind(group.to_owned()),
            fetch_one,
            |count: i64| count as usize
        )
    }

    fn evict<'a>(&'a self, kind: &'static str, group: &'a str, count: usize) -> Pending<'a, ()> {
        let sql = "DELETE FROM mcpwright_records WHERE server = $1 AND kind = $2 AND key IN (\
                   SELECT key FROM mcpwright_records \
                   WHERE server = $1 AND kind = $2 AND grouping_key = $3 ORDER BY expires_at LIMIT $4)";
        run!(
            self,
            query(sql)
                .bind(self.server.clone())
                .bind(kind)
                .bind(group.to_owned())
                .bind(count as i64),
            execute,
            drop
        )
    }

    fn sweep(&self) -> Pending<'_, ()> {
        Box::pin(async move {
            for sql in [
                "DELETE FROM mcpwright_records WHERE expires_at <= $1",
                "DELETE FROM mcpwright_events WHERE expires_at <= $1",
            ] {
                run!(self, query(sql).bind(Timestamp::now().0), execute, drop).await?;
            }
            Ok(())
        })
    }

    fn relay(&self) -> Option<&dyn Relay> {
        Some(self)
    }
}

impl Relay for SqlStore {
    fn publish(&self, event: String) -> Pending<'_, ()> {
        let sql = match self.database {
            #[cfg(feature = "tasks")]
            Database::Sqlite(_) => sqlite::PUBLISH,
            #[cfg(feature = "postgres")]
            Database::Postgres(_) => postgres::PUBLISH,
        };
        let expires_at = Timestamp::now().plus(EVENT_LIFE).0;
        run!(
            self,
            query(sql)
                .bind(self.server.clone())
                .bind(self.origin.clone())
                .bind(event)
                .bind(expires_at),
            execute,
            drop
        )
    }

    fn receive(&self) -> Pending<'_, Vec<String>> {
        let sql = "SELECT id, CASE WHEN server = $1 AND origin <> $2 THEN event END \
                   FROM mcpwright_events WHERE id > $3 ORDER BY id";
        Box::pin(async move {
            match &self.database {
                #[cfg(feature = "tasks")]
                Database::Sqlite(_) => tokio::time::sleep(sqlite::POLL).await,
                #[cfg(feature = "postgres")]
                Database::Postgres(postgres) => postgres.next_publication().await,
            }
            let last = self.last_event.load(Relaxed);
            let rows: Vec<(i64, Option<String>)> = run!(
                self,
                query_as(sql)
                    .bind(self.server.clone())
                    .bind(self.origin.clone())
                    .bind(last),
                fetch_all
            )
            .await?;
            self.last_event
                .store(rows.last().map_or(last, |(id, _)| *id), Relaxed);
            Ok(rows.into_iter().filter_map(|(_, event)| event).collect())
        })
    }
}
