//! Mounts a stateful server in an axum application that shares its state.
//! Run it with an address, or with none for 127.0.0.1:8080.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use axum::Router;
use axum::extract::State;
use axum::routing::get;
use mcpwright::ServerHandle;
use mcpwright::prelude::*;

struct Tally {
    count: AtomicU64,
    server: ServerHandle,
}

#[mcp_server]
impl Tally {
    /// Adds to the tally, and returns the new total.
    #[mcp_tool]
    async fn add(&self, #[schema(minimum = 1, maximum = 100)] amount: u64) -> u64 {
        let total = self.count.fetch_add(amount, Ordering::Relaxed) + amount;
        self.server.resource_updated("tally://total");
        total
    }

    /// The total so far.
    #[mcp_resource(uri = "tally://total")]
    async fn total(&self) -> String {
        self.count.load(Ordering::Relaxed).to_string()
    }
}

async fn home_page(State(tally): State<Arc<Tally>>) -> String {
    format!("The tally is {}.", tally.total().await)
}

#[tokio::main]
async fn main() -> Result<(), mcpwright::Error> {
    let server = Server::new("tally", "1.0.0");
    let tally = Arc::new(Tally {
        count: AtomicU64::new(0),
        server: server.handle(),
    });
    let mcp = server.with(tally.clone()).into_service().await?;
    let app = Router::new()
        .route("/", get(home_page))
        .route_service("/mcp", mcp.clone())
        .with_state(tally);

    let address = std::env::args()
        .nth(1)
        .unwrap_or_else(|| "127.0.0.1:8080".to_owned());
    let listener = tokio::net::TcpListener::bind(address).await?;
    eprintln!("listening on http://{}/mcp", listener.local_addr()?);
    let stopped = async move {
        if tokio::signal::ctrl_c().await.is_ok() {
            mcp.shut_down().await;
        }
    };
    Ok(axum::serve(listener, app)
        .with_graceful_shutdown(stopped)
        .await?)
}
