//! Times the way from bytes to a validated typed value, on the input schemas of real catalogs.
//!
//! `validator FOLDER ROUNDS` prints each round's nanoseconds for an instance, as JSON for the driver.

mod typed;

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use jsonschema::json::JsonText;

use mcpwright_contract::schema::Validator;
use mcpwright_contract::schema::sample::Sampler;
use serde_json::{Value, json};

use typed::Typed;

const INSTANCES: usize = 8;
/// Passes over one schema's instances before the next schema, as a server's tools stay warm.
const PASSES: usize = 10;

struct Case {
    ours: Validator,
    on_value: jsonschema::Validator,
    on_text: jsonschema::Validator<JsonText>,
    instances: Vec<Vec<u8>>,
}

type Path = fn(&Case, &[u8]) -> Option<Typed>;

const PATHS: [Path; 3] = [
    |case, bytes| case.ours.parse(bytes).ok(),
    |case, bytes| {
        let value: Value = serde_json::from_slice(bytes).ok()?;
        case.on_value
            .is_valid(&value)
            .then(|| serde_json::from_value(value).ok())?
    },
    |case, bytes| {
        let document = JsonText::parse(bytes).ok()?;
        case.on_text
            .is_valid(document.root())
            .then(|| serde_json::from_slice(bytes).ok())?
    },
];

impl Case {
    /// `None` unless every path takes the schema, and some generated instance of it.
    fn new(schema: &Value, sampler: &mut Sampler) -> Option<Self> {
        let mut case = Self {
            ours: Validator::new(schema).ok()?,
            on_value: jsonschema::options()
                .should_validate_formats(true)
                .build(schema)
                .ok()?,
            on_text: jsonschema::options_for::<JsonText>()
                .should_validate_formats(true)
                .build(schema)
                .ok()?,
            instances: Vec::new(),
        };
        let samples = (0..INSTANCES).filter_map(|_| sampler.valid(&case.ours));
        let texts = samples.map(|sample| sample.to_string().into_bytes());
        case.instances = texts
            .filter(|text| PATHS.iter().all(|path| path(&case, text).is_some()))
            .collect();
        (!case.instances.is_empty()).then_some(case)
    }
}

fn schemas(folder: &str) -> Result<Vec<Value>> {
    let entries = std::fs::read_dir(folder).with_context(|| format!("cannot read {folder}"))?;
    let mut paths = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    paths.retain(|path| {
        path.extension()
            .is_some_and(|extension| extension == "json")
    });
    paths.sort();
    let mut schemas = Vec::new();
    for path in paths {
        let catalog: Value = serde_json::from_slice(&std::fs::read(&path)?)
            .with_context(|| format!("{} is not JSON", path.display()))?;
        let tools = catalog["tools"].as_array().into_iter().flatten();
        schemas.extend(tools.filter_map(|tool| tool.get("inputSchema").cloned()));
    }
    Ok(schemas)
}

fn time(path: Path, cases: &[Case]) -> f64 {
    let (start, mut count) = (Instant::now(), 0_u32);
    for case in cases {
        for instance in std::iter::repeat_n(&case.instances, PASSES).flatten() {
            assert!(black_box(path(case, black_box(instance))).is_some());
            count += 1;
        }
    }
    start.elapsed().as_nanos() as f64 / f64::from(count)
}

fn main() -> Result<()> {
    let [_, folder, rounds] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("usage: validator FOLDER ROUNDS");
    };
    let (schemas, mut sampler) = (schemas(folder)?, Sampler::new(1));
    let cases: Vec<_> = schemas
        .iter()
        .filter_map(|schema| Case::new(schema, &mut sampler))
        .collect();
    ensure!(!cases.is_empty(), "{folder} has no catalog with a tool");
    let rounds: Vec<_> = (0..rounds.parse()?)
        .map(|_| PATHS.map(|path| time(path, &cases)))
        .collect();
    let sizes: Vec<_> = cases
        .iter()
        .flat_map(|case| &case.instances)
        .map(Vec::len)
        .collect();
    let mean_bytes = sizes.iter().sum::<usize>() / sizes.len();
    let report = json!({"schemas": schemas.len(), "used": cases.len(), "instances": sizes.len(), "meanBytes": mean_bytes, "rounds": rounds});
    println!("{report}");
    Ok(())
}
