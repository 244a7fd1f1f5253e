use serde_json::Value;

use crate::{HttpServer, mcpwright, run};

#[test]
fn a_resource_is_read_and_a_missing_one_is_a_finding() {
    let server = HttpServer::start();
    for target in server.every_target() {
        let read =
            |arguments: &[&str]| run(mcpwright(&["read"]).args(arguments).args(&target), "y\n");
        let text = read(&["receipt://1"]);
        assert_eq!(
            (text.status, &*text.stdout),
            (0, "3 pears\n"),
            "{target:?}: {}",
            text.stderr
        );

        let asked = read(&["shop://hours"]);
        assert!(
            asked.stderr.contains("Look?") && asked.stdout.ends_with("2 bytes]\n"),
            "{target:?}: {}",
            asked.stderr
        );

        let missing = read(&["receipt://2", "--format", "json"]);
        let answer: Value = serde_json::from_str(&missing.stdout).expect(&missing.stderr);
        assert!(
            missing.status == 1 && answer["error"]["code"].is_i64(),
            "{target:?}: {answer}"
        );
    }
}
