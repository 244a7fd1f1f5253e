use std::time::Duration;

use mcpwright::prelude::*;
use mcpwright::testing::Client;
use mcpwright::{CacheHint, Caller, Kind, Revision, Route, Routes, json};
use mcpwright_runtime_tests::Recorded;

use super::{BOTH_ERAS, connect, latest, server};

fn tool(name: &str) -> Route {
    Route::tool(
        json!({"name": name, "inputSchema": {"type": "object"}}),
        async |_, _| Ok(()),
    )
}

fn tools(count: usize) -> Routes {
    (0..count)
        .rev()
        .map(|index| tool(&format!("tool{index}")))
        .collect()
}

#[mcp_prompt(scopes = ["staff"])]
fn internal(urgent: bool) -> String {
    urgent.to_string()
}

#[mcp_resource(uri = "pay://{name}", scopes = ["staff"], cache_ttl = "1m", cache_public)]
fn pay(name: String) -> String {
    name
}

#[tokio::test]
async fn lists_come_in_registration_order_and_in_one_page_by_default() {
    let client = latest(server(tools(600))).await;
    let page = client.request("tools/list", json!({})).await.unwrap();
    assert_eq!(
        (
            &page["tools"][0]["name"],
            &page["tools"][599]["name"],
            page.get("nextCursor")
        ),
        (&json!("tool599"), &json!("tool0"), None)
    );
    assert_eq!(
        (&page["ttlMs"], &page["cacheScope"]),
        (&json!(0), &json!("private"))
    );
}

#[tokio::test]
async fn a_cursor_holds_while_other_entries_come_and_go() {
    for revision in Revision::ALL {
        let server = server(tools(5))
            .advertise(Kind::Prompt)
            .limits(|limits| limits.page_size = 2);
        let (handle, client) = (server.handle(), connect(server, revision).await);
        assert_eq!(client.tools().await.unwrap().len(), 5);
        let cursor =
            json!({"cursor": client.request("tools/list", json!({})).await.unwrap()["nextCursor"]});
        handle.remove(Kind::Tool, "tool4");
        assert_eq!(
            client.request("tools/list", cursor.clone()).await.unwrap()["tools"][0]["name"],
            "tool2"
        );
        for (method, bad) in [
            ("prompts/list", cursor),
            ("tools/list", json!({"cursor": "junk"})),
            ("tools/list", json!({"cursor": 2})),
        ] {
            assert_eq!(client.request(method, bad).await.unwrap_err().code, -32602);
        }
    }
}

#[tokio::test]
async fn clients_hear_of_routes_added_and_removed() {
    for revision in Revision::ALL {
        let server = server(tool("first"));
        let (handle, client) = (server.handle(), connect(server, revision).await);
        client.subscribe(&[]).await.unwrap();
        handle.add(tool("second")).unwrap();
        client
            .notification("notifications/tools/list_changed")
            .await;
        assert!(client.call("second", json!({})).await.is_ok());

        assert!(
            handle
                .add(Routes::from_iter([tool("third"), tool("first")]))
                .unwrap_err()
                .to_string()
                .contains("twice")
        );
        assert!(handle.remove(Kind::Tool, "second") && !handle.remove(Kind::Tool, "third"));
        client
            .notification("notifications/tools/list_changed")
            .await;
        assert_eq!(client.tools().await.unwrap().len(), 1);
    }
}

#[tokio::test]
async fn capabilities_follow_what_is_registered() {
    let capabilities = async |server| latest(server).await.introduction()["capabilities"].clone();
    assert_eq!(
        capabilities(server(tool("a"))).await,
        json!({"logging": {}, "tools": {"listChanged": true}})
    );
    assert_eq!(
        capabilities(server(routes![pay]).without_list_changes()).await["resources"],
        json!({"listChanged": false, "subscribe": true})
    );
    assert_eq!(
        capabilities(server(routes![pay]).without_subscriptions()).await["resources"],
        json!({"listChanged": true, "subscribe": false})
    );
}

#[test]
fn every_mistake_is_reported_at_once_with_its_route() {
    let bad_schema = Route::tool(
        json!({"name": "b", "inputSchema": {"type": "object", "minProperties": "x"}}),
        async |_, _| Ok(()),
    );
    let bad_template = Route::resource(
        json!({"name": "c", "uriTemplate": "c://{"}),
        async |_, _| Ok(""),
    );
    let routes = Routes::from_iter([tool("a"), tool("a"), bad_schema, bad_template])
        .configure("nothing", |route| route);
    let report = server(routes)
        .store("mysql://x")
        .limits(|limits| limits.definition_bytes = 60)
        .contract()
        .unwrap_err()
        .to_string();
    for expected in [
        "tool `a` is registered twice",
        "tool `b`: inputSchema/minProperties",
        "resource `c://{`: a `{` is never",
        "no route `nothing`",
        "a store is",
        "definition_bytes",
    ] {
        assert!(report.contains(expected), "no {expected:?} in {report}");
    }
}

#[tokio::test]
async fn scopes_govern_listing_use_completion_and_subscriptions() {
    for revision in BOTH_ERAS {
        let staff = connect(
            server(routes![internal, pay]).cache_lists(CacheHint::public(Duration::from_secs(5))),
            revision,
        )
        .await;
        let guest = Recorded(
            Client::builder()
                .revision(revision)
                .caller(Caller::new("guest"))
                .connect_beside(&staff)
                .await,
        );
        assert_eq!(
            (
                staff.prompts().await.unwrap().len(),
                staff.templates().await.unwrap().len()
            ),
            (1, 1)
        );
        assert_eq!(
            (
                guest.prompts().await.unwrap().len(),
                guest.templates().await.unwrap().len()
            ),
            (0, 0)
        );
        assert_eq!(
            guest
                .prompt("internal", json!({"urgent": "true"}))
                .await
                .unwrap_err()
                .code,
            403
        );
        assert_eq!(guest.read("pay://ada").await.unwrap_err().code, 403);
        assert_eq!(
            guest
                .complete("internal", "urgent", "")
                .await
                .unwrap_err()
                .code,
            403
        );
        if revision.is_stateless() {
            guest.subscribe(&["pay://ada"]).await.unwrap();
            assert!(
                !guest
                    .transcript()
                    .last()
                    .unwrap()
                    .to_string()
                    .contains("pay://ada")
            );
            assert_eq!(
                staff.read("pay://ada").await.unwrap()["cacheScope"],
                "private"
            );
            assert_eq!(
                staff.request("prompts/list", json!({})).await.unwrap()["cacheScope"],
                "private"
            );
            assert_eq!(
                staff.request("server/discover", json!({})).await.unwrap()["cacheScope"],
                "public"
            );
        } else {
            assert_eq!(guest.subscribe(&["pay://ada"]).await.unwrap_err().code, 403);
        }
    }
}

#[test]
fn a_snapshot_allows_additions_and_catches_a_removal() {
    let snapshot = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&snapshot, server(tools(2)).contract().unwrap().to_string()).unwrap();
    mcpwright::testing::assert_compatible(&server(tools(3)), &snapshot);

    let panic = std::panic::catch_unwind(|| {
        mcpwright::testing::assert_compatible(&server(tools(1)), &snapshot)
    });
    assert!(
        panic
            .unwrap_err()
            .downcast_ref::<String>()
            .unwrap()
            .contains("tool1")
    );
}
