//! Tools that run as tasks.

use std::time::Duration;

use mcpwright::prelude::*;
use tokio::time::sleep;

use super::Name;

pub struct Tasks;

#[mcp_server]
impl Tasks {
    /// Greets at once.
    #[mcp_tool]
    async fn greet(&self, name: String) -> String {
        format!("Hello, {name}!")
    }

    /// Sleeps.
    #[mcp_tool(task = "optional")]
    async fn slow_compute(&self, seconds: u32, label: Option<String>) -> String {
        sleep(Duration::from_secs(seconds.into())).await;
        format!("Computed {}.", label.unwrap_or_default())
    }

    /// Fails after a second.
    #[mcp_tool(task = "required")]
    async fn failing_job(&self) -> Result<(), &'static str> {
        sleep(Duration::from_secs(1)).await;
        Err("The job failed.")
    }

    /// Panics.
    #[mcp_tool(task = "optional")]
    async fn protocol_error_job(&self) {
        panic!("this job always panics");
    }

    /// Asks midway.
    #[mcp_tool(task = "required")]
    async fn confirm_delete(&self, task: Task, filename: String) -> Result<String, ToolError> {
        let Confirmed = task
            .ask(Confirm::new(format!("Delete {filename}?")))
            .await?;
        Ok(format!("Deleted {filename}."))
    }

    /// Asks two things at once, midway.
    #[mcp_tool(task = "required")]
    async fn multi_input(&self, task: Task) -> Result<String, ToolError> {
        let ask = |message| task.ask::<Name>(Form::new(message));
        let (first, second) = tokio::try_join!(ask("First?"), ask("Second?"))?;
        Ok(format!("{} and {}", first.name, second.name))
    }

    /// Asks, and then becomes a task.
    #[mcp_tool(task = "required")]
    async fn test_tool_with_task(
        &self,
        #[ask(Form::new("What is your name?"))] user_name: Name,
    ) -> String {
        format!("Hello, {}!", user_name.name)
    }
}
