//! Serves the endpoint on a socket of its own, with a health check and limits on connections.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use http::{Method, Request, StatusCode};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;
use tokio_util::task::AbortOnDropHandle;

use super::service::Endpoint;
use super::{HttpResponse, HttpService, body, cors};
use crate::log;

const TOO_MANY_CONNECTIONS: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nretry-after: 1\r\nconnection: close\r\ncontent-length: 0\r\n\r\n";

/// Serves until the server is shut down.
pub(crate) async fn serve(
    listener: TcpListener,
    HttpService(endpoint): HttpService,
    address: SocketAddr,
) {
    log::say(&format_args!("listening on http://{address}/mcp"));
    // On a worker, as a hand-off from the thread that awaits this would cost every connection a wake-up.
    let accepting =
        AbortOnDropHandle::new(tokio::spawn(accept(listener, endpoint.clone()).boxed()));
    endpoint.core.handle.stopping().await;
    drop(accepting);
    endpoint.core.finish().await;
}

pub(crate) fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() {
        TcpSocket::new_v4()?
    } else {
        TcpSocket::new_v6()?
    };
    // On Windows this would let another process take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(4096)
}

async fn accept(listener: TcpListener, endpoint: Arc<Endpoint>) {
    let places = Arc::new(Semaphore::new(
        endpoint
            .core
            .limits()
            .connections
            .min(Semaphore::MAX_PERMITS),
    ));
    loop {
        match (listener.accept().await, places.clone().try_acquire_owned()) {
            (Ok((stream, _)), Ok(place)) => {
                let connection = serve_connection(stream, endpoint.clone());
                endpoint
                    .core
                    .work
                    .spawn(connection.map(|()| drop(place)).boxed());
            }
            (Ok((stream, _)), Err(_)) => {
                _ = stream
                    .into_std()
                    .map(|mut stream| io::Write::write(&mut stream, TOO_MANY_CONNECTIONS))
            }
            (Err(error), _) => {
                // Usually the process is out of file descriptors, until a connection closes.
                log::error(&format_args!("cannot accept a connection: {error}"));
                tokio::time::sleep(Duration::from_millis(250)).await;
            }
        }
    }
}

async fn serve_connection(stream: TcpStream, endpoint: Arc<Endpoint>) {
    let patience = endpoint.core.limits().slow_client;
    // Without it only latency suffers.
    let _ = stream.set_nodelay(true);
    let mut stream = TimeoutStream::new(stream);
    stream.set_write_timeout(Some(patience));
    let service = hyper::service::service_fn(|request| route(&endpoint, request));
    let mut http = http1::Builder::new();
    let mut connection = pin!(
        http.timer(TokioTimer::new())
            .header_read_timeout(patience)
            .serve_connection(TokioIo::new(Box::pin(stream)), service)
    );
    // A connection's errors are its client's doing.
    tokio::select! {
        biased;
        _ = connection.as_mut() => return,
        () = endpoint.core.handle.stopping() => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}

async fn route(
    endpoint: &Endpoint,
    request: Request<Incoming>,
) -> Result<HttpResponse, Infallible> {
    let origin = endpoint.settings.listed_origin(request.headers()).cloned();
    let mut response = match request.uri().path() {
        _ if origin.is_some() && request.method() == Method::OPTIONS => {
            cors::preflight(request.headers())
        }
        "/mcp" | "/mcp/" => endpoint.respond(request).await,
        "/health" => body::json(StatusCode::OK, br#"{"status":"ok"}"#.to_vec()),
        #[cfg(feature = "auth")]
        path if endpoint.settings.auth.is_some()
            && path.starts_with(crate::auth::METADATA_PATH) =>
        {
            endpoint.respond(request).await
        }
        _ => body::empty(StatusCode::NOT_FOUND),
    };
    if !endpoint.settings.origins.is_empty() {
        cors::share(&mut response, origin);
    }
    Ok(response)
}
