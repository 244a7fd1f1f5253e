//! A server as a child process.

use std::process::{ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use mcpwright::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use crate::{Http, Transcript, eventually};

/// A running server. It is killed when this is dropped.
pub struct Process {
    child: Child,
    /// Take it to write from another task, or to end the input.
    pub input: Option<ChildStdin>,
    output: Lines<BufReader<ChildStdout>>,
    log: Arc<Mutex<String>>,
    transcript: Transcript,
}

impl Process {
    /// Starts it, with its three streams piped.
    pub fn start(command: &mut Command) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        let (log, mut errors) = (
            Arc::new(Mutex::new(String::new())),
            BufReader::new(child.stderr.take().unwrap()).lines(),
        );
        let sink = log.clone();
        tokio::spawn(async move {
            while let Ok(Some(line)) = errors.next_line().await {
                *sink.lock().unwrap() += &format!("{line}\n");
            }
        });
        let output = BufReader::new(child.stdout.take().unwrap()).lines();
        Self {
            input: child.stdin.take(),
            child,
            output,
            log,
            transcript: Transcript::default(),
        }
    }

    /// A client for the address that it says it listens on.
    pub async fn http(&self) -> Http {
        let log = self.logged("/mcp").await;
        Http::new(
            log.split_whitespace()
                .find(|word| word.starts_with("http://"))
                .unwrap(),
        )
    }

    /// Its standard error, once that holds `text`.
    pub async fn logged(&self, text: &str) -> String {
        for _ in 0..6000 {
            if self.log().contains(text) {
                break;
            }
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        let log = self.log();
        assert!(log.contains(text), "no {text:?} in: {log}");
        log
    }

    /// Its standard error so far.
    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    /// Writes bytes as they are.
    pub async fn write(&mut self, bytes: &[u8]) {
        eventually(self.input.as_mut().unwrap().write_all(bytes))
            .await
            .unwrap();
    }

    /// Writes a message.
    pub async fn send(&mut self, message: &Value) {
        self.transcript.add(message);
        self.write(format!("{message}\n").as_bytes()).await;
    }

    /// The next message, or `None` at the end of its output.
    pub async fn next(&mut self) -> Option<Value> {
        let message = serde_json::from_str(&self.next_line().await?).expect("every line is JSON");
        self.transcript.add(&message);
        Some(message)
    }

    /// The next line, unparsed.
    pub async fn next_line(&mut self) -> Option<String> {
        eventually(self.output.next_line()).await.unwrap()
    }

    /// Writes a message and reads one.
    pub async fn exchange(&mut self, message: &Value) -> Value {
        self.send(message).await;
        self.next().await.expect("it responds")
    }

    /// Sends it SIGTERM.
    pub async fn terminate(&self) {
        assert!(
            Command::new("sh")
                .args(["-c", "kill -TERM $0", &self.child.id().unwrap().to_string()])
                .status()
                .await
                .unwrap()
                .success()
        );
    }

    /// Sends it SIGKILL, and waits.
    pub async fn kill(&mut self) {
        self.child.kill().await.unwrap();
    }

    /// Waits for it to end.
    pub async fn exit(&mut self) -> ExitStatus {
        eventually(self.child.wait()).await.unwrap()
    }

    /// The names of its threads, on Linux.
    pub fn threads(&self) -> Vec<String> {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.child.id().unwrap()));
        let name = |thread: std::fs::DirEntry| std::fs::read_to_string(thread.path().join("comm"));
        threads.unwrap().flatten().flat_map(name).collect()
    }

    /// A figure from its Linux status, such as `VmRSS`, in MiB.
    pub fn memory(&self, figure: &str) -> f64 {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.child.id().unwrap())).unwrap();
        let line = status
            .lines()
            .find(|line| line.starts_with(figure))
            .unwrap();
        line.split_whitespace()
            .nth(1)
            .unwrap()
            .parse::<f64>()
            .unwrap()
            / 1024.0
    }
}
