//! The store in a private SQLite file, which several processes may share.

use std::fs::{DirBuilder, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, SqlitePool};

use super::format::migrate;
use super::{Database, SqlStore};
use crate::store::{Records, StoreError};

pub(super) const POLL: Duration = Duration::from_millis(200);
pub(super) const PUBLISH: &str =
    "INSERT INTO mcpwright_events (server, origin, event, expires_at) VALUES ($1, $2, $3, $4)";

pub(in crate::store) async fn open(path: &Path, server: &str) -> Result<Records, StoreError> {
    let opened = async {
        create_private(path)?;
        let pool = connect(path).await?;
        migrate!(
            pool.begin_with("BEGIN IMMEDIATE").await?,
            "INTEGER PRIMARY KEY AUTOINCREMENT"
        );
        SqlStore::open(Database::Sqlite(pool), server).await
    };
    opened
        .await
        .map_err(|error| StoreError(format!("{}: {error}", path.display())))
}

async fn connect(path: &Path) -> sqlx::Result<SqlitePool> {
    let options = SqliteConnectOptions::new()
        .filename(path)
        .journal_mode(SqliteJournalMode::Wal)
        // What was acknowledged must survive a power cut too.
        .synchronous(SqliteSynchronous::Full)
        .busy_timeout(Duration::from_secs(30))
        .disable_statement_logging();
    // SQLite has one writer, and connections that queue here do not sleep on its lock.
    let pool = SqlitePoolOptions::new()
        .max_connections(1)
        .test_before_acquire(false)
        .idle_timeout(None)
        .max_lifetime(None);
    // Switching a new file to WAL does not wait for another process that is doing the same.
    for _ in 0..50 {
        match pool.clone().connect_with(options.clone()).await {
            Err(sqlx::Error::Database(error)) if error.message().contains("locked") => {
                tokio::time::sleep(Duration::from_millis(20)).await
            }
            connected => return connected,
        }
    }
    pool.connect_with(options).await
}

/// The file holds results and the sealing key. SQLite gives its side files the same permissions.
/// On Windows it takes those of its folder, which for the state folder is the user's own.
fn create_private(path: &Path) -> io::Result<()> {
    let (mut folder, mut file) = (DirBuilder::new(), OpenOptions::new());
    #[cfg(unix)]
    {
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
    }
    folder
        .recursive(true)
        .create(path.parent().unwrap_or(path))?;
    match file.write(true).create_new(true).open(path) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => Ok(()),
    }
}
