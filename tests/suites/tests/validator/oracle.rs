//! The validator against the `jsonschema` crate, on generated and mutated values.

use mcpwright_contract::json::Document;
use mcpwright_contract::schema::Validator;
use mcpwright_contract::schema::sample::Sampler;
use mcpwright_suites::catalogs;
use serde_json::{Value, json};

#[derive(Debug, Default)]
struct Tally {
    schemas: usize,
    refused_schemas: usize,
    unsampled: usize,
    valid: usize,
    invalid: usize,
    explained: usize,
    disagreements: Vec<String>,
}

impl Tally {
    fn compare(&mut self, label: &str, schema: &Value, sampler: &mut Sampler) {
        self.schemas += 1;
        let oracle = jsonschema::options()
            .should_validate_formats(true)
            .build(schema);
        let (ours, oracle) = match (Validator::new(schema), oracle) {
            (Ok(ours), Ok(oracle)) => (ours, oracle),
            (Err(_), Err(_)) => return self.refused_schemas += 1,
            (ours, oracle) => {
                return self.disagreements.push(format!(
                    "{label}: {:?}, but {:?}",
                    ours.err(),
                    oracle.err()
                ));
            }
        };
        let samples: Vec<_> = (0..4).map_while(|_| sampler.valid(&ours)).collect();
        self.unsampled += usize::from(samples.is_empty());
        for sample in samples.into_iter().chain([json!({})]) {
            let mutants: Vec<_> = (0..5).map(|_| sampler.mutate(&sample)).collect();
            let twice = sampler.mutate(&mutants[0]);
            for value in mutants.into_iter().chain([twice, sample]) {
                let verdict = ours.check_value(&value);
                let repaired = ours.check_repairing(Document::from_value(&value).root());
                assert_eq!(
                    verdict.is_ok(),
                    matches!(repaired, Ok(None)),
                    "{label}: a valid value was repaired"
                );
                match (verdict, oracle.is_valid(&value)) {
                    (Ok(()), true) => self.valid += 1,
                    (Err(_), false) => self.invalid += 1,
                    (Err(faults), true)
                        if faults
                            .iter()
                            .all(|fault| is_explained(schema, fault.message())) =>
                    {
                        self.explained += 1
                    }
                    (verdict, _) => self
                        .disagreements
                        .push(format!("{label}: {value}: {verdict:?}")),
                }
            }
        }
    }

    fn finish(self) {
        assert!(
            self.disagreements.is_empty(),
            "{} {:#?}",
            self.disagreements.len(),
            &self.disagreements[..self.disagreements.len().min(12)]
        );
        assert!(
            self.valid > self.schemas && self.invalid > self.schemas,
            "{self:?}"
        );
        println!("{self:?}");
    }
}

/// `uuid` became standard after draft-07. We assert it there too, as schemas that use it mean it.
fn is_explained(schema: &Value, fault: &str) -> bool {
    schema["$schema"]
        .as_str()
        .is_some_and(|uri| uri.contains("draft-07"))
        && fault.starts_with("expected the format uuid")
}

#[test]
fn real_schemas() {
    let mut tally = Tally::default();
    for (seed, (label, schema)) in (0..).zip(catalogs::schemas()) {
        tally.compare(&label, &schema, &mut Sampler::new(seed));
    }
    tally.finish();
}

#[test]
fn random_schemas() {
    let mut tally = Tally::default();
    for seed in 0..3000 {
        let mut sampler = Sampler::new(seed);
        let schema = sampler.schema(2 + seed as usize % 12);
        // We refuse a cycle that consumes no input; the oracle refuses repeats in `type` and `required`.
        if Validator::new(&schema).is_ok() && jsonschema::meta::is_valid(&schema) {
            tally.compare(&schema.to_string(), &schema, &mut sampler);
        }
    }
    tally.finish();
}
