//! The commands that make servers, and those that talk to them.

mod call;
mod export;
mod generate;
mod new;
mod prompt;
mod read;

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

fn mcpwright(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mcpwright"));
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

fn run(command: &mut Command, stdin: &str) -> Run {
    let mut child = command.spawn().unwrap();
    // A command that reads nothing may have ended already.
    let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

fn test_server() -> PathBuf {
    let path = Path::new(env!("CARGO_BIN_EXE_mcpwright"))
        .with_file_name("examples/test_server")
        .with_extension(std::env::consts::EXE_EXTENSION);
    assert!(
        path.exists(),
        "run `cargo build -p mcpwright-cli --examples` first"
    );
    path
}

/// The test server on a free loopback port.
struct HttpServer {
    process: Child,
    url: String,
}

impl HttpServer {
    fn start() -> Self {
        let mut process = Command::new(test_server())
            .args(["--http", "127.0.0.1:0"])
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let said = BufReader::new(process.stderr.as_mut().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Self {
            url: said
                .split(' ')
                .find(|word| word.starts_with("http://"))
                .unwrap()
                .to_owned(),
            process,
        }
    }

    /// The arguments that name the test server, for each transport in each era.
    fn every_target(&self) -> Vec<Vec<String>> {
        let stdio = test_server().display().to_string();
        let targets = [
            vec!["--", &stdio],
            vec!["--handshake", "--", &stdio],
            vec![&self.url],
            vec!["--handshake", &self.url],
        ];
        targets
            .map(|target| target.into_iter().map(str::to_owned).collect())
            .into()
    }
}

impl Drop for HttpServer {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}
