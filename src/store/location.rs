//! Where a server's store is, from `--store` or by default.

use std::path::PathBuf;

use super::{Records, StoreError};

#[derive(Clone, PartialEq)]
pub(crate) enum Location {
    Memory,
    /// The server's own SQLite file in the user's state folder.
    StateFolder,
    Sqlite(PathBuf),
    Postgres(String),
}

impl Location {
    pub fn parse(url: &str) -> Result<Self, String> {
        match url.split_once(':') {
            None if url == "memory" => Ok(Self::Memory),
            Some(("sqlite", path)) if !path.is_empty() => {
                Ok(Self::Sqlite(path.strip_prefix("//").unwrap_or(path).into()))
            }
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres(url.to_owned())),
            // The text is not echoed, as a mistyped URL may hold a password.
            _ => Err("a store is `memory`, `sqlite:PATH` or a `postgres://` URL".to_owned()),
        }
    }

    #[cfg_attr(
        not(any(feature = "tasks", feature = "postgres")),
        expect(unused_variables)
    )]
    pub async fn open(&self, server: &str) -> Result<Records, StoreError> {
        match self {
            Self::Memory => Ok(Records::default()),
            #[cfg(feature = "tasks")]
            Self::StateFolder => super::sql::open_sqlite(&state_file(server)?, server).await,
            #[cfg(feature = "tasks")]
            Self::Sqlite(path) => super::sql::open_sqlite(path, server).await,
            #[cfg(feature = "postgres")]
            Self::Postgres(url) => super::sql::open_postgres(url, server).await,
            #[cfg(not(feature = "tasks"))]
            Self::StateFolder => Err(needs(
                "tasks",
                "task tools are kept in SQLite, unless `.store(\"memory\")` lets them end with the process",
            )),
            #[cfg(not(feature = "tasks"))]
            Self::Sqlite(_) => Err(needs("tasks", "this store is SQLite")),
            #[cfg(not(feature = "postgres"))]
            Self::Postgres(_) => Err(needs("postgres", "this store is PostgreSQL")),
        }
    }
}

#[cfg(not(all(feature = "tasks", feature = "postgres")))]
fn needs(feature: &str, why: &str) -> StoreError {
    StoreError(format!(
        "{why}: turn on mcpwright's feature `{feature}` in Cargo.toml"
    ))
}

#[cfg(feature = "tasks")]
fn state_file(server: &str) -> Result<PathBuf, StoreError> {
    use sha2::{Digest, Sha256};

    let folder = dirs::state_dir().or_else(dirs::data_local_dir);
    let folder = folder.ok_or_else(|| {
        StoreError("the user has no state folder; pass `--store sqlite:PATH`".to_owned())
    })?;
    let readable: String = server
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() { c } else { '-' })
        .take(48)
        .collect();
    // Names that differ only in punctuation or case still get their own files.
    let distinct: String = Sha256::digest(server)[..4]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    Ok(folder
        .join("mcpwright")
        .join(format!("{readable}-{distinct}.sqlite")))
}
