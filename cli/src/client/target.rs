//! Which server to talk to, and the life of one connection to it.

use std::ffi::OsString;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use reqwest::Url;
use rmcp::model::ProtocolVersion;
use rmcp::service::{ClientInitializeError, ClientLifecycleMode, serve_client_with_lifecycle};

use super::child::Child;
use super::handler::Handler;
use super::http::{self, Header};
use super::session::Session;
use super::watch::Watch;
use crate::outcome::Failure;

#[derive(clap::Args)]
pub struct Target {
    /// The server's Streamable HTTP endpoint
    #[arg(conflicts_with = "command", value_parser = http::parse_url)]
    url: Option<Url>,

    /// A header for every HTTP request; may be repeated
    #[arg(short = 'H', long = "header", value_name = "NAME: VALUE", requires = "url", value_parser = http::parse_header)]
    headers: Vec<Header>,

    /// How long the server may stay silent
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,

    /// Use the handshake of 2025-11-25 and earlier, even if the server is also stateless
    #[arg(long)]
    handshake: bool,

    /// The command that starts a stdio server. With no URL either, the crate here is built and run
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl Target {
    /// Connects, does the work, and leaves nothing running. `answers_forms` offers elicitation.
    pub fn run<T>(
        mut self,
        answers_forms: bool,
        work: impl AsyncFnOnce(&Session) -> Result<T, String>,
    ) -> Result<T, Failure> {
        if self.url.is_none() && self.command.is_empty() {
            self.command = build_this_crate()?;
        }
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build();
        let runtime =
            runtime.map_err(|error| Failure::new(format!("cannot start tokio: {error}")))?;
        let outcome = runtime.block_on(async {
            let watch = Arc::new(Watch::new(Duration::from_secs(self.timeout.into())));
            let (mut child, mut session) = (None, None);
            let talk = async {
                let handler = Handler {
                    watch: Arc::clone(&watch),
                    answers_forms,
                };
                work(session.insert(self.connect(handler, &mut child).await?)).await
            };
            let mut outcome = tokio::select! {
                biased;
                reason = watch.alarm() => Err(reason),
                outcome = talk => outcome,
            };
            if let Err(reason) = &mut outcome
                && session.is_none()
                && !self.handshake
                && watch.is_overdue()
            {
                reason.push_str(
                    "\nan older server may ignore the stateless probe; `--handshake` skips it",
                );
            }
            if let Some(session) = session {
                session.close().await;
            }
            let last_words = match child {
                Some(mut child) => child.stop(outcome.is_ok()).await,
                None => String::new(),
            };
            outcome.map_err(|reason| Failure::new(reason + &last_words))
        });
        // A thread may still be waiting for a line of a form.
        runtime.shutdown_background();
        outcome
    }

    async fn connect(
        &self,
        handler: Handler,
        child: &mut Option<Child>,
    ) -> Result<Session, String> {
        if !self.handshake {
            let either_era = ClientLifecycleMode::Auto {
                preferred_versions: vec![ProtocolVersion::V_2026_07_28],
                legacy_version: Some(ProtocolVersion::V_2025_11_25),
            };
            // Some older servers exit, or answer 400, when the first message is not `initialize`.
            if let Ok(session) = self.start(handler.clone(), either_era, child).await {
                return Ok(session);
            }
            if let Some(reason) = handler.watch.failure() {
                return Err(reason);
            }
            // It stays in its slot until it has stopped, as the alarm may cut this short.
            if let Some(running) = child {
                running.stop(false).await;
            }
            *child = None;
        }
        self.start(handler, ClientLifecycleMode::Initialize, child)
            .await
    }

    async fn start(
        &self,
        handler: Handler,
        mode: ClientLifecycleMode,
        child: &mut Option<Child>,
    ) -> Result<Session, String> {
        let watch = Arc::clone(&handler.watch);
        let started = match &self.url {
            Some(url) => {
                serve_client_with_lifecycle(
                    handler,
                    http::transport(url, &self.headers, &watch)?,
                    mode,
                )
                .await
            }
            None => {
                let (process, pipes) = Child::spawn(&self.command, &watch)?;
                *child = Some(process);
                serve_client_with_lifecycle(handler, pipes, mode).await
            }
        };
        started.map(Session::new).map_err(|error| match error {
            ClientInitializeError::TransportError { error, .. } if self.url.is_some() => {
                http::describe(&*error.error)
            }
            ClientInitializeError::TransportError { .. }
            | ClientInitializeError::ConnectionClosed(_) => {
                "the server closed the connection before it answered".to_owned()
            }
            error => format!("the server did not start a session: {error}"),
        })
    }
}

/// Building comes first and alone, so that its time does not count against the server's.
fn build_this_crate() -> Result<Vec<OsString>, Failure> {
    let cargo = std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
    match Command::new(&cargo)
        .arg("build")
        .stdin(Stdio::null())
        .stdout(std::io::stderr())
        .status()
    {
        Ok(status) if status.success() => Ok(vec![cargo, "run".into(), "--quiet".into()]),
        Ok(_) => Err(Failure::new(
            "no server was named, and `cargo build` failed here; give a URL, or `-- COMMAND`",
        )),
        Err(error) => Err(Failure::new(format!(
            "no server was named, and cargo cannot be run: {error}"
        ))),
    }
}
