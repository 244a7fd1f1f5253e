//! Typed records on top of a store.

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::memory::MemoryStore;
use super::{Record, Store, StoreError, Timestamp};

/// A type that is kept in the store. Its JSON is part of the store's format.
pub(crate) trait Stored:
    Clone + Serialize + DeserializeOwned + Send + Sync + 'static
{
    const KIND: &'static str;

    fn expires_at(&self) -> Timestamp;

    fn group(&self) -> &str {
        ""
    }
}

pub(crate) struct Records(pub Box<dyn Store>);

impl Default for Records {
    fn default() -> Self {
        Self(Box::new(MemoryStore::default()))
    }
}

impl Records {
    pub async fn load<T: Stored>(&self, key: &str) -> Result<Option<T>, StoreError> {
        let found = self.0.get(T::KIND, key).await?;
        found.map(|(kept, _)| kept.read()).transpose()
    }

    /// False when the key is taken.
    pub async fn create<T: Stored>(&self, key: &str, value: &T) -> Result<bool, StoreError> {
        self.put(key, value, None).await
    }

    /// Applies `change` atomically, running it again if another writer came first. Nothing is written when
    /// it returns false. Gives the record as it then stands, if there is one.
    pub async fn update<T: Stored>(
        &self,
        key: &str,
        mut change: impl FnMut(&mut T) -> bool,
    ) -> Result<Option<T>, StoreError> {
        while let Some((kept, version)) = self.0.get(T::KIND, key).await? {
            let mut value = kept.read()?;
            if !change(&mut value) || self.put(key, &value, Some(version)).await? {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    /// Updates a record whose change must not be lost, waiting out a store that is down until `deadline`.
    pub async fn insist<T: Stored>(
        &self,
        key: &str,
        deadline: Timestamp,
        mut change: impl FnMut(&mut T) -> bool,
    ) {
        let mut reported = false;
        while let Err(error) = self.update(key, &mut change).await {
            if !std::mem::replace(&mut reported, true) {
                crate::log::error(&format_args!(
                    "the store failed, and will be tried again: {error}"
                ));
            }
            if Timestamp::now() > deadline {
                return;
            }
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    }

    async fn put<T: Stored>(
        &self,
        key: &str,
        value: &T,
        expected: Option<i64>,
    ) -> Result<bool, StoreError> {
        let record = Record {
            kind: T::KIND,
            key,
            group: value.group(),
            value,
            expires_at: value.expires_at(),
        };
        self.0.put(record, expected).await
    }
}
