//! The JSON Schema Test Suite, on plans built at run time and on emitted, compiled ones.

use std::collections::BTreeMap;

use mcpwright_suites::schema_suite::{DRAFTS, Group, groups};

/// The number of tests, and the failed ones by file.
fn run(groups: &[Group]) -> (usize, BTreeMap<&str, Vec<String>>) {
    let mut failed = BTreeMap::<_, Vec<_>>::new();
    for group in groups {
        for test in &group.tests {
            let outcome = group
                .validator
                .as_ref()
                .map(|validator| validator.check_value(&test["data"]));
            let is_right = match &outcome {
                Ok(Ok(())) => test["valid"] == true,
                Ok(Err(faults)) => {
                    test["valid"] == false && faults.to_string() != "does not match the schema"
                }
                Err(_) => false,
            };
            if !is_right {
                let failure = format!("{} {}: {outcome:?}", group.description, test["description"]);
                failed.entry(group.file.as_str()).or_default().push(failure);
            }
        }
    }
    (groups.iter().map(|group| group.tests.len()).sum(), failed)
}

#[test]
fn every_required_test_passes() {
    for (draft, folder, expected) in DRAFTS {
        let groups = groups(folder, draft, false);
        let (total, failed) = run(&groups);
        assert!(failed.is_empty(), "{folder}: {failed:#?}");
        assert_eq!(total, expected);
    }
}

#[test]
fn every_required_test_passes_on_emitted_plans() {
    static PLANS: &[crate::Validator] = &include!(concat!(env!("OUT_DIR"), "/plans.rs"));
    let mut plans = PLANS.iter();
    for (draft, folder, expected) in DRAFTS {
        let mut groups = groups(folder, draft, false);
        for group in &mut groups {
            group.validator = Ok(plans.next().expect("a plan for each schema").clone());
        }
        let (total, failed) = run(&groups);
        assert!(failed.is_empty(), "{folder}: {failed:#?}");
        assert_eq!(total, expected);
    }
}

/// docs/validator.md gives these scores, and the reasons.
#[test]
fn optional_tests_score_as_documented() {
    let mut scores = Vec::new();
    for (draft, folder, _) in DRAFTS {
        for (part, asserts_formats) in [("optional", false), ("optional/format", true)] {
            let groups = groups(&format!("{folder}/{part}"), draft, asserts_formats);
            let (total, failed) = run(&groups);
            println!("{failed:#?}");
            let passed = total - failed.values().map(Vec::len).sum::<usize>();
            let files: Vec<_> = failed.into_keys().collect();
            scores.push(format!(
                "{folder}/{part}: {passed} of {total}, short in {}",
                files.join(" ")
            ));
        }
    }
    let documented = [
        "draft2020-12/optional: 161 of 162, short in cross-draft.json",
        "draft2020-12/optional/format: 708 of 764, short in hostname.json idn-hostname.json",
        "draft7/optional: 112 of 118, short in content.json cross-draft.json",
        "draft7/optional/format: 620 of 676, short in hostname.json idn-hostname.json",
    ];
    assert_eq!(scores, documented);
}
