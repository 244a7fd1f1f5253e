//! What a server costs apart from its calls: building it, its size, and starting it.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::report::{Table, median};
use crate::server::{Program, Server};
use crate::{Options, crates, usage, workloads};

const SIZES: [usize; 2] = [3, 200];
const EDITED_TOOLS: usize = 100;
/// Starting takes milliseconds, so it is sampled more often than the rest.
const STARTS_A_ROUND: usize = 10;

type Rows = Vec<(String, f64)>;

pub async fn run(options: &Options) -> Result<()> {
    let mut columns = Vec::new();
    for server in crates::SERVERS {
        let mut rows = Rows::new();
        if options.has_server(server) {
            if options.selects("build") {
                rows.extend(clean_builds(server, options)?);
            }
            if options.selects("edit") {
                rows.extend(edits(server, options)?);
            }
            if options.selects("start") {
                rows.extend(starts(server, options).await?);
            }
        }
        columns.push(rows);
    }
    let mut table = Table::new(
        "With stdio and HTTP built in; less is better.",
        &["Cost", "Annotated", "Generated", "rmcp"],
    );
    let longest = columns.iter().max_by_key(|rows| rows.len());
    for (index, (name, _)) in longest.into_iter().flatten().enumerate() {
        table.row(
            name,
            columns
                .iter()
                .map(|rows| rows.get(index).map_or(f64::NAN, |row| row.1)),
        );
    }
    table.save("costs")
}

fn quiet_build(package: &Path, target: &Path, is_release: bool) -> Command {
    let mut cargo = crates::cargo_build(package, target, is_release);
    cargo.arg("--quiet").env("RUSTC_WRAPPER", "");
    cargo
}

/// Builds the dependencies once, into an empty folder, and adds each size of the crate to that.
fn clean_builds(server: &str, options: &Options) -> Result<Rows> {
    let target = tempfile::tempdir_in(crates::target())?;
    let build = |package: &Path| {
        let mut cargo = quiet_build(package, target.path(), !options.debug);
        cargo.env("CARGO_PROFILE_RELEASE_STRIP", "symbols");
        cargo
    };
    let empty = crates::with_tools(server, 0)?;
    crates::write(&empty.join("src/main.rs"), "fn main() {}")?;
    let dependencies = usage::run(&mut build(&empty))?.1.cpu;
    let mut rows = Rows::new();
    for tools in SIZES {
        let package = crates::with_tools(server, tools)?;
        let cpu = dependencies + usage::run(&mut build(&package))?.1.cpu;
        let bytes = fs::metadata(crates::program_of(build(&package))?)?.len();
        rows.push((
            format!("Clean release build, {tools} tools, CPU s"),
            cpu.as_secs_f64(),
        ));
        rows.push((
            format!("Stripped binary, {tools} tools, MB"),
            bytes as f64 / 1e6,
        ));
    }
    Ok(rows)
}

/// The debug build that follows a change to one handler's body.
fn edits(server: &str, options: &Options) -> Result<Rows> {
    const BODY: &str = "wrapping_add(b)";
    let package = crates::with_tools(server, EDITED_TOOLS)?;
    let (path, mut build) = (
        package.join("src/main.rs"),
        quiet_build(&package, &crates::target(), false),
    );
    let source = fs::read_to_string(&path)?;
    ensure!(source.contains(BODY), "{server} has no `{BODY}` to edit");
    usage::run(&mut build)?;
    let mut seconds = Vec::new();
    for round in 1..=options.rounds(5) {
        crates::write(
            &path,
            &source.replace(BODY, &format!("wrapping_add(b + {round})")),
        )?;
        seconds.push(usage::run(&mut build)?.1.cpu.as_secs_f64());
    }
    Ok(vec![(
        format!("Debug build after an edit, {EDITED_TOOLS} tools, CPU s"),
        median(seconds),
    )])
}

async fn starts(server: &str, options: &Options) -> Result<Rows> {
    let mut rows = Rows::new();
    for tools in SIZES {
        let path = crates::build(crates::with_tools(server, tools)?, options)?;
        let programs = if server == "peer" {
            Program::on_both_runtimes(path)
        } else {
            vec![Program::new(path)]
        };
        let mut best = [f64::INFINITY; 3];
        for program in &programs {
            let mut samples = Vec::new();
            for _ in 0..options.rounds(5) * STARTS_A_ROUND {
                samples.push(start(program).await?);
            }
            for (figure, best) in best.iter_mut().enumerate() {
                *best = best.min(median(samples.iter().map(|sample| sample[figure])));
            }
        }
        let names = [
            ("First reply", "ms"),
            ("Memory at start", "MB"),
            ("First `search` result", "ms"),
        ];
        rows.extend(
            names
                .map(|(name, unit)| format!("{name}, {tools} tools, {unit}"))
                .into_iter()
                .zip(best),
        );
    }
    Ok(rows)
}

/// The first call is timed too, so that work put off until then still shows.
async fn start(program: &Program) -> Result<[f64; 3]> {
    let (work, start) = (workloads::search(), Instant::now());
    let mut server = Server::start(program, false, false)?;
    let mut link = server.connect().await?;
    let (first_reply, memory) = (start.elapsed(), server.usage()?.peak_megabytes);
    let asked = Instant::now();
    let reply = link.exchange(&work.request).await?;
    let first_result = first_reply + asked.elapsed();
    work.expected.check(&reply)?;
    server.stop().await?;
    Ok([
        first_reply.as_secs_f64() * 1e3,
        memory,
        first_result.as_secs_f64() * 1e3,
    ])
}
