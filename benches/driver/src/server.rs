//! A server's process.

use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::net::TcpStream;
use tokio::process::{Child, Command};

use crate::link::Link;
use crate::usage::{self, Usage};

#[derive(Clone, Default)]
pub struct Program {
    pub path: PathBuf,
    pub arguments: Vec<String>,
    pub environment: Vec<(&'static str, String)>,
    pub token: Option<String>,
}

impl Program {
    pub fn new(path: PathBuf) -> Self {
        Self {
            path,
            ..Self::default()
        }
    }

    /// An rmcp server on each of tokio's two runtimes.
    pub fn on_both_runtimes(path: PathBuf) -> Vec<Self> {
        let arguments = vec!["--current-thread".to_owned()];
        vec![
            Self::new(path.clone()),
            Self {
                arguments,
                ..Self::new(path)
            },
        ]
    }
}

/// Ends when it is dropped.
pub struct Server {
    child: Child,
    address: Option<SocketAddr>,
    token: Option<String>,
    is_handshake: bool,
}

impl Server {
    pub fn start(program: &Program, is_http: bool, is_handshake: bool) -> Result<Self> {
        let mut command = Command::new(&program.path);
        command
            .args(&program.arguments)
            .envs(program.environment.clone());
        let address = is_http
            .then(|| TcpListener::bind("127.0.0.1:0")?.local_addr())
            .transpose()?;
        if let Some(address) = address {
            // It would announce its address on each of hundreds of starts.
            command
                .arg("--http")
                .arg(address.to_string())
                .stderr(Stdio::null());
        }
        let child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;
        Ok(Self {
            child,
            address,
            token: program.token.clone(),
            is_handshake,
        })
    }

    /// An introduced connection. On stdio there is only one.
    pub async fn connect(&mut self) -> Result<Link> {
        let mut link = match self.address {
            None => {
                let (input, output) = self
                    .child
                    .stdout
                    .take()
                    .zip(self.child.stdin.take())
                    .context("stdio is taken")?;
                Link::new(input, output, None, self.is_handshake)
            }
            Some(address) => {
                let (input, output) = self.dial(address).await?.into_split();
                let mut headers = format!(
                    "host: {address}\r\ncontent-type: application/json\r\naccept: application/json, text/event-stream\r\n"
                );
                headers.extend(
                    self.token
                        .iter()
                        .map(|token| format!("authorization: Bearer {token}\r\n")),
                );
                Link::new(input, output, Some(headers), self.is_handshake)
            }
        };
        link.introduce().await?;
        Ok(link)
    }

    async fn dial(&mut self, address: SocketAddr) -> Result<TcpStream> {
        loop {
            tokio::time::sleep(Duration::from_millis(1)).await;
            ensure!(
                self.child.try_wait()?.is_none(),
                "the server exited; run it with `--http {address}` to see why"
            );
            if let Ok(stream) = TcpStream::connect(address).await {
                stream.set_nodelay(true)?;
                return Ok(stream);
            }
        }
    }

    pub fn is_http(&self) -> bool {
        self.address.is_some()
    }

    pub fn usage(&self) -> Result<Usage> {
        usage::so_far(self.child.id().context("the server has exited")?)
    }

    /// Waits for its end, so that it takes nothing from the next measurement.
    pub async fn stop(mut self) -> Result<()> {
        Ok(self.child.kill().await?)
    }
}
