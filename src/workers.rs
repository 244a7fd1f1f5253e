//! tokio's workers, started at their first use. A host keeps many servers open that it never calls.

use std::io;
use std::panic::catch_unwind;
use std::sync::OnceLock;

use parking_lot::Mutex;
use tokio::runtime::{Builder, Handle, Runtime};

pub(crate) struct Workers {
    /// Or why they could not start.
    handle: OnceLock<Result<Handle, String>>,
    runtime: Mutex<Option<Runtime>>,
    on_failure: Box<dyn Fn() + Send + Sync>,
}

impl Workers {
    pub fn new(on_failure: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            handle: OnceLock::new(),
            runtime: Mutex::new(None),
            on_failure: Box::new(on_failure),
        }
    }

    /// `None` when they cannot start. It never panics, as wakers call it.
    pub fn handle(&self) -> Option<&Handle> {
        let started = self.handle.get_or_init(|| {
            // tokio panics when it gets no thread, or a bad `TOKIO_WORKER_THREADS`.
            let built = catch_unwind(|| Builder::new_multi_thread().enable_all().build());
            let runtime = built.map_err(|_| "see the panic above".to_owned())?;
            let runtime = runtime.map_err(|error| error.to_string())?;
            Ok(self.runtime.lock().insert(runtime).handle().clone())
        });
        started.as_ref().inspect_err(|_| (self.on_failure)()).ok()
    }

    /// Ends them, without waiting for a function that still blocks. Fails if they could not start.
    pub fn dismiss(&self) -> io::Result<()> {
        if let Some(runtime) = self.runtime.lock().take() {
            runtime.shutdown_background();
        }
        match self.handle.get() {
            Some(Err(cause)) => Err(io::Error::other(format!(
                "cannot start tokio's workers: {cause}"
            ))),
            _ => Ok(()),
        }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        // A call that was accepted during the shutdown may have started them after their dismissal.
        let _ = self.dismiss();
    }
}
