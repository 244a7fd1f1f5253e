//! A server that has started: what every request shares.

mod handle;
pub(crate) mod middleware;
mod upkeep;

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde_json::{Map, Value, json};
use tokio::sync::OnceCell;
use tokio_util::task::TaskTracker;

pub(crate) use handle::Rules;
pub use handle::ServerHandle;
use middleware::Middleware;
pub use middleware::{Next, Outcome};

use crate::ask::SealingKey;
use crate::connection::Connection;
use crate::hub::{Event, Hub};
use crate::store::{Lease, Quota, Records, StoreError, Stored};
use crate::task::TaskQuota;
use crate::workers::Workers;
use crate::{CacheHint, Limits, RpcError};

/// What the author chose.
#[derive(Default)]
pub(crate) struct Settings {
    pub info: Map<String, Value>,
    pub instructions: Option<String>,
    pub limits: Limits,
    pub strict: bool,
    pub ignored_arguments: Vec<String>,
    pub list_cache: CacheHint,
    pub without_list_changes: bool,
    pub without_subscriptions: bool,
    pub middleware: Vec<Middleware>,
    /// Where the author's code runs, if not on the runtime that serves.
    pub workers: Option<Arc<Workers>>,
}

pub(crate) struct Core {
    pub settings: Settings,
    /// The name and version that go with every stateless result.
    pub short_info: Arc<str>,
    pub handle: ServerHandle,
    pub records: Arc<Records>,
    quota: Quota,
    pub lease: Lease,
    pub sealing_key: OnceCell<SealingKey>,
    pub calls_in_flight: AtomicUsize,
    pub task_quota: TaskQuota,
    /// All that a shutdown waits for. Tasks are boxed, as tokio compiles some 10 kB for each type of them.
    pub work: TaskTracker,
}

impl Core {
    pub fn new(settings: Settings, handle: ServerHandle, records: Records) -> Arc<Self> {
        let short_info =
            json!({"name": settings.info.get("name"), "version": settings.info.get("version")})
                .to_string()
                .into();
        let (sealing_key, calls_in_flight, task_quota, work) = Default::default();
        Arc::new(Self {
            settings,
            short_info,
            handle,
            records: Arc::new(records),
            quota: Quota::default(),
            lease: Lease::new(),
            sealing_key,
            calls_in_flight,
            task_quota,
            work,
        })
    }

    pub fn hub(&self) -> &Arc<Hub> {
        &self.handle.hub
    }

    pub fn limits(&self) -> &Limits {
        &self.settings.limits
    }

    /// Refuses a caller who already has `limit` of these `things` in the store.
    pub async fn make_room<T: Stored>(
        &self,
        group: &str,
        limit: usize,
        things: &str,
    ) -> Result<(), RpcError> {
        if self.quota.admits::<T>(&self.records, group, limit).await? {
            return Ok(());
        }
        Err(RpcError::busy(format_args!(
            "A caller may have at most {limit} {things} stored; some must expire first"
        )))
    }

    /// Delivers an event here and, unless that settles it, in the other processes.
    pub async fn publish(&self, event: Event) -> Result<(), StoreError> {
        match (self.hub().deliver(&event), self.records.0.relay()) {
            (false, Some(relay)) => relay.publish(serde_json::to_string(&event)?).await,
            _ => Ok(()),
        }
    }

    /// Publishes an event about a connection. One that is not stored concerns no other process.
    pub async fn publish_for(
        &self,
        connection: &Connection,
        event: Event,
    ) -> Result<(), StoreError> {
        if connection.is_stored {
            return self.publish(event).await;
        }
        self.hub().deliver(&event);
        Ok(())
    }

    /// For [`eager::start`](crate::eager::start): spawns work that a shutdown waits for from now on.
    pub fn resumer(&self) -> impl FnOnce(BoxFuture<'static, ()>) + use<> {
        let (token, runtime) = (self.work.token(), tokio::runtime::Handle::current());
        move |work| _ = token.task_tracker().spawn_on(work, &runtime)
    }

    /// Runs clean-up that a shutdown waits for. A value dropped after its runtime has nothing to run on.
    pub fn spawn_from_drop(&self, work: impl Future<Output = ()> + Send + 'static) {
        let (Ok(runtime), mut work) = (tokio::runtime::Handle::try_current(), work.boxed()) else {
            return;
        };
        // With the store in memory it finishes here, and wakes no other thread.
        if self.records.0.relay().is_some() || (&mut work).now_or_never().is_none() {
            self.work.spawn_on(work, &runtime);
        }
    }

    /// Stops taking requests, and waits for those in flight until the deadline.
    pub async fn finish(&self) {
        self.handle.shut_down();
        self.work.close();
        if tokio::time::timeout(self.limits().shutdown, self.work.wait())
            .await
            .is_err()
        {
            crate::log::error(&"some calls were still running at the shutdown deadline");
        }
        if self.lease.is_taken() {
            self.lease.release(&self.records).await;
        }
    }
}
