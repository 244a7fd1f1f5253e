//! Each command of the CLI, on a contract of 100 tools and of 1,000.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Result;

use crate::report::{Table, median};
use crate::{Options, crates, usage, workloads};

/// `SERVER` stands for a server with that many resource templates.
const COMMANDS: [&[&str]; 10] = [
    &["new", "crate", "--from", "contract.json"],
    &["generate", "contract.json", "-o", "contract.rs"],
    &[
        "validate",
        "contract.json",
        "--tool",
        "search",
        "instance.json",
    ],
    &["export", "--", "SERVER", "--store", "memory"],
    &[
        "call",
        "echo",
        "--args",
        r#"{"text": "a"}"#,
        "--",
        "SERVER",
        "--store",
        "memory",
    ],
    &["read", "blob://1000", "--", "SERVER", "--store", "memory"],
    &[
        "prompt",
        "quote",
        "--args",
        r#"{"text": "a"}"#,
        "--",
        "SERVER",
        "--store",
        "memory",
    ],
    &["lint", "contract.json"],
    &["diff", "contract.json", "changed.json"],
    &["docs", "contract.json"],
];

pub fn run(options: &Options) -> Result<()> {
    let (cli, server) = (
        crates::build("../cli", options)?,
        crates::build("servers/features", options)?,
    );
    let mut table = Table::new(
        "The CLI on a contract of 100 tools and of 1,000; `export`, `call`, `read` and `prompt` on a server of as many templates, which they start.",
        &["Command", "ms", "ms at 10", "Growth", "MB", "MB at 10"],
    );
    for arguments in COMMANDS
        .into_iter()
        .filter(|arguments| options.selects(arguments[0]))
    {
        let measure = |size| -> Result<[f64; 2]> {
            let rounds = (0..options.rounds()).map(|_| time(&cli, &server, arguments, size));
            let rounds = rounds.collect::<Result<Vec<_>>>()?;
            Ok([0, 1].map(|figure| median(rounds.iter().map(|round| round[figure]))))
        };
        let ([small, small_memory], [large, large_memory]) = (measure(100)?, measure(1000)?);
        table.row(
            &format!("`{}`", arguments[0]),
            [small, large, large / small, small_memory, large_memory],
        );
    }
    table.save("commands")
}

/// Wall milliseconds and peak megabytes, in a fresh folder.
fn time(cli: &Path, server: &Path, arguments: &[&str], size: usize) -> Result<[f64; 2]> {
    let folder = tempfile::tempdir()?;
    let contract = format!("{:#}", crates::contract(size)?);
    let widened = contract.replace(r#""maxLength": 200"#, r#""maxLength": 300"#);
    for (file, content) in [
        ("contract.json", contract),
        ("changed.json", widened),
        ("instance.json", workloads::search_arguments().to_string()),
    ] {
        crates::write(&folder.path().join(file), &content)?;
    }
    let mut command = Command::new(cli);
    command.args(arguments.iter().map(|&argument| {
        if argument == "SERVER" {
            server
        } else {
            Path::new(argument)
        }
    }));
    command
        .current_dir(&folder)
        .env("TEMPLATES", size.to_string())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let (wall, used) = usage::run(&mut command)?;
    Ok([wall.as_secs_f64() * 1e3, used.peak_megabytes])
}
