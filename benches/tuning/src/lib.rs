//! Serves an rmcp handler in the fastest way known: pipes for stdio, JSON replies in place of SSE,
//! `TCP_NODELAY`, and hyper with no router in front.

use std::error::Error;
use std::sync::Arc;

use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ServerHandler, ServiceExt};
use tokio::net::TcpListener;
use tokio::runtime::Builder;

pub type Outcome = Result<(), Box<dyn Error>>;

/// Takes `--http ADDR`, and `--current-thread` for tokio's other runtime.
pub fn run(handler: impl ServerHandler) -> Outcome {
    // As mcpwright does: glibc then keeps freed pages, and a large message needs no fresh ones.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
    let mut runtime = match std::env::args().any(|flag| flag == "--current-thread") {
        true => Builder::new_current_thread(),
        false => Builder::new_multi_thread(),
    };
    let address = std::env::args().skip_while(|flag| flag != "--http").nth(1);
    runtime.enable_all().build()?.block_on(async {
        match address {
            Some(address) => serve_http(Arc::new(handler), &address).await,
            None => {
                let service = handler.serve(rmcp::transport::io::stdio_pipes()).await?;
                Ok(service.waiting().await.map(drop)?)
            }
        }
    })
}

/// rmcp asks for a handler on each request. They share one, so that its router is built once.
async fn serve_http(handler: Arc<impl ServerHandler>, address: &str) -> Outcome {
    let config = StreamableHttpServerConfig::default()
        .with_json_response(true)
        .with_sse_retry(None);
    let sessions = Arc::new(LocalSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(handler.clone()), sessions, config);
    let listener = TcpListener::bind(address).await?;
    loop {
        let (stream, _) = listener.accept().await?;
        stream.set_nodelay(true)?;
        let service = TowerToHyperService::new(service.clone());
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
    }
}
