//! The parser, the schema compiler and the checker. An input is a schema and values, one a line.

#![no_main]

#[path = "../../contract/tests/contract/invariants.rs"]
mod invariants;

use std::hash::{DefaultHasher, Hash, Hasher};

use mcpwright_contract::json::Document;
use mcpwright_contract::schema::sample::Sampler;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    let mut sampler = Sampler::new(hasher.finish());
    let mut lines = input.split(|&byte| byte == b'\n').map(invariants::parsed);
    // Random bytes are seldom a schema, so those that are not JSON seed one.
    let schema = match lines.next().flatten() {
        Some(document) => document.root().to_value(),
        None => sampler.schema(input.len() % 24),
    };
    invariants::compiled(&sampler.mutate(&schema));
    let Some(validator) = invariants::compiled(&schema) else {
        return;
    };
    let sample = sampler.valid(&validator).unwrap_or_default();
    let generated = [sampler.mutate(&sample), sample].map(|value| Document::from_value(&value));
    for document in lines.flatten().chain(generated) {
        invariants::check(&validator, &document);
    }
});
