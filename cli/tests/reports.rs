//! `validate`, `lint`, `diff` and `docs`: their reports and exit statuses.

use std::fs::{self, File};
use std::process::Command;

use serde_json::{Value, json};

const CONTRACT: &str = "\
tools:
  - name: search
    description: Finds notes.
    inputSchema:
      type: object
      additionalProperties: false
      properties:
        limit: { type: integer, maximum: 100, default: 10 }
";

/// The exit status, and standard output or else standard error. The first file is standard input too.
fn run(arguments: &str, files: &[(&str, &str)]) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files.iter().chain(&[("contract.yaml", CONTRACT)]) {
        fs::write(folder.path().join(name), content).unwrap();
    }
    let input = File::open(
        folder
            .path()
            .join(files.first().map_or("contract.yaml", |file| file.0)),
    )
    .unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_mcpwright"));
    let output = command
        .args(arguments.split(' '))
        .current_dir(&folder)
        .stdin(input)
        .output()
        .unwrap();
    let text = if output.stdout.is_empty() {
        output.stderr
    } else {
        output.stdout
    };
    (
        output.status.code().unwrap(),
        String::from_utf8(text).unwrap(),
    )
}

#[track_caller]
fn assert_says((status, text): (i32, String), expected_status: i32, parts: &[&str]) {
    assert!(
        status == expected_status && parts.iter().all(|part| text.contains(part)),
        "{status}: {text}"
    );
}

fn as_json((_, text): (i32, String)) -> Value {
    serde_json::from_str(&text).unwrap()
}

#[test]
fn validate_places_each_fault_and_repairs_nothing() {
    let files = [
        ("good.json", "\u{feff}{\r\n\"limit\": 30.0\r\n}"),
        ("bad.json", "{\n  \"limit\": \"10\"\n}"),
    ];
    assert_eq!(
        run("validate contract.yaml -", &files),
        (0, "-: valid\n".to_owned())
    );
    let expected = [
        "good.json: valid",
        r#"/limit: expected an integer, got "10""#,
        "bad.json:2:3",
        "bad.json: invalid, with 1 fault",
    ];
    assert_says(
        run(
            "validate contract.yaml --tool search good.json bad.json",
            &files,
        ),
        1,
        &expected,
    );
    let report = as_json(run("validate contract.yaml bad.json --format json", &files));
    let fault = &report["instances"][0]["faults"][0];
    assert_eq!(
        (&report["valid"], &fault["pointer"], &fault["line"]),
        (&json!(false), &json!("/limit"), &json!(2))
    );
}

