//! One rmcp server, with a tool of its own beside one of mcpwright's.

use mcpwright::prelude::{mcp_tool, routes};
use mcpwright::rmcp::ToolRouterExt;
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};

/// Repeats a word.
#[mcp_tool(read_only)]
async fn repeat(
    context: mcpwright::Context,
    #[schema(min_length = 1)] word: String,
    #[schema(maximum = 10)] times: usize,
) -> Vec<String> {
    context.progress(1.0, Some(1.0));
    vec![word; times]
}

struct App {
    tools: ToolRouter<Self>,
}

#[tool_router]
impl App {
    #[tool(description = "Says that the server is up.")]
    fn status(&self) -> String {
        "up".to_owned()
    }
}

#[tool_handler(router = self.tools)]
impl ServerHandler for App {}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let tools = App::tool_router().with_mcpwright(routes![repeat])?;
    App { tools }
        .serve(rmcp::transport::stdio())
        .await?
        .waiting()
        .await?;
    Ok(())
}
