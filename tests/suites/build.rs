//! Writes out the plan of every schema in the JSON Schema Test Suite, for a test to compile.

#[cfg(feature = "shared")]
#[expect(dead_code, reason = "the script needs only a part of the library")]
#[path = "src/lib.rs"]
mod suites;

fn main() {
    println!("cargo::rerun-if-env-changed=MCPWRIGHT_SHARED");
    #[cfg(feature = "shared")]
    write_plans();
}

/// Without the suite the list is empty: the test then fails, but the workspace can still be linted.
#[cfg(feature = "shared")]
fn write_plans() {
    use suites::schema_suite::{DRAFTS, groups};

    let suite = suites::shared_folder().join("json-schema-suite");
    println!("cargo::rerun-if-changed={}", suite.display());
    let drafts = DRAFTS.into_iter().filter(|_| suite.exists());
    let groups = drafts.flat_map(|(draft, folder, _)| groups(folder, draft, false));
    let validators = groups.map(|group| group.validator.expect("a valid schema"));
    let plans: Vec<_> = validators
        .map(|validator| mcpwright_codegen::emit_plan(&validator).to_string())
        .collect();
    let out = std::path::PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    std::fs::write(out.join("plans.rs"), format!("[{}]", plans.join(",\n")))
        .expect("a writable folder");
}
