use crate::{HttpServer, mcpwright, run};

#[test]
fn a_prompt_asks_and_shows_its_messages() {
    let server = HttpServer::start();
    for target in server.every_target() {
        let get =
            |arguments: &[&str]| run(mcpwright(&["prompt"]).args(arguments).args(&target), "y\n");
        let got = get(&["thanks", "--args", r#"{"times": 2}"#]);
        assert_eq!(
            got.stdout, "user: Say thanks 2 times.\n",
            "{target:?}: {}",
            got.stderr
        );

        for (name, status, cause) in [("thanks", 1, "times"), ("tanks", 2, "it has thanks")] {
            let failed = get(&[name]);
            assert!(
                failed.status == status && failed.stderr.contains(cause),
                "{target:?}: {}",
                failed.stderr
            );
        }
    }
}
