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

use super::{Pending, Record, Records, Relay, Store, StoreError, Timestamp};
use crate::token::Token;

/// How long an event waits for a process that is cut off from the database.
const EVENT_LIFE: Duration = Duration::from_mins(5);

enum Database {
    #[cfg(feature = "tasks")]
    Sqlite(sqlx::SqlitePool),
    #[cfg(feature = "postgres")]
    Postgres(Box<postgres::Postgres>),
}

/// Evaluates an expression on whichever pool there is. Each arm has its own types.
macro_rules! on_pool {
    ($database:expr, $pool:ident => $work:expr) => {
        match $database {
            #[cfg(feature = "tasks")]
            Database::Sqlite($pool) => $work,
            #[cfg(feature = "postgres")]
            Database::Postgres(postgres) => {
                let $pool = &postgres.pool;
                tokio::time::timeout(postgres::PATIENCE, async { $work }).await?
            }
        }
    };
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
        let newest = "SELECT COALESCE(MAX(id), 0) FROM mcpwright_events";
        let last_event = AtomicI64::new(
            on_pool!(&database, pool => query_scalar(newest).fetch_one(pool).await)?,
        );
        Ok(Records(Box::new(Self {
            database,
            server: server.to_owned(),
            origin: Token::random().to_string(),
            last_event,
        })))
    }
}

impl Store for SqlStore {
    fn get<'a>(&'a self, kind: &'static str, key: &'a str) -> Pending<'a, Option<(String, i64)>> {
        let sql = "SELECT value, version FROM mcpwright_records WHERE server = $1 AND kind = $2 AND key = $3 AND expires_at > $4";
        Box::pin(async move {
            Ok(
                on_pool!(&self.database, pool => query_as(sql).bind(&self.server).bind(kind).bind(key).bind(Timestamp::now().0).fetch_optional(pool).await)?,
            )
        })
    }

    fn put<'a>(&'a self, record: Record<'a>, expected: Option<i64>) -> Pending<'a, bool> {
        let sql = match expected {
            None => {
                "INSERT INTO mcpwright_records AS old (server, kind, key, grouping_key, value, expires_at, version) \
                 VALUES ($1, $2, $3, $4, $5, $6, $7 + 1) ON CONFLICT (server, kind, key) DO UPDATE \
                 SET grouping_key = $4, value = $5, expires_at = $6, version = old.version + 1 WHERE old.expires_at <= $8"
            }
            Some(_) => {
                "UPDATE mcpwright_records SET value = $5, expires_at = $6, version = version + 1 \
                 WHERE server = $1 AND kind = $2 AND key = $3 AND grouping_key = $4 AND version = $7 AND expires_at > $8"
            }
        };
        Box::pin(async move {
            let written = on_pool!(&self.database, pool => {
                let place = query(sql).bind(&self.server).bind(record.kind).bind(record.key).bind(record.group);
                let write = place.bind(&record.value).bind(record.expires_at.0).bind(expected.unwrap_or(0)).bind(Timestamp::now().0);
                write.execute(pool).await.map(|done| done.rows_affected())
            });
            Ok(written? == 1)
        })
    }

    fn remove<'a>(&'a self, kind: &'static str, key: &'a str) -> Pending<'a, ()> {
        let sql = "DELETE FROM mcpwright_records WHERE server = $1 AND kind = $2 AND key = $3";
        Box::pin(async move {
            Ok(
                on_pool!(&self.database, pool => query(sql).bind(&self.server).bind(kind).bind(key).execute(pool).await.map(drop))?,
            )
        })
    }

    fn keys<'a>(
        &'a self,
        kind: &'static str,
        group: &'a str,
        after: &'a str,
        limit: usize,
    ) -> Pending<'a, Vec<String>> {
        let sql = "SELECT key FROM mcpwright_records \
                   WHERE server = $1 AND kind = $2 AND grouping_key = $3 AND key > $4 AND expires_at > $5 ORDER BY key LIMIT $6";
        Box::pin(async move {
            let limit = i64::try_from(limit)?;
            Ok(on_pool!(&self.database, pool => {
                query_scalar(sql).bind(&self.server).bind(kind).bind(group).bind(after).bind(Timestamp::now().0).bind(limit).fetch_all(pool).await
            })?)
        })
    }

    fn count<'a>(&'a self, kind: &'static str, group: &'a str) -> Pending<'a, usize> {
        let sql = "SELECT COUNT(*) FROM mcpwright_records WHERE server = $1 AND kind = $2 AND grouping_key = $3";
        Box::pin(async move {
            let count: i64 = on_pool!(&self.database, pool => query_scalar(sql).bind(&self.server).bind(kind).bind(group).fetch_one(pool).await)?;
            Ok(count.try_into()?)
        })
    }

    fn sweep(&self) -> Pending<'_, ()> {
        Box::pin(async move {
            for sql in [
                "DELETE FROM mcpwright_records WHERE expires_at <= $1",
                "DELETE FROM mcpwright_events WHERE expires_at <= $1",
            ] {
                on_pool!(&self.database, pool => query(sql).bind(Timestamp::now().0).execute(pool).await.map(drop))?;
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
        Box::pin(async move {
            let expires_at = Timestamp::now().plus(EVENT_LIFE).0;
            Ok(
                on_pool!(&self.database, pool => query(sql).bind(&self.server).bind(&self.origin).bind(&event).bind(expires_at).execute(pool).await.map(drop))?,
            )
        })
    }

    fn receive(&self) -> Pending<'_, Vec<String>> {
        let sql = "SELECT id, CASE WHEN server = $1 AND origin <> $2 THEN event END FROM mcpwright_events WHERE id > $3 ORDER BY id";
        Box::pin(async move {
            match &self.database {
                #[cfg(feature = "tasks")]
                Database::Sqlite(_) => tokio::time::sleep(sqlite::POLL).await,
                #[cfg(feature = "postgres")]
                Database::Postgres(postgres) => postgres.next_publication().await,
            }
            let rows: Vec<(i64, Option<String>)> = on_pool!(&self.database, pool => {
                query_as(sql).bind(&self.server).bind(&self.origin).bind(self.last_event.load(Relaxed)).fetch_all(pool).await
            })?;
            self.last_event
                .fetch_max(rows.last().map_or(0, |(id, _)| *id), Relaxed);
            Ok(rows.into_iter().filter_map(|(_, event)| event).collect())
        })
    }
}
