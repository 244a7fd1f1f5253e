//! A stdio server, as a child process.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fmt::Write;
use std::io;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_util::StreamExt;
use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};
use tokio::sync::{Mutex, mpsc};
use tokio::task::JoinHandle;
use tokio::time::timeout;
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};

use super::watch::{LARGEST_MESSAGE, Watch};
use crate::terminal;

/// How long a server has to exit once its input ends.
const GRACE: Duration = Duration::from_millis(500);
const KEPT_STDERR_BYTES: usize = 4096;
/// A banner is forgiven. With more lines than this, it is no MCP server.
const MOST_JUNK_LINES: usize = 100;

pub struct Child {
    process: Box<dyn ChildWrapper>,
    stderr: JoinHandle<VecDeque<u8>>,
    junk: mpsc::UnboundedReceiver<String>,
    /// It left while its input was still open.
    left_first: Arc<AtomicBool>,
}

impl Child {
    pub fn spawn(command: &[OsString], watch: &Arc<Watch>) -> Result<(Self, Pipes), String> {
        let cannot_run = |error: &dyn std::fmt::Display| {
            format!("cannot run `{}`: {error}", command[0].display())
        };
        // Windows finds `npx.cmd` only by its whole name.
        #[cfg(windows)]
        let program = &which::which(&command[0]).map_err(|error| cannot_run(&error))?;
        #[cfg(not(windows))]
        let program = &command[0];
        let mut wrapped = CommandWrap::with_new(program, |child| {
            child
                .args(&command[1..])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
        });
        // A launcher such as npx leaves the real server as its own child.
        #[cfg(unix)]
        wrapped.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        wrapped.wrap(process_wrap::tokio::JobObject);
        let mut process = wrapped
            .wrap(KillOnDrop)
            .spawn()
            .map_err(|error| cannot_run(&error))?;
        let pipes = (
            process.stdin().take(),
            process.stdout().take(),
            process.stderr().take(),
        );
        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(cannot_run(&"it has no pipes"));
        };
        let (junk_sender, junk) = mpsc::unbounded_channel();
        let pipes = Pipes {
            stdin: Arc::new(Mutex::new(Some(stdin))),
            lines: FramedRead::new(
                stdout,
                AnyDelimiterCodec::new_with_max_length(b"\n".into(), Vec::new(), LARGEST_MESSAGE),
            ),
            watch: Arc::clone(watch),
            junk: junk_sender,
            junk_lines: 0,
            left_first: Arc::default(),
        };
        Ok((
            Self {
                process,
                stderr: tokio::spawn(tail(stderr)),
                junk,
                left_first: Arc::clone(&pipes.left_first),
            },
            pipes,
        ))
    }

    /// Ends the process and all that it started. Returns what would help to explain a failure.
    pub async fn stop(&mut self, went_well: bool) -> String {
        let mut report = String::new();
        if let Ok(Ok(status)) = timeout(GRACE, self.process.inner_mut().wait()).await
            && (!status.success() || self.left_first.load(Ordering::Relaxed))
        {
            let _ = write!(report, "\nit ended with {status}");
        }
        // This fails when nothing is left to kill.
        let _ = self.process.start_kill();
        let _ = timeout(GRACE, self.process.wait()).await;
        if let Ok(line) = self.junk.try_recv() {
            let junk = format!("its standard output has a line that is not JSON-RPC: {line}");
            if went_well {
                terminal::report(&[mcpwright_codegen::Diagnostic::warning(&junk)]);
            }
            let _ = write!(report, "\n{junk}");
        }
        if let Ok(Ok(mut stderr)) = timeout(GRACE, &mut self.stderr).await
            && !stderr.is_empty()
        {
            let _ = write!(
                report,
                "\nits standard error ends with:\n{}",
                String::from_utf8_lossy(stderr.make_contiguous())
            );
        }
        report
    }
}

async fn tail(mut stderr: ChildStderr) -> VecDeque<u8> {
    let (mut kept, mut buffer) = (VecDeque::new(), [0; KEPT_STDERR_BYTES]);
    while let Ok(count @ 1..) = stderr.read(&mut buffer).await {
        kept.extend(&buffer[..count]);
        kept.drain(..kept.len().saturating_sub(KEPT_STDERR_BYTES));
    }
    kept
}

pub struct Pipes {
    stdin: Arc<Mutex<Option<ChildStdin>>>,
    lines: FramedRead<ChildStdout, AnyDelimiterCodec>,
    watch: Arc<Watch>,
    junk: mpsc::UnboundedSender<String>,
    junk_lines: usize,
    left_first: Arc<AtomicBool>,
}

impl Pipes {
    fn read(&self, line: &str) -> Option<ServerJsonRpcMessage> {
        let message: Value = serde_json::from_str(line).ok()?;
        message.get("jsonrpc")?;
        self.watch.see(&message);
        serde_json::from_value(message).ok()
    }
}

impl Transport<RoleClient> for Pipes {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let stdin = Arc::clone(&self.stdin);
        async move {
            let line = serde_json::to_string(&message)? + "\n";
            let mut stdin = stdin.lock().await;
            let stdin = stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
            match stdin.write_all(line.as_bytes()).await {
                // The server has left. What it wrote may say why, so reading goes on to its end.
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
                written => written,
            }
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        while self.junk_lines <= MOST_JUNK_LINES {
            let Some(line) = self.lines.next().await else {
                if !self.stdin.try_lock().is_ok_and(|stdin| stdin.is_none()) {
                    self.left_first.store(true, Ordering::Relaxed);
                }
                return None;
            };
            let Ok(line) = line else {
                self.watch.fail(format!(
                    "the server sent a line of more than {} MiB",
                    LARGEST_MESSAGE >> 20
                ));
                return None;
            };
            let line = String::from_utf8_lossy(&line);
            if let Some(message) = self.read(line.trim_start_matches('\u{feff}')) {
                return Some(message);
            }
            if !line.trim().is_empty() {
                self.junk_lines += 1;
                let _ = self.junk.send(line.trim().chars().take(200).collect());
            }
        }
        self.watch.fail("the server does not speak MCP".to_owned());
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        self.stdin.lock().await.take();
        Ok(())
    }
}
