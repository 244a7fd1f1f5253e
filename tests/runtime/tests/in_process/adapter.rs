use mcpwright::prelude::*;
use mcpwright::rmcp::ToolRouterExt;
use rmcp::handler::server::router::tool::ToolRouter;

#[mcp_tool(task = "optional")]
fn plain() {}

#[mcp_tool]
fn asking(#[ask(ListRoots)] _roots: Roots) {}

#[mcp_tool(task = "required")]
fn long() {}

#[mcp_tool(scopes = ["admin"])]
fn guarded() {}

#[mcp_prompt]
fn greeting() -> &'static str {
    "Hello"
}

#[test]
fn what_rmcp_cannot_serve_is_refused_when_it_is_added() {
    let router = ToolRouter::<()>::new()
        .with_mcpwright(routes![plain])
        .unwrap();
    let report = router
        .with_mcpwright(routes![plain, asking, long, guarded, greeting])
        .unwrap_err()
        .to_string();
    let named: Vec<_> = report
        .lines()
        .map(|line| line.split('`').nth(1).unwrap())
        .collect();
    assert_eq!(named, ["plain", "asking", "long", "guarded", "greeting"]);
}