#[test]
fn validate_takes_a_bare_schema_that_refers_to_another_file() {
    let files = [
        ("value.json", "[1, 0]"),
        (
            "list.json",
            r#"{"type": "array", "items": {"$ref": "item.json"}}"#,
        ),
        ("item.json", r#"{"minimum": 1}"#),
    ];
    assert_says(
        run("validate list.json value.json", &files),
        1,
        &["/1: expected at least 1, got 0"],
    );
}

#[test]
fn validate_takes_no_other_text_for_a_value() {
    let check = |instance, text| {
        let files = [
            ("a.json", text),
            ("s.json", r#"{"type": ["string", "array"]}"#),
        ];
        run(&format!("validate s.json {instance}"), &files)
    };
    assert_says(
        check("a.json", "{}\n{}\n"),
        2,
        &["second value", "a.json:2:1"],
    );
    assert_says(check("-", "command not found\n"), 2, &["invalid JSON"]);
    assert_says(check("-", "null\n"), 1, &["got null"]);
    assert_says(check("-", "- YAML\n"), 2, &["invalid JSON"]);
    for text in ["[{a: 1}]", "['a']", "[1,]", "[1] // one"] {
        assert_says(check("a.json", text), 2, &["invalid JSON", "a.json:1:"]);
        assert_says(check("-", text), 2, &["invalid JSON"]);
    }
    assert_says(check("a.json", "[\n  'a']"), 2, &["a.json:2:3"]);
    let yaml = [("a.yaml", "limit: 3")];
    assert_says(
        run("validate contract.yaml a.yaml", &yaml),
        0,
        &["a.yaml: valid"],
    );
}

#[test]
fn validate_says_why_it_cannot_run() {
    let files = [
        ("cut.json", "{\"limit\": "),
        ("schema.json", r#"{"type": "int"}"#),
    ];
    assert_says(
        run("validate contract.yaml --tool serach cut.json", &files),
        2,
        &["did you mean `search`?"],
    );
    assert_says(
        run("validate contract.yaml cut.json", &files),
        2,
        &["invalid JSON", "cut.json:1"],
    );
    assert_says(
        run("validate contract.yaml gone.json", &files),
        2,
        &["gone.json"],
    );
    assert_says(
        run("validate schema.json cut.json", &files),
        2,
        &["schema.json:1:2"],
    );
}

#[test]
fn lint_fails_on_errors_and_for_named_hosts_but_not_on_warnings() {
    let (undescribed, mistaken) = (
        CONTRACT.replace("Finds notes.", "''"),
        CONTRACT.replace("100", "5"),
    );
    assert_eq!(
        run("lint contract.yaml", &[]),
        (0, "0 errors, 0 warnings\n".to_owned())
    );
    assert_says(
        run("lint a.yaml", &[("a.yaml", &undescribed)]),
        0,
        &["warning[no-description]", "0 errors, 1 warning"],
    );
    assert_says(
        run("lint a.yaml", &[("a.yaml", &mistaken)]),
        1,
        &[
            "error[bad-default]",
            "a.yaml:8:45",
            "help: change the default",
        ],
    );
    assert_says(
        run("lint contract.yaml --host claude openai", &[]),
        1,
        &["error[default]", "anthropics/claude-code#95212"],
    );
    assert_says(
        run(
            "lint contract.yaml --host all --allow default,additional-properties",
            &[],
        ),
        0,
        &["0 errors"],
    );
    assert_says(
        run("lint contract.yaml --allow defualt", &[]),
        2,
        &["default"],
    );
    let report = as_json(run("lint contract.yaml --host claude --format json", &[]));
    assert_eq!(
        (
            &report["findings"][0]["rule"],
            &report["findings"][0]["line"]
        ),
        (&json!("default"), &json!(8))
    );
}

#[test]
fn diff_fails_on_a_breaking_change_or_on_the_class_asked_for() {
    let (narrower, reworded) = (
        CONTRACT.replace("100", "50"),
        CONTRACT.replace("Finds", "Lists"),
    );
    let files = [("narrower.yaml", &*narrower), ("reworded.yaml", &*reworded)];
    assert_eq!(
        run("diff contract.yaml contract.yaml", &[]),
        (0, "no changes\n".to_owned())
    );
    let expected = [
        "error[breaking]",
        "the maximum changed from 100 to 50",
        "narrower.yaml:8:",
        r#"{"limit":51}"#,
    ];
    assert_says(
        run("diff contract.yaml narrower.yaml", &files),
        1,
        &expected,
    );
    assert_says(
        run("diff narrower.yaml contract.yaml", &files),
        0,
        &["1 safe"],
    );
    assert_says(
        run("diff contract.yaml reworded.yaml", &files),
        0,
        &["1 description"],
    );
    assert_says(
        run(
            "diff contract.yaml reworded.yaml --fail-on description",
            &files,
        ),
        1,
        &["1 description"],
    );
    let report = as_json(run(
        "diff contract.yaml narrower.yaml --format json",
        &files,
    ));
    assert_eq!(report["changes"][0]["example"], json!({"limit": 51}));
}

#[test]
fn docs_writes_a_table_of_arguments() {
    assert_says(
        run("docs contract.yaml", &[]),
        0,
        &[
            "### `search`",
            "| `limit` | integer | no | at most 100; default `10` |",
        ],
    );
}

#[test]
fn text_from_a_contract_cannot_steer_the_terminal() {
    let hostile = r#"{"name": "a\u001b[2J\u009b\u202e", "inputSchema": {"type": "object", "required": ["\u001b]0;x\u0007"]}}"#;
    let commands = [
        "lint a.json",
        "docs a.json",
        "diff contract.yaml a.json",
        "diff a.json contract.yaml --format json",
        "lint a.json --format json",
        "validate a.json a.json",
    ];
    for arguments in commands {
        let (status, text) = run(arguments, &[("a.json", hostile)]);
        assert!(
            status < 2 && !text.contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']),
            "{arguments}: {text:?}"
        );
    }
}

#[test]
fn a_tool_that_is_defined_twice_is_a_finding_and_no_bar_to_a_report() {
    let twice = format!("{CONTRACT}{}", CONTRACT.trim_start_matches("tools:\n"));
    let files = [("twice.yaml", twice.as_str())];
    assert_says(run("lint twice.yaml", &files), 1, &["duplicate-name"]);
    assert_eq!(run("diff twice.yaml twice.yaml", &files).0, 0);
    assert_says(run("docs twice.yaml", &files), 0, &["Finds notes."]);
}

#[test]
fn validate_refuses_a_file_that_is_no_schema() {
    for text in [
        r#"{"name": "a", "parameters": {"type": "object"}}"#,
        r#"{"tool": []}"#,
    ] {
        assert_says(
            run("validate a.json a.json", &[("a.json", text)]),
            2,
            &["not a contract"],
        );
    }
    for text in [
        "{}",
        "true",
        r#"{"required": ["required"]}"#,
        r#"{"$defs": {}}"#,
    ] {
        assert_says(
            run("validate a.json a.json", &[("a.json", text)]),
            0,
            &["valid"],
        );
    }
}

#[test]
fn lint_and_diff_judge_what_the_loader_mended() {
    let flawed = CONTRACT
        .replace("      type: object\n", "")
        .replace("default: 10", "default: 10, required: false");
    let shifted = flawed.replace(
        "tools:\n",
        "tools:\n  - { name: a, inputSchema: { type: object } }\n",
    );
    let files = [("a.yaml", &*flawed), ("b.yaml", &*shifted)];
    assert_says(
        run("lint a.yaml", &files),
        1,
        &[
            "error[no-root-type]",
            "warning[malformed-keyword]",
            "1 error, 1 warning",
        ],
    );
    let report = as_json(run(
        "lint a.yaml --allow no-root-type --format json",
        &files,
    ));
    assert_eq!(
        (&report["errors"], &report["findings"][0]["line"]),
        (&json!(0), &json!(7))
    );
    assert_says(
        run("diff contract.yaml a.yaml", &files),
        1,
        &["2 possibly-breaking"],
    );
    assert_says(run("diff a.yaml a.yaml", &files), 0, &["no changes"]);
    assert_says(run("diff a.yaml contract.yaml", &files), 0, &["no changes"]);
    assert_says(run("diff a.yaml b.yaml", &files), 0, &["1 safe"]);
}

#[test]
fn lint_says_that_the_file_comes_first() {
    assert_says(
        run("lint --help", &[]),
        0,
        &["lint <FILE> [OPTIONS]", "FILE comes first"],
    );
}

#[test]
fn lint_counts_each_misspelt_name_once() {
    let slips = CONTRACT.replace("maximum", "maximun") + "    outputShema: {}\npromts: []\n";
    let files = [("a.yaml", &*slips)];
    let expected = [
        "a.yaml:9:5",
        "`outputSchema`?",
        "`prompts`?",
        "`maximum`?",
        "0 errors, 3 warnings",
    ];
    assert_says(run("lint a.yaml", &files), 0, &expected);
    assert_says(
        run("lint a.yaml --allow unknown-member", &files),
        0,
        &["0 errors, 1 warning"],
    );
    let found = &as_json(run("lint a.yaml --format json", &files))["findings"][0];
    assert_eq!(
        json!([found["rule"], found["pointer"], found["line"]]),
        json!(["unknown-member", "/tools/0/outputShema", 9])
    );
}

#[test]
fn a_url_in_place_of_a_file_points_to_export() {
    for command in ["lint", "docs", "diff contract.yaml"] {
        assert_says(
            run(&format!("{command} http://example.invalid/mcp"), &[]),
            2,
            &["`mcpwright export http://example.invalid/mcp`"],
        );
    }
}
