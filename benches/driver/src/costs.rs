//! What a server costs apart from its calls: building it, its size, and starting it.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::report::{Table, median};
use crate::server::{Program, Server};
use crate::{Options, crates, usage, workloads};

const SIZES: [usize; 2] = [3, 200];
const EDITED_TOOLS: usize = 100;
/// Starting takes milliseconds, so it is sampled more often than the rest.
const STARTS_A_ROUND: usize = 40;
const SETTLING: Duration = Duration::from_millis(2);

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
        }
        columns.push(rows);
    }
    if options.selects("start") {
        for tools in SIZES {
            for (column, rows) in columns.iter_mut().zip(starts(tools, options).await?) {
                column.extend(rows);
            }
        }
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
    for round in 1..=options.rounds() {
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

/// Each server's rows. They alternate, and rmcp gets the better of its runtimes for each figure.
async fn starts(tools: usize, options: &Options) -> Result<[Rows; 3]> {
    const FIGURES: [(&str, &str); 3] = [
        ("First reply", "ms"),
        ("Memory at start", "MB"),
        ("First `search` result", "ms"),
    ];
    let contenders = crates::contenders(tools, options)?;
    let mut samples = contenders
        .each_ref()
        .map(|programs| vec![Vec::new(); programs.len()]);
    for _ in 0..options.rounds() * STARTS_A_ROUND {
        for (program, samples) in contenders
            .iter()
            .flatten()
            .zip(samples.iter_mut().flatten())
        {
            samples.push(start(program).await?);
        }
    }
    Ok(samples.map(|programs| {
        let row = |(figure, (name, unit))| {
            let medians = programs
                .iter()
                .map(|samples: &Vec<[f64; 3]>| median(samples.iter().map(|sample| sample[figure])));
            Some((
                format!("{name}, {tools} tools, {unit}"),
                medians.reduce(f64::min)?,
            ))
        };
        FIGURES.into_iter().enumerate().filter_map(row).collect()
    }))
}

/// The first call is timed too, so that work put off until then still shows.
async fn start(program: &Program) -> Result<[f64; 3]> {
    let (work, start) = (workloads::search(), Instant::now());
    let mut server = Server::start(program, false, false)?;
    let mut link = server.connect().await?;
    let first_reply = start.elapsed();
    // A server may go on starting after it has replied.
    tokio::time::sleep(SETTLING).await;
    let memory = server.usage()?.peak_megabytes;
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
