use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;

use serde_json::{Value, json};

use crate::{HttpServer, Run, mcpwright, run, test_server};

fn export(mode: &str, options: &[&str]) -> Run {
    run(
        mcpwright(&["export"])
            .args(options)
            .arg("--")
            .arg(test_server())
            .env("TEST_SERVER", mode),
        "",
    )
}

#[test]
fn every_transport_and_era_gives_the_contract() {
    let own = Command::new(test_server())
        .arg("--contract")
        .output()
        .unwrap()
        .stdout;
    let server = HttpServer::start();
    for target in server.every_target() {
        let exported = run(mcpwright(&["export"]).args(&target), "");
        assert_eq!(
            exported.stdout,
            String::from_utf8_lossy(&own),
            "{target:?}: {}",
            exported.stderr
        );
    }
}

#[test]
fn an_old_server_loses_no_page_and_no_member() {
    let exported = export("old", &["--sort"]);
    let contract: Value = serde_json::from_str(&exported.stdout).expect(&exported.stderr);
    let tool = |name| json!({ "name": name, "x-cost": 1, "annotations": { "x-tier": "\u{9b}" }, "inputSchema": { "type": "object" } });
    assert_eq!(
        contract,
        json!({ "serverInfo": { "name": "old", "version": "1", "x-build": 7 }, "tools": [tool("a"), tool("b")] })
    );
    assert!(!exported.stdout.contains('\u{9b}') && exported.stderr.contains("Starting…"));
}

#[test]
fn a_broken_server_gets_a_clear_error() {
    for (mode, cause) in [
        ("dies", "API_KEY is not set"),
        ("dies", "it ended with"),
        ("quits", "it ended with"),
        ("babbles", "not JSON-RPC: line 0"),
        ("endless", "never end"),
    ] {
        let Run {
            status,
            stdout,
            stderr,
        } = export(mode, &[]);
        assert!(
            status == 2 && stdout.is_empty() && stderr.contains(cause),
            "{mode}: {stderr}"
        );
    }
    assert!(
        run(&mut mcpwright(&["export", "--", "./no-such-server"]), "")
            .stderr
            .contains("cannot run")
    );
}

#[test]
fn a_server_that_hangs_is_not_left_running() {
    let Run { status, stderr, .. } = export("hangs", &["--timeout", "1"]);
    assert!(
        status == 2 && stderr.contains("did not answer for 1 s"),
        "{stderr}"
    );
    assert!(stderr.contains("`--handshake`"), "{stderr}");
    // Its standard error is shown only once every process that holds the pipe has ended.
    assert!(stderr.contains("started "), "{stderr}");
}

#[test]
fn headers_are_sent_and_a_refusal_is_explained() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/mcp", listener.local_addr().unwrap());
    let refuser = std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let head: Vec<_> = BufReader::new(&stream)
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty())
            .collect();
        stream.write_all(b"HTTP/1.1 401 Unauthorized\r\nwww-authenticate: Bearer\r\ncontent-length: 0\r\n\r\n").unwrap();
        (head, stream)
    });
    let exported = run(
        &mut mcpwright(&["export", "--handshake", &url, "-H", "X-Team: blue"]),
        "",
    );
    assert!(
        refuser
            .join()
            .unwrap()
            .0
            .contains(&"x-team: blue".to_owned())
    );
    assert!(
        exported.status == 2
            && exported.stderr.contains("401")
            && exported.stderr.contains("--header"),
        "{}",
        exported.stderr
    );
}

#[test]
fn what_a_template_lists_is_kept_only_on_request() {
    let exported = |options: &[&str]| {
        run(
            mcpwright(&["export"])
                .args(options)
                .arg("--")
                .arg(test_server()),
            "",
        )
    };
    let Run { stdout, stderr, .. } = exported(&[]);
    assert!(
        stdout.contains("shop://hours") && !stdout.contains("receipt://1"),
        "{stdout}"
    );
    assert!(stderr.contains("left out 1 resource"), "{stderr}");
    assert!(
        exported(&["--all-resources"])
            .stdout
            .contains("receipt://1")
    );
}

#[test]
fn a_url_without_the_endpoint_gets_a_hint() {
    let server = HttpServer::start();
    let Run { status, stderr, .. } = run(
        &mut mcpwright(&["export", server.url.trim_end_matches("/mcp")]),
        "",
    );
    assert!(
        status == 2 && stderr.contains(&format!("usually {}", server.url)),
        "{stderr}"
    );
}
