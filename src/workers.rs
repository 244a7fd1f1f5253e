//! The tokio runtime that the author's code runs on.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use tokio::runtime::{Builder, Handle, Runtime};

#[derive(Clone)]
pub(crate) struct Workers(Arc<Pool>);

struct Pool {
    handle: OnceLock<Handle>,
    own: Mutex<Option<Runtime>>,
}

impl Workers {
    /// The runtime of the caller.
    pub fn current() -> Self {
        Self::new(Handle::current().into())
    }

    /// A thread for each core, from their first use on. A host keeps many servers open that it never calls.
    pub fn on_demand() -> Self {
        Self::new(OnceLock::new())
    }

    fn new(handle: OnceLock<Handle>) -> Self {
        let own = Mutex::new(None);
        Self(Arc::new(Pool { handle, own }))
    }

    /// Panics, as tokio does, when the system has no threads or files to give.
    pub fn handle(&self) -> &Handle {
        self.0.handle.get_or_init(|| {
            let runtime = Builder::new_multi_thread().enable_all().build();
            let runtime = runtime.expect("cannot start tokio's workers");
            self.0.own.lock().insert(runtime).handle().clone()
        })
    }

    /// Ends the threads that it started, without waiting for a function that still blocks.
    pub fn dismiss(&self) {
        self.0.dismiss();
    }
}

impl Pool {
    fn dismiss(&self) {
        if let Some(runtime) = self.own.lock().take() {
            runtime.shutdown_background();
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.dismiss();
    }
}
