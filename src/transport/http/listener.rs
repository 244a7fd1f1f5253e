//! Serves the endpoint on a socket of its own, with a health check and limits on connections.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use http::{Method, Request, StatusCode};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;

use super::service::Endpoint;
use super::{HttpResponse, body, cors};
use crate::{Error, Server, log};

const TOO_MANY_CONNECTIONS: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nretry-after: 1\r\nconnection: close\r\ncontent-length: 0\r\n\r\n";

impl Server {
    /// Serves `/mcp` and `/health` on `address`, such as `127.0.0.1:8080`, until the server is
    /// [shut down](crate::ServerHandle::shut_down). It says on standard error where it listens.
    ///
    /// An address beyond loopback needs authorization, or [`Server::no_auth`].
    pub async fn serve_http(self, address: &str) -> Result<(), Error> {
        let cannot_listen = |error: io::Error| {
            io::Error::new(error.kind(), format!("cannot listen on {address}: {error}"))
        };
        let resolved = tokio::net::lookup_host(address)
            .await
            .map_err(cannot_listen)?
            .min_by_key(SocketAddr::is_ipv6);
        let resolved =
            resolved.ok_or_else(|| cannot_listen(io::ErrorKind::AddrNotAvailable.into()))?;
        self.check_exposure(resolved)?;
        self.serve_listener(bind(resolved).map_err(cannot_listen)?)
            .await
    }

    /// As [`Server::serve_http`], on a socket that is already bound.
    pub async fn serve_listener(mut self, listener: TcpListener) -> Result<(), Error> {
        let address = listener.local_addr()?;
        self.check_exposure(address)?;
        // A page cannot rebind an address that it names outright.
        self.http
            .hosts
            .extend((!address.ip().is_unspecified()).then(|| address.to_string()));
        let endpoint = self.into_service().await?.0;
        log::say(&format_args!("listening on http://{address}/mcp"));
        // On a worker, as a hand-off from the thread that awaits this would cost every connection a wake-up.
        let accepting = tokio_util::task::AbortOnDropHandle::new(tokio::spawn(accept(
            listener,
            endpoint.clone(),
        )));
        endpoint.core.handle.stopping().await;
        drop(accepting);
        endpoint.core.finish().await;
        Ok(())
    }

    fn check_exposure(&self, address: SocketAddr) -> Result<(), Error> {
        if address.ip().is_loopback() || self.http.may_face_the_network() {
            return Ok(());
        }
        Err(Error::Mistakes(vec![format!(
            "anyone who can reach {address} could use this server: listen on 127.0.0.1, set up `Server::auth`, or pass `--no-auth`"
        )]))
    }
}

fn bind(address: SocketAddr) -> io::Result<TcpListener> {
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
                endpoint.core.work.spawn(async move {
                    connection.await;
                    drop(place);
                });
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
    if let Some(origin) = origin {
        cors::share(&mut response, origin);
    }
    Ok(response)
}
