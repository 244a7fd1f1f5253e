//! The examples, through rmcp's client where it can show the point.

use mcpwright::{Value, json};
use mcpwright_runtime_tests::{Process, call, request, text};
use rmcp::model::{CallToolRequestParams, ProtocolVersion};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt};
use rmcp::transport::TokioChildProcess;
use tokio::process::Command;

#[tokio::test]
async fn rmcps_client_lists_and_calls_the_annotated_server() {
    lists_and_calls_weather_in_both_eras(env!("CARGO_BIN_EXE_example-weather")).await;
}

#[tokio::test]
async fn rmcps_client_lists_and_calls_the_generated_server() {
    lists_and_calls_weather_in_both_eras(env!("CARGO_BIN_EXE_weather-contract")).await;
}

async fn lists_and_calls_weather_in_both_eras(server: &str) {
    let contract: Value =
        serde_json::from_str(include_str!("../../../../examples/weather.json")).unwrap();
    for era in [
        ClientLifecycleMode::Initialize,
        ClientLifecycleMode::Discover {
            preferred_versions: vec![ProtocolVersion::V_2026_07_28],
        },
    ] {
        let transport = TokioChildProcess::new(Command::new(server)).unwrap();
        let client = ().serve_with_lifecycle(transport, era).await.unwrap();
        let tools = json!(client.list_all_tools().await.unwrap());
        for member in ["name", "description", "inputSchema", "outputSchema"] {
            assert_eq!(tools[0][member], contract["tools"][0][member]);
        }

        let lookup = async |arguments: Value| {
            let params = CallToolRequestParams::new("lookup_weather")
                .with_arguments(arguments.as_object().unwrap().clone());
            json!({"result": client.call_tool(params).await.unwrap()})
        };
        let found = lookup(json!({"city": "Oslo"})).await;
        assert_eq!(
            found["result"]["structuredContent"],
            serde_json::from_str::<Value>(text(&found)).unwrap()
        );
        assert_eq!(found["result"]["structuredContent"]["unit"], "celsius");
        for (arguments, place) in [
            (json!({"city": ""}), "/city"),
            (json!({}), "/city"),
            (json!({"city": "Oslo", "unit": "kelvin"}), "/unit"),
            (json!({"city": "Oslo", "days": 2}), "/days"),
        ] {
            let refused = lookup(arguments).await;
            assert!(
                refused["result"]["isError"] == true && text(&refused).contains(place),
                "{refused}"
            );
        }
        client.cancel().await.unwrap();
    }
}

#[tokio::test]
async fn a_server_prints_its_contract_and_refuses_unknown_flags() {
    let run = async |flag| {
        Command::new(env!("CARGO_BIN_EXE_example-weather"))
            .arg(flag)
            .output()
            .await
            .unwrap()
    };
    let contract: Value = serde_json::from_slice(&run("--contract").await.stdout).unwrap();
    assert_eq!(
        (
            &contract["resourceTemplates"][0]["uriTemplate"],
            &contract["prompts"][0]["name"]
        ),
        (&json!("notes://{id}"), &json!("review"))
    );
    assert_eq!(run("--version").await.stdout, b"weather 1.0.0\n");
    assert_eq!(run("--htp").await.status.code(), Some(2));
}

#[cfg(unix)]
#[tokio::test]
async fn the_file_server_stays_in_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let served = folder.path().join("served");
    std::fs::create_dir(&served).unwrap();
    std::fs::write(served.join("a b.txt"), "inside").unwrap();
    std::fs::write(folder.path().join("outside.txt"), "outside").unwrap();
    std::os::unix::fs::symlink("../outside.txt", served.join("link")).unwrap();
    let mut server =
        Process::start(Command::new(env!("CARGO_BIN_EXE_example-files")).current_dir(served));

    let listed = server
        .exchange(&request(1, "resources/list", json!({})))
        .await["result"]["resources"]
        .clone();
    assert_eq!(
        listed,
        json!([{"uri": "files:///a%20b.txt", "name": "a b.txt"}])
    );
    let mut read = async |uri: &str| {
        server
            .exchange(&request(1, "resources/read", json!({"uri": uri})))
            .await
    };
    assert_eq!(
        read("files:///a%20b.txt").await["result"]["contents"][0]["text"],
        "inside"
    );
    for uri in [
        "files:///../outside.txt",
        "files:///%2e%2e%2Foutside.txt",
        "files:///link",
        &format!("files:///{}/outside.txt", folder.path().display()),
    ] {
        assert!(
            read(uri).await["error"]["message"]
                .as_str()
                .unwrap()
                .contains("leaves the folder"),
            "{uri}"
        );
    }
}

#[tokio::test]
async fn the_axum_application_shares_its_state_with_the_mounted_server() {
    let server =
        Process::start(Command::new(env!("CARGO_BIN_EXE_example-axum")).arg("127.0.0.1:0"));
    let http = server.http().await;
    assert_eq!(
        http.exchange(&call(1, "add", json!({"amount": 3}))).await["result"]["structuredContent"],
        json!({"result": 3})
    );
    http.session("2025-11-25")
        .await
        .request(
            1,
            "tools/call",
            json!({"name": "add", "arguments": {"amount": 4}}),
        )
        .await;
    assert_eq!(
        http.to(reqwest::Method::GET, "/")
            .send()
            .await
            .unwrap()
            .text()
            .await
            .unwrap(),
        "The tally is 7."
    );
}

#[tokio::test]
async fn one_rmcp_server_has_its_own_tools_and_ours_with_their_checks() {
    let mut server = Process::start(&mut Command::new(env!("CARGO_BIN_EXE_example-rmcp")));
    assert_eq!(
        text(&server.exchange(&call(1, "status", json!({}))).await),
        "up"
    );
    let tools = &server.exchange(&request(2, "tools/list", json!({}))).await["result"]["tools"];
    assert_eq!(
        tools[0]["inputSchema"]["properties"]["times"],
        json!({"type": "integer", "minimum": 0, "maximum": 10})
    );
    assert!(
        text(
            &server
                .exchange(&call(3, "repeat", json!({"word": "", "times": 1})))
                .await
        )
        .contains("/word")
    );

    let params = json!({"name": "repeat", "arguments": {"word": "a", "times": "2"}, "_meta": {"progressToken": "p"}});
    assert_eq!(
        server.exchange(&request(4, "tools/call", params)).await["params"]["progressToken"],
        "p"
    );
    assert_eq!(
        server.next().await.unwrap()["result"]["structuredContent"],
        json!({"result": ["a", "a"]})
    );
}
