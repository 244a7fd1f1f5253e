use mcpwright::prelude::*;
use mcpwright::rmcp::ToolRouterExt;
use mcpwright::{Caller, json};
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::handler::server::tool::ToolCallContext;
use rmcp::model::{CallToolRequestParams, CallToolResponse};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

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

#[mcp_tool]
fn describe_request(context: Context) -> String {
    json!([
        context.caller().subject(),
        context.headers().unwrap()["x-region"].to_str().unwrap(),
        context.meta()["trace"],
    ])
    .to_string()
}

/// Gives each call the parts that rmcp's HTTP transport would, behind a layer that names the caller.
struct BehindHttp(ToolRouter<Self>);

impl ServerHandler for BehindHttp {
    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        mut context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let request = axum::http::Request::builder()
            .header("x-region", "north")
            .extension(Caller::new("reader"));
        let (parts, ()) = request.body(()).unwrap().into_parts();
        context.extensions.insert(parts);
        self.0
            .call(ToolCallContext::new(self, params, context))
            .await
    }
}

#[tokio::test]
async fn a_tool_sees_the_caller_the_headers_and_the_meta_that_rmcp_got() {
    let router = ToolRouter::new().with_mcpwright(routes![describe_request]);
    let (near, far) = tokio::io::duplex(4096);
    let (server, client) = tokio::join!(BehindHttp(router.unwrap()).serve(far), ().serve(near));
    let (_server, client) = (server.unwrap(), client.unwrap());

    let params = json!({"name": "describe_request", "_meta": {"trace": 7}});
    let result = client.call_tool(serde_json::from_value(params).unwrap());
    assert_eq!(
        json!(result.await.unwrap())["content"][0]["text"],
        r#"["reader","north",7]"#
    );
}
