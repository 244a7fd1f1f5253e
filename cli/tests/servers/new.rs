//! What `new` writes. `.ci/suites/scaffold.sh` and `install.sh` build and run it.

use std::fs;

use crate::{mcpwright, run};

#[test]
fn the_crate_is_named_after_its_folder_and_has_the_features_that_it_needs() {
    let folder = tempfile::tempdir().unwrap();
    let contract =
        "# Mine\nname: slow\ninputSchema: { type: object }\nexecution: { taskSupport: optional }\n";
    fs::write(folder.path().join("tool.yaml"), contract).unwrap();
    assert_eq!(
        run(
            mcpwright(&["new", "my server", "--from", "tool.yaml"]).current_dir(&folder),
            ""
        )
        .status,
        0
    );
    let read = |path| fs::read_to_string(folder.path().join("my server").join(path)).unwrap();
    assert!(
        read("Cargo.toml").contains(r#"name = "my-server""#)
            && read("Cargo.toml").contains(r#"features = ["tasks"]"#)
    );
    assert_eq!(read("contract.yaml"), contract);
}

#[test]
fn a_refusal_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine.txt"), "").unwrap();
    let refusals = [
        (&["."][..], "not empty"),
        (&["2fast"], "--name"),
        (&["a", "--from", "-"], "invalid JSON"),
        (&["a", "--runtime-path", "."], "not a checkout"),
    ];
    for (arguments, cause) in refusals {
        let refused = run(
            mcpwright(&["new"]).args(arguments).current_dir(&folder),
            "{",
        );
        assert!(
            refused.status == 2 && refused.stderr.contains(cause),
            "{}",
            refused.stderr
        );
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn a_reference_to_a_metaschema_turns_the_feature_on_in_both_dependencies() {
    let folder = tempfile::tempdir().unwrap();
    let schema = "{ type: object, not: { $ref: 'https://json-schema.org/draft/2020-12/schema' } }";
    let made = run(
        mcpwright(&["new", "a", "--from", "-"]).current_dir(&folder),
        &format!("name: a\ninputSchema: {schema}"),
    );
    let manifest = fs::read_to_string(folder.path().join("a/Cargo.toml")).expect(&made.stderr);
    assert_eq!(manifest.matches(r#"["metaschemas"]"#).count(), 2);
}

#[cfg(unix)]
#[test]
fn a_contract_may_come_from_the_path_of_a_pipe() {
    let folder = tempfile::tempdir().unwrap();
    let made = run(
        mcpwright(&["new", "a", "--from", "/dev/stdin"]).current_dir(&folder),
        "name: a\ninputSchema: { type: object }",
    );
    assert_eq!(made.status, 0, "{}", made.stderr);
}

#[cfg(unix)]
#[test]
fn the_extension_of_a_file_does_not_become_code() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.b\"c"), r#"{"tools": []}"#).unwrap();
    run(
        mcpwright(&["new", "a", "--from", "a.b\"c"]).current_dir(&folder),
        "",
    );
    let script = fs::read_to_string(folder.path().join("a/build.rs")).unwrap();
    assert!(script.contains(r#"("contract.json")"#), "{script}");
}
