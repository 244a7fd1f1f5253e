use std::fs;

use crate::{mcpwright, run};

fn contract(names: &[&str]) -> String {
    names
        .iter()
        .map(|name| format!("- {{ name: {name}, inputSchema: {{ type: object }} }}\n"))
        .collect()
}

#[test]
fn a_new_tool_makes_the_file_stale_and_prints_its_method() {
    let folder = tempfile::tempdir().unwrap();
    let generate = |options: &[&str], names: &[&str]| {
        run(
            mcpwright(&["generate", "-"])
                .args(options)
                .current_dir(&folder),
            &contract(names),
        )
    };
    fs::write(folder.path().join("Cargo.toml"), "").unwrap();
    assert_eq!(generate(&["-o", "src/contract.rs"], &["old"]).status, 0);
    fs::write(
        folder.path().join("src/main.rs"),
        "impl contract::Handlers for App { async fn old() {} }",
    )
    .unwrap();

    assert_eq!(
        generate(&["-o", "src/contract.rs", "--check"], &["old"]).status,
        0
    );
    assert_eq!(
        generate(&["-o", "src/contract.rs", "--check"], &["old", "added"]).status,
        1
    );
    for options in [&["--missing"][..], &["-o", "src/contract.rs"]] {
        let printed = generate(options, &["old", "added"]).stdout;
        assert!(
            printed.contains("async fn added(") && !printed.contains("old"),
            "{printed}"
        );
    }
    assert_eq!(generate(&["-o", "src/main.rs"], &["old"]).status, 2);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut child = mcpwright(&["generate", "-", "-o", "-"]).spawn().unwrap();
    drop(child.stdout.take());
    std::io::Write::write_all(
        &mut child.stdin.take().unwrap(),
        contract(&["a"]).as_bytes(),
    )
    .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
}

#[test]
fn colour_gives_way_to_no_color() {
    let is_coloured = |no_color| {
        let failed = run(
            mcpwright(&["generate", "-", "-o", "-"])
                .env("CLICOLOR_FORCE", "1")
                .env("NO_COLOR", no_color),
            "{",
        );
        failed.stderr.contains('\u{1b}')
    };
    assert!(is_coloured("") && !is_coloured("1"));
}
