//! The store's format: its tables, and the migrations between its versions.

use crate::store::StoreError;

/// Migration `n` takes the format from version `n` to `n + 1`. Never edit one that has been released.
const MIGRATIONS: [&str; 1] = ["
    CREATE TABLE mcpwright_records (
        server TEXT NOT NULL,
        kind TEXT NOT NULL,
        key TEXT NOT NULL,
        grouping_key TEXT NOT NULL,
        version BIGINT NOT NULL,
        expires_at BIGINT NOT NULL,
        value TEXT NOT NULL,
        PRIMARY KEY (server, kind, key)
    );
    CREATE INDEX mcpwright_records_by_group ON mcpwright_records (server, kind, grouping_key, key);
    CREATE INDEX mcpwright_records_by_expiry ON mcpwright_records (expires_at);
    CREATE TABLE mcpwright_events (
        id {serial key},
        server TEXT NOT NULL,
        origin TEXT NOT NULL,
        expires_at BIGINT NOT NULL,
        event TEXT NOT NULL
    );
"];

/// Migrates within an open transaction that no other process can be in. `$serial_key` is the database's
/// spelling of a primary key that counts up and is never used again.
macro_rules! migrate {
    ($transaction:expr, $serial_key:expr) => {{
        let mut transaction = $transaction;
        sqlx::query("CREATE TABLE IF NOT EXISTS mcpwright_format (version BIGINT NOT NULL)")
            .execute(&mut *transaction)
            .await?;
        let version = sqlx::query_scalar("SELECT COALESCE(MAX(version), 0) FROM mcpwright_format")
            .fetch_one(&mut *transaction)
            .await?;
        for script in $crate::store::sql::format::scripts_from(version, $serial_key)? {
            sqlx::raw_sql(sqlx::AssertSqlSafe(script))
                .execute(&mut *transaction)
                .await?;
        }
        transaction.commit().await?;
    }};
}
pub(super) use migrate;

pub(super) fn scripts_from(version: i64, serial_key: &str) -> Result<Vec<String>, StoreError> {
    let known = MIGRATIONS.len();
    if !usize::try_from(version).is_ok_and(|version| version <= known) {
        return Err(StoreError(format!(
            "its format is version {version}, and this build knows up to {known}; upgrade mcpwright"
        )));
    }
    let script = |(reached, sql): (i64, &str)| {
        format!(
            "{} INSERT INTO mcpwright_format VALUES ({reached});",
            sql.replace("{serial key}", serial_key)
        )
    };
    Ok((1..)
        .zip(MIGRATIONS)
        .filter(|(reached, _)| *reached > version)
        .map(script)
        .collect())
}
