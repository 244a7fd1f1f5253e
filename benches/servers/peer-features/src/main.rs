//! The routes of the `features` server that rmcp can also serve.

mod tools;

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::handler::server::router::prompt::PromptRouter;
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::model::*;
use rmcp::service::{RequestContext, SubscriptionContext, SubscriptionSink};
use rmcp::task_manager::TaskManager;
use rmcp::{RoleServer, ServerHandler, prompt_handler, tool_handler};
use tokio::sync::Mutex;

type Context = RequestContext<RoleServer>;

struct App {
    tools: ToolRouter<Self>,
    prompts: PromptRouter<Self>,
    codec: RequestStateCodec,
    tasks: TaskManager,
    subscribers: Mutex<Vec<SubscriptionSink>>,
}

#[tool_handler(router = self.tools)]
#[prompt_handler(router = self.prompts)]
impl ServerHandler for App {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_tools()
            .enable_prompts()
            .enable_completions();
        ServerConfig::new(
            capabilities
                .enable_tasks()
                .enable_resources()
                .enable_resources_subscribe()
                .build(),
        )
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let bytes = request
            .uri
            .strip_prefix("blob://")
            .and_then(|bytes| bytes.parse().ok());
        let bytes = bytes.ok_or_else(|| ErrorData::resource_not_found("no such blob", None))?;
        let blob = ResourceContents::blob(BASE64_STANDARD.encode(vec![0_u8; bytes]), request.uri);
        Ok(ReadResourceResult::new(vec![blob]).into())
    }

    async fn complete(
        &self,
        request: CompleteRequestParams,
        _: Context,
    ) -> Result<CompleteResult, ErrorData> {
        let words = (0..request.argument.value.len()).map(|index| format!("word{index}"));
        let words = CompletionInfo::new(words.collect())
            .map_err(|error| ErrorData::internal_error(error, None))?;
        Ok(CompleteResult::new(words))
    }

    async fn get_task(
        &self,
        request: GetTaskParams,
        _: Context,
    ) -> Result<GetTaskResult, ErrorData> {
        Ok(GetTaskResult::new(self.tasks.get_task(&request.task_id)?))
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        Some(requested.clone())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        self.subscribers.lock().await.push(context.sink().clone());
        context.cancelled().await;
        Ok(())
    }
}

fn main() -> tuning::Outcome {
    tuning::run(App {
        tools: App::tool_router(),
        prompts: App::prompt_router(),
        codec: RequestStateCodec::try_new([7; 32])?,
        tasks: TaskManager::new(),
        subscribers: Mutex::default(),
    })
}
