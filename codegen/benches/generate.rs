//! Times the generator on a contract, and on ten times its tools.
//!
//! `cargo bench -p mcpwright-codegen --bench generate -- /full/path/to/contract.json`

use std::time::Instant;

use mcpwright_codegen::load::{self, Input};
use mcpwright_codegen::{Diagnostic, Error, Generator};
use serde_json::json;

const RUNS: usize = 9;

fn main() -> Result<(), Error> {
    let path = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'));
    let Some(path) = path else {
        eprintln!(
            "{}",
            Diagnostic::warning("nothing is timed without the path of a contract")
        );
        return Ok(());
    };
    let tools = load::contract(&[path.into()])?.value.tools;
    for copies in [1, 10] {
        let mut all = Vec::new();
        for copy in 0..copies {
            for mut tool in tools.clone() {
                tool["name"] =
                    format!("v{copy}_{}", tool["name"].as_str().unwrap_or_default()).into();
                all.push(tool);
            }
        }
        let generator =
            Generator::new().contract(Input::bytes("contract.json", format!("{:#}", json!(all))));
        let mut times = Vec::new();
        for _ in 0..RUNS {
            let start = Instant::now();
            generator.render()?;
            times.push(start.elapsed());
        }
        times.sort();
        println!(
            "{} tools: {:.1?}, the median of {RUNS} runs",
            all.len(),
            times[RUNS / 2]
        );
    }
    Ok(())
}
