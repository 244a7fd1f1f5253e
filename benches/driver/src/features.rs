//! Each scenario at its size and ten times that, over stdio and HTTP.

use std::path::Path;

use anyhow::Result;

use crate::issuer::Issuer;
use crate::measure::{Mode, Trial};
use crate::report::Table;
use crate::scenarios::{self, Scenario, Setting};
use crate::server::Program;
use crate::{Options, crates};

pub async fn run(options: &Options) -> Result<()> {
    let ours = Program::new(crates::build("servers/features", options)?);
    let peer = options
        .has_server("peer")
        .then(|| crates::build("servers/peer-features", options));
    let peer = peer
        .transpose()?
        .map(Program::on_both_runtimes)
        .unwrap_or_default();
    let (issuer, folder) = (
        Issuer::start().await?,
        tempfile::tempdir_in(crates::target())?,
    );
    let mut table = Table::new(
        "Server CPU for a call, in µs, at the size given and at ten times that. Each × is the median of the rounds' ratios to \
         tuned rmcp; more is better. Peak memory and busy cores are ours.",
        &[
            "Feature",
            "µs",
            "rmcp µs",
            "×",
            "µs at 10",
            "rmcp µs at 10",
            "×",
            "Growth",
            "MB",
            "MB at 10",
            "Cores at 10",
        ],
    );
    for scenario in scenarios::all() {
        let at_once = if scenario.setting == Setting::Concurrent {
            8
        } else {
            1
        };
        for (transport, mode) in [
            ("stdio", Mode::Stdio(at_once)),
            ("HTTP", Mode::Http(at_once)),
        ] {
            let name = format!(
                "{}, {} {}, {transport}",
                scenario.name, scenario.size.0, scenario.size.1
            );
            let applies = match scenario.setting {
                Setting::Token => transport == "HTTP",
                Setting::Postgres => options.postgres.is_some(),
                _ => true,
            };
            if !applies || !options.selects(&name) {
                continue;
            }
            let adapter = (scenario.setting == Setting::Adapter)
                .then(|| crates::build("servers/adapter", options));
            let adapter = adapter.transpose()?.map(Program::on_both_runtimes);
            let measure = async |size| {
                let own = || {
                    vec![configured(
                        ours.clone(),
                        &scenario,
                        size,
                        options,
                        &issuer,
                        folder.path(),
                    )]
                };
                let ours = adapter.clone().unwrap_or_else(own);
                let peer = if scenario.has_peer { &peer[..] } else { &[] };
                let is_handshake = scenario.setting == Setting::Handshake;
                let trial = Trial {
                    work: &(scenario.work)(size),
                    mode,
                    is_handshake,
                    time: options.time(150),
                };
                trial.compare([&ours, peer], options.rounds()).await
            };
            let sizes = [
                measure(scenario.size.0).await?,
                measure(scenario.size.0 * 10).await?,
            ];
            let cpu = sizes.each_ref().map(|[ours, peer]| {
                [
                    ours.median(|s| s.cpu_micros),
                    peer.median(|s| s.cpu_micros),
                    peer.over(ours, |s| s.cpu_micros),
                ]
            });
            let memory = sizes
                .each_ref()
                .map(|[ours, _]| ours.median(|s| s.peak_megabytes));
            let cores = sizes[1][0].median(|s| s.cpu_micros * s.per_second / 1e6);
            table.row(
                &name,
                [
                    cpu.as_flattened(),
                    &[cpu[1][0] / cpu[0][0]],
                    &memory,
                    &[cores],
                ]
                .concat(),
            );
        }
    }
    table.save("features")
}

fn configured(
    mut program: Program,
    scenario: &Scenario,
    size: usize,
    options: &Options,
    issuer: &Issuer,
    folder: &Path,
) -> Program {
    let mut store = "memory".to_owned();
    match scenario.setting {
        Setting::Sqlite => {
            store = format!("sqlite:{}", folder.join(format!("{size}.db")).display())
        }
        Setting::Postgres => store = options.postgres.clone().unwrap_or_default(),
        Setting::Templates => program.environment.push(("TEMPLATES", size.to_string())),
        Setting::Token => {
            program.environment.push(("ISSUER", issuer.url.clone()));
            program.token = Some(issuer.token.clone());
        }
        Setting::Usual | Setting::Concurrent | Setting::Handshake | Setting::Adapter => {}
    }
    program.arguments.extend(["--store".to_owned(), store]);
    program
}
