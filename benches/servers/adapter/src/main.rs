//! One of our tools, inside an rmcp server.

use mcpwright::rmcp::ToolRouterExt;
use mcpwright::{mcp_tool, routes};
use rmcp::handler::server::router::tool::ToolRouter;

#[mcp_tool]
async fn echo(text: String) -> String {
    text
}

struct App(ToolRouter<Self>);

#[rmcp::tool_handler(router = self.0)]
impl rmcp::ServerHandler for App {}

fn main() -> tuning::Outcome {
    tuning::run(App(ToolRouter::new().with_mcpwright(routes![echo])?))
}
