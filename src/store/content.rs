//! What a record holds: JSON in a database, and the value itself in memory.

use std::any::Any;
use std::sync::Arc;

use super::{StoreError, Stored};

/// A value on its way into a store, which takes it in the form that it keeps.
pub(crate) trait Content: Sync {
    fn to_shared(&self) -> Arc<dyn Any + Send + Sync>;

    #[cfg(any(feature = "tasks", feature = "postgres"))]
    fn to_json(&self) -> serde_json::Result<String>;
}

impl<T: Stored> Content for T {
    fn to_shared(&self) -> Arc<dyn Any + Send + Sync> {
        Arc::new(self.clone())
    }

    #[cfg(any(feature = "tasks", feature = "postgres"))]
    fn to_json(&self) -> serde_json::Result<String> {
        serde_json::to_string(self)
    }
}

/// A value on its way out.
pub(crate) enum Kept {
    Shared(Arc<dyn Any + Send + Sync>),
    #[cfg(any(feature = "tasks", feature = "postgres"))]
    Json(String),
}

impl Kept {
    pub fn read<T: Stored>(self) -> Result<T, StoreError> {
        match self {
            Self::Shared(value) => (value.downcast_ref().cloned())
                .ok_or_else(|| StoreError(format!("two types are stored as `{}`", T::KIND))),
            #[cfg(any(feature = "tasks", feature = "postgres"))]
            Self::Json(text) => Ok(crate::protocol::read_own(text)?),
        }
    }
}
