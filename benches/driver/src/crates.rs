//! Builds the servers, and writes the ones with many tools.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::Options;
use crate::server::Program;

/// The servers that have `add`, `ingest` and `search`.
pub const SERVERS: [&str; 3] = ["annotated", "generated", "peer"];

pub fn benches() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

pub fn target() -> PathBuf {
    benches().join("target")
}

/// One package at a time, so that cargo does not give it the features of another.
pub fn cargo_build(package: &Path, target: &Path, is_release: bool) -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo
        .current_dir(package)
        .args(["build", "--target-dir"])
        .arg(target);
    cargo.args(is_release.then_some("--release"));
    cargo
}

/// Runs a build, and gives the path of its program.
pub fn program_of(mut cargo: Command) -> Result<PathBuf> {
    let output = cargo
        .arg("--message-format=json-render-diagnostics")
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "{cargo:?} failed");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let programs = messages
        .flatten()
        .filter_map(|message| Some(message["executable"].as_str()?.into()));
    programs.last().context("the package has no program")
}

pub fn build(package: impl AsRef<Path>, options: &Options) -> Result<PathBuf> {
    program_of(cargo_build(
        &benches().join(package),
        &target(),
        !options.debug,
    ))
}

/// Each server's programs: none if it is left out, and for rmcp one for each runtime.
pub fn contenders(tools: usize, options: &Options) -> Result<[Vec<Program>; 3]> {
    let mut contenders: [Vec<_>; 3] = Default::default();
    for (name, programs) in SERVERS
        .into_iter()
        .zip(&mut contenders)
        .filter(|(name, _)| options.has_server(name))
    {
        let path = build(with_tools(name, tools)?, options)?;
        if name == "peer" {
            *programs = Program::on_both_runtimes(path);
            continue;
        }
        let served: Value =
            serde_json::from_slice(&Command::new(&path).arg("--contract").output()?.stdout)?;
        ensure!(
            served["tools"] == contract(tools)?["tools"],
            "{name} does not serve servers/generated/contract.json"
        );
        programs.push(Program::new(path));
    }
    Ok(contenders)
}

/// Writes a copy of a server with this many tools, as deep as the original so that its paths hold.
pub fn with_tools(server: &str, tools: usize) -> Result<PathBuf> {
    let (original, name) = (
        benches().join("servers").join(server),
        format!("{server}-{tools}"),
    );
    let read = |file| fs::read_to_string(original.join(file));
    let manifest =
        read("Cargo.toml")?.replacen(&format!("\"{server}\""), &format!("\"{name}\""), 1);
    let copy = target().join(name);
    write(
        &copy.join("Cargo.toml"),
        &(manifest + "\n[workspace]\n\n[profile.dev]\ndebug = false\n"),
    )?;
    fs::copy(benches().join("Cargo.lock"), copy.join("Cargo.lock"))?;
    write(
        &copy.join("src/main.rs"),
        &repeat_marked(&read("src/main.rs")?, tools),
    )?;
    if let Ok(script) = read("build.rs") {
        write(&copy.join("build.rs"), &script)?;
        write(
            &copy.join("contract.json"),
            &format!("{:#}", contract(tools)?),
        )?;
    }
    Ok(copy)
}

/// What makes each copy of `search` and its types distinct. The first keeps its name.
fn suffixes(tools: usize) -> impl Iterator<Item = String> {
    std::iter::once(String::new()).chain((3..tools).map(|number| number.to_string()))
}

fn repeat_marked(source: &str, tools: usize) -> String {
    let mut sections = source.split("// repeat");
    let mut repeated = sections.next().unwrap_or_default().to_owned();
    for (marked, rest) in sections.filter_map(|section| section.split_once("// end")) {
        for suffix in suffixes(tools) {
            repeated += &marked
                .replace("search", &format!("search{suffix}"))
                .replace("Search", &format!("Search{suffix}"));
        }
        repeated += rest;
    }
    repeated
}

/// The generated server's contract, with this many tools.
pub fn contract(tools: usize) -> Result<Value> {
    let mut contract: Value = serde_json::from_slice(&fs::read(
        benches().join("servers/generated/contract.json"),
    )?)?;
    let list = contract["tools"]
        .as_array_mut()
        .context("the contract has no tools")?;
    let search = list.pop().context("the contract has no tools")?;
    for suffix in suffixes(tools) {
        let mut copy = search.clone();
        copy["name"] = format!("search{suffix}").into();
        list.push(copy);
    }
    Ok(contract)
}

/// Leaves a file alone if it is the same, so that cargo does not build it again.
pub fn write(path: &Path, content: &str) -> Result<()> {
    if !fs::read_to_string(path).is_ok_and(|present| present == content) {
        fs::create_dir_all(path.parent().context("a file needs a folder")?)?;
        fs::write(path, content)?;
    }
    Ok(())
}
