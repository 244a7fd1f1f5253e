//! Random schemas and values, from fixed seeds.

use mcpwright_contract::schema::sample::Sampler;
use serde_json::{Value, json};

use crate::{invariants, tool};

fn random_schema(sampler: &mut Sampler, seed: u64) -> Value {
    sampler.schema(2 + seed as usize % 12)
}

#[test]
fn checks_faults_and_repairs_agree() {
    let (mut valid, mut repaired, mut refused) = (0, 0, 0);
    for seed in 0..1500 {
        let mut sampler = Sampler::new(seed);
        let Some(validator) = invariants::compiled(&random_schema(&mut sampler, seed)) else {
            continue;
        };
        let mut value = sampler.valid(&validator).unwrap_or_default();
        for _ in 0..8 {
            let document = invariants::parsed(value.to_string().as_bytes()).unwrap();
            invariants::check(&validator, &document);
            *match validator.check_repairing(document.root()) {
                Ok(None) => &mut valid,
                Ok(Some(_)) => &mut repaired,
                Err(_) => &mut refused,
            } += 1;
            value = sampler.mutate(&value);
        }
    }
    assert!(
        valid > 1000 && repaired > 20 && refused > 1000,
        "{valid}, {repaired}, {refused}"
    );
}

#[test]
fn mangled_schemas_are_errors_and_mangled_texts_parse_as_in_serde_json() {
    let mut refused = 0;
    for seed in 0..1500 {
        let mut sampler = Sampler::new(seed);
        let schema = random_schema(&mut sampler, seed);
        refused += usize::from(invariants::compiled(&sampler.mutate(&schema)).is_none());
        let mut text = schema.to_string().into_bytes();
        let place = seed as usize * 31 % text.len();
        text[place] = b"\"\\{}[],:0-.e \x00\xff"[seed as usize % 15];
        invariants::parsed(&text);
    }
    assert!(refused > 300, "{refused}");
}

#[test]
fn no_change_is_called_safe_that_has_a_counter_example() {
    let (mut safe, mut breaking) = (0, 0);
    for seed in 0..1500 {
        let mut sampler = Sampler::new(seed);
        let old = random_schema(&mut sampler, seed);
        let new = sampler.mutate_schema(&old);
        let (Some(before), Some(after)) = (invariants::compiled(&old), invariants::compiled(&new))
        else {
            continue;
        };
        let found = mcpwright_contract::diff(
            &tool(json!({"inputSchema": old})),
            &tool(json!({"inputSchema": new})),
        );
        let is_lost =
            |value: &Value| before.check_value(value).is_ok() && after.check_value(value).is_err();
        assert!(
            found
                .changes()
                .iter()
                .filter_map(|change| change.example.as_ref())
                .all(is_lost)
        );
        if found.is_breaking() {
            breaking += 1;
            continue;
        }
        safe += 1;
        for value in (0..12)
            .map_while(|_| sampler.valid(&before))
            .collect::<Vec<_>>()
        {
            for value in [sampler.mutate(&value), value] {
                assert!(!is_lost(&value), "{value} passes {old}, but not {new}");
            }
        }
    }
    assert!(safe > 300 && breaking > 300, "{safe}, {breaking}");
}
