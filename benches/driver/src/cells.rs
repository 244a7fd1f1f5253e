//! The ten cells: three calls in three modes, and a list.

use anyhow::Result;

use crate::load::Work;
use crate::measure::{Mode, Trial};
use crate::report::{self, Table};
use crate::{Options, chart, crates, workloads};

const LISTED_TOOLS: usize = 200;
const MODES: [(&str, Mode); 3] = [
    ("one at a time", Mode::Stdio(1)),
    ("64 in flight", Mode::Stdio(64)),
    ("HTTP", Mode::Http(16)),
];

struct Cell {
    name: String,
    work: Work,
    mode: Mode,
    tools: usize,
}

fn cells() -> Vec<Cell> {
    let mut cells = Vec::new();
    for (mode_name, mode) in MODES {
        for (name, work) in [
            ("add", workloads::add()),
            ("search", workloads::search()),
            ("ingest", workloads::ingest()),
        ] {
            cells.push(Cell {
                name: format!("{name}, {mode_name}"),
                work,
                mode,
                tools: 3,
            });
        }
    }
    let (work, mode) = (workloads::list(LISTED_TOOLS), Mode::Stdio(1));
    cells.push(Cell {
        name: "list".to_owned(),
        work,
        mode,
        tools: LISTED_TOOLS,
    });
    cells
}

pub async fn run(options: &Options) -> Result<()> {
    let cells: Vec<_> = cells()
        .into_iter()
        .filter(|cell| options.selects(&cell.name))
        .collect();
    let groups = cells.chunk_by(|a, b| a.tools == b.tools);
    let groups = groups
        .map(|cells| Ok((cells, crates::contenders(cells[0].tools, options)?)))
        .collect::<Result<Vec<_>>>()?;
    let mut table = Table::new(
        "Server CPU for a call, in µs, and calls a second. Each × is the median of the rounds' ratios to tuned rmcp; more is better.",
        &[
            "Cell",
            "rmcp µs",
            "Annotated µs",
            "×",
            "Generated µs",
            "×",
            "rmcp /s",
            "Annotated /s",
            "×",
            "Generated /s",
            "×",
        ],
    );
    let mut ratios = Vec::new();
    for (cells, contenders) in &groups {
        for Cell {
            name, work, mode, ..
        } in *cells
        {
            let trial = Trial {
                work,
                mode: *mode,
                is_handshake: options.handshake,
                time: options.time(700),
            };
            let [annotated, generated, peer] = trial
                .compare(contenders.each_ref().map(Vec::as_slice), options.rounds())
                .await?;
            let ours = [&annotated, &generated];
            let cpu = ours.map(|ours| {
                [
                    ours.median(|s| s.cpu_micros),
                    peer.over(ours, |s| s.cpu_micros),
                ]
            });
            let rate = ours.map(|ours| {
                [
                    ours.median(|s| s.per_second),
                    ours.over(&peer, |s| s.per_second),
                ]
            });
            let (peer_cpu, peer_rate) = (
                [peer.median(|s| s.cpu_micros)],
                [peer.median(|s| s.per_second)],
            );
            table.row(
                name,
                [
                    &peer_cpu,
                    cpu.as_flattened(),
                    &peer_rate,
                    rate.as_flattened(),
                ]
                .concat(),
            );
            ratios.push((name.clone(), cpu.map(|[_, ratio]| ratio)));
        }
    }
    let means = [0, 1].map(|ours| {
        (ratios
            .iter()
            .map(|(_, ratios)| ratios[ours].ln())
            .sum::<f64>()
            / ratios.len() as f64)
            .exp()
    });
    let blank = f64::NAN;
    table.row(
        "Geometric mean",
        [blank, blank, means[0], blank, means[1]]
            .into_iter()
            .chain([blank; 5]),
    );
    ratios.push(("geometric mean".to_owned(), means));
    report::save("cells.svg", &chart::ratios(&ratios))?;
    table.save("cells")
}
