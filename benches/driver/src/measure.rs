//! One server under one load, and servers side by side.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use futures_util::future::try_join_all;

use crate::load::{Load, Work};
use crate::report::median;
use crate::server::{Program, Server};

/// How much longer than asked a measurement may take before the server counts as stuck.
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Copy)]
pub enum Mode {
    /// With this many calls in flight.
    Stdio(usize),
    /// With this many connections.
    Http(usize),
}

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub work: &'a Work,
    pub mode: Mode,
    pub is_handshake: bool,
    pub time: Duration,
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub cpu_micros: f64,
    pub per_second: f64,
    pub peak_megabytes: f64,
}

/// A contender's sample from each round. Empty if it did not take part.
#[derive(Default)]
pub struct Samples(Vec<Sample>);

impl Samples {
    pub fn median(&self, figure: impl Fn(&Sample) -> f64) -> f64 {
        median(self.0.iter().map(figure))
    }

    /// The median of the rounds' ratios, which a change in the machine's load does not move.
    pub fn over(&self, other: &Self, figure: impl Fn(&Sample) -> f64) -> f64 {
        median(
            self.0
                .iter()
                .zip(&other.0)
                .map(|(own, other)| figure(own) / figure(other)),
        )
    }
}

impl Trial<'_> {
    /// Alternates between the contenders in each round. One with several programs gets the best
    /// of them, for CPU and for calls a second apart.
    pub async fn compare<const N: usize>(
        self,
        contenders: [&[Program]; N],
        rounds: usize,
    ) -> Result<[Samples; N]> {
        let mut all = contenders.map(|programs| {
            programs
                .iter()
                .map(|_| Samples::default())
                .collect::<Vec<_>>()
        });
        for _ in 0..rounds {
            for (program, samples) in contenders
                .into_iter()
                .flatten()
                .zip(all.iter_mut().flatten())
            {
                let sample = tokio::time::timeout(self.time + PATIENCE, self.sample(program)).await;
                let sample = sample.context("it stopped answering").flatten();
                samples
                    .0
                    .push(sample.with_context(|| format!("measuring {}", program.path.display()))?);
            }
        }
        Ok(all.map(|variants| best(&variants).unwrap_or_default()))
    }

    async fn sample(self, program: &Program) -> Result<Sample> {
        let (connections, in_flight) = match self.mode {
            Mode::Stdio(in_flight) => (1, in_flight),
            Mode::Http(connections) => (connections, 1),
        };
        let mut server = Server::start(
            program,
            matches!(self.mode, Mode::Http(_)),
            self.is_handshake,
        )?;
        let mut loads = Vec::new();
        for _ in 0..connections {
            loads.push(Load::connect(&mut server, self.work).await?);
        }
        let mut run = async |time| {
            let deadline = Instant::now() + time;
            let calls =
                try_join_all(loads.iter_mut().map(|load| load.run(in_flight, deadline))).await?;
            anyhow::Ok(calls.iter().sum::<u64>() as f64)
        };
        run(self.time / 6).await?;
        let (before, start) = (server.usage()?, Instant::now());
        let calls = run(self.time).await?;
        let (elapsed, after) = (start.elapsed(), server.usage()?);
        server.stop().await?;
        Ok(Sample {
            cpu_micros: (after.cpu - before.cpu).as_secs_f64() * 1e6 / calls,
            per_second: calls / elapsed.as_secs_f64(),
            peak_megabytes: after.peak_megabytes,
        })
    }
}

fn best(variants: &[Samples]) -> Option<Samples> {
    let least = |figure: fn(&Sample) -> f64| {
        (variants.iter()).min_by(|a, b| a.median(figure).total_cmp(&b.median(figure)))
    };
    let (cheapest, fastest) = (
        least(|sample| sample.cpu_micros)?,
        least(|sample| -sample.per_second)?,
    );
    let pairs = cheapest.0.iter().zip(&fastest.0);
    Some(Samples(
        pairs
            .map(|(cheap, fast)| Sample {
                per_second: fast.per_second,
                ..*cheap
            })
            .collect(),
    ))
}
