//! An in-process client for testing a server, in any revision.
//!
//! ```
//! use mcpwright::testing::Client;
//! use mcpwright::{Route, Server, json};
//!
//! # tokio::runtime::Runtime::new().unwrap().block_on(async {
//! let definition = json!({"name": "greet", "inputSchema": {"type": "object"}});
//! let server = Server::new("demo", "1.0.0").with(Route::tool(definition, async |_, _| Ok("Hello")));
//!
//! let client = Client::new(server).await;
//! assert_eq!(client.call("greet", json!({})).await.unwrap().text(), "Hello");
//! # });
//! ```

mod builder;
mod client;
mod result;
mod script;
#[cfg(feature = "diff")]
mod snapshot;
mod wire;

use std::sync::Arc;

pub use builder::ClientBuilder;
pub use client::Client;
use mcpwright_contract::json::Document;
pub use result::CallResult;
pub use script::Scripted;
#[cfg(feature = "diff")]
pub use snapshot::assert_compatible;

use crate::connection::Link;
use crate::protocol::{Method, Preamble, RequestId};
use crate::state::Core;
use crate::{Caller, Context, Revision};

/// A context for calling a handler directly. It is never cancelled, and what it sends goes nowhere.
pub fn context() -> Context {
    let link = Link::local(Caller::LOCAL, 0);
    link.outbox.close();
    let core: Arc<Core> = Core::new(Default::default(), Default::default(), Default::default());
    let preamble = Preamble {
        revision: Revision::LATEST,
        capabilities: Default::default(),
        log_level: None,
    };
    let document = Document::from_value(&serde_json::json!({"method": "tools/call"}));
    Context::new(
        core,
        document,
        RequestId::Number(0),
        Method::CallTool,
        preamble,
        link,
    )
}

/// Runs an async test on a runtime of its own, for a crate that does not depend on tokio.
pub fn block_on<F: Future>(test: F) -> F::Output {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .expect("a tokio runtime starts")
        .block_on(test)
}
