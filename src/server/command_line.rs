//! [`Server::run`]: the flags that every server takes.

use std::ffi::OsString;
use std::io::Write;
use std::pin::pin;
use std::process::ExitCode;
use std::sync::Arc;

use futures_util::FutureExt;
use lexopt::prelude::*;
use tokio::runtime::{Builder, Handle, RuntimeFlavor};

use super::Server;
use crate::workers::Workers;
use crate::{Error, log};

const USAGE: &str = "\
An MCP server. With no options it serves standard input and output.

Options:
      --http ADDR            Serve Streamable HTTP at /mcp on ADDR, such as 127.0.0.1:8080
      --allow-host HOST      Also accept this Host header; may be repeated
      --allow-origin ORIGIN  Also accept this Origin header; may be repeated
      --no-auth              Listen beyond loopback with no authorization
      --store URL            memory, sqlite:PATH or postgres://...
      --contract             Print the contract and exit
  -V, --version              Print the name and version and exit
  -h, --help                 Print this and exit";

enum Mode {
    Stdio,
    Http(String),
    Contract,
    Version,
    Help,
}

impl Server {
    /// Runs as the whole program: reads the command line, starts tokio, and serves until the input ends or
    /// a signal comes. Serves stdio by default; `--help` lists the rest.
    ///
    /// It may be called under `#[tokio::main]`, whose runtime goes on beside its own.
    pub fn run(self) -> ExitCode {
        self.run_with(std::env::args_os().skip(1))
    }

    /// As [`Server::run`], with only these flags, for a program that has arguments of its own.
    ///
    /// ```no_run
    /// # use mcpwright::Server;
    /// # fn main() -> std::process::ExitCode {
    /// let mut arguments = std::env::args_os().skip(1);
    /// let database = arguments.next().expect("usage: notes DATABASE [--http ADDR]");
    /// Server::new("notes", "1.0.0").run_with(arguments)
    /// # }
    /// ```
    pub fn run_with(self, flags: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        let (server, mode) = match self.read_flags(lexopt::Parser::from_args(flags)) {
            Ok(read) => read,
            Err(error) => {
                log::say(&format_args!("error: {error}\n\n{USAGE}"));
                return ExitCode::from(2);
            }
        };
        match server.run_as(mode) {
            Ok(()) => ExitCode::SUCCESS,
            Err(Error::Io(error)) if error.kind() == std::io::ErrorKind::BrokenPipe => {
                ExitCode::SUCCESS
            }
            Err(error) => {
                error
                    .to_string()
                    .lines()
                    .for_each(|line| log::say(&format_args!("error: {line}")));
                ExitCode::from(2)
            }
        }
    }

    fn read_flags(mut self, mut flags: lexopt::Parser) -> Result<(Self, Mode), lexopt::Error> {
        let mut mode = Mode::Stdio;
        while let Some(flag) = flags.next()? {
            match flag {
                Long("http") => mode = Mode::Http(flags.value()?.string()?),
                Long("allow-host") => self = self.allow_hosts([flags.value()?.string()?]),
                Long("allow-origin") => self = self.allow_origins([flags.value()?.string()?]),
                Long("no-auth") => self = self.no_auth(),
                Long("store") => self = self.store(&flags.value()?.string()?),
                Long("contract") => return Ok((self, Mode::Contract)),
                Short('V') | Long("version") => return Ok((self, Mode::Version)),
                Short('h') | Long("help") => return Ok((self, Mode::Help)),
                _ => return Err(flag.unexpected()),
            }
        }
        Ok((self, mode))
    }

    fn run_as(mut self, mode: Mode) -> Result<(), Error> {
        let address = match mode {
            Mode::Help => return Ok(writeln!(std::io::stdout(), "{USAGE}")?),
            Mode::Version => {
                let [name, version] = ["name", "version"]
                    .map(|member| self.settings.info[member].as_str().unwrap_or_default());
                return Ok(writeln!(std::io::stdout(), "{name} {version}")?);
            }
            Mode::Contract => {
                return Ok(
                    std::io::stdout().write_all(format!("{:#}\n", self.contract()?).as_bytes())?
                );
            }
            Mode::Stdio => None,
            Mode::Http(address) => {
                // The usual soft limit is 1,024, far below the limit on connections. Failing to raise it is no fault.
                let _ = rlimit::increase_nofile_limit(u64::MAX);
                Some(address)
            }
        };
        keep_freed_pages();
        // A store's connections and upkeep belong on the runtime that uses them.
        if address.is_none() && !self.has_store() {
            let handle = self.handle();
            self.settings.workers = Some(Arc::new(Workers::new(move || handle.shut_down())));
        }
        block_on(
            self.settings.workers.clone(),
            pin!(async {
                let (handle, signal) = (self.handle(), stop_signal()?);
                tokio::spawn(signal.map(move |()| handle.shut_down()).boxed());
                match address {
                    Some(address) => self.serve_http(&address).await,
                    None => self.serve_stdio().await,
                }
            }),
        )
    }
}

/// glibc keeps freed memory up to twice the largest block that it has freed, so a result and its copy lie
/// at that edge, and may get fresh pages for every call. Those cost five times the writing. No page is touched.
fn keep_freed_pages() {
    if cfg!(target_env = "gnu") {
        drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
    }
}

/// Given `workers`, this thread alone does the serving's own small jobs: signals, upkeep and the shutdown.
fn block_on(
    workers: Option<Arc<Workers>>,
    serving: impl Future<Output = Result<(), Error>>,
) -> Result<(), Error> {
    if Handle::try_current().is_ok_and(|outer| outer.runtime_flavor() != RuntimeFlavor::MultiThread)
    {
        return Err(Error::Mistakes(vec![
            "`run` would block this runtime's only thread: await `serve_stdio` or `serve_http` instead".to_owned(),
        ]));
    }
    // A runtime of our own even within another, whose end would wait for plain functions past the deadline.
    tokio::task::block_in_place(|| {
        let mut builder = match workers {
            Some(_) => Builder::new_current_thread(),
            None => Builder::new_multi_thread(),
        };
        let runtime = builder.enable_all().build()?;
        let served = runtime.block_on(serving);
        let dismissed = workers.map_or(Ok(()), |workers| workers.dismiss());
        runtime.shutdown_background();
        served.and(dismissed.map_err(Error::Io))
    })
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut terminate, mut interrupt) = (
        signal(SignalKind::terminate())?,
        signal(SignalKind::interrupt())?,
    );
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_c, ctrl_shutdown};

    let (mut shutdown, mut interrupt) = (ctrl_shutdown()?, ctrl_c()?);
    Ok(async move {
        tokio::select! {
            _ = shutdown.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(flavor = "multi_thread")]
    async fn it_serves_beside_a_runtime_that_is_already_there() {
        let server = Server::new("tests", "1.0.0");
        server.handle().shut_down();
        assert_eq!(
            server.run_with(["--http", "127.0.0.1:0"]),
            ExitCode::SUCCESS
        );
    }

    #[tokio::test]
    async fn it_refuses_to_block_a_runtime_of_one_thread() {
        let refusal = block_on(None, async { Ok(()) }).unwrap_err();
        assert!(refusal.to_string().contains("serve_stdio"));
    }
}
