//! The tools and the prompt.

use rmcp::handler::server::tool::{InputResponses, RequestState};
use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::model::*;
use rmcp::task_manager::TaskOptions;
use rmcp::{prompt, prompt_router, tool, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::App;

/// Declares arguments that are one property.
macro_rules! arguments {
    ($($name:ident { $field:ident: $ty:ty })*) => {$(
        #[derive(Deserialize, JsonSchema)]
        struct $name {
            $field: $ty,
        }
    )*};
}

arguments! {
    Text { text: String }
    Numbers { numbers: Vec<u32> }
    Shapes { shapes: Vec<Shape> }
    Steps { steps: u64 }
    Bytes { bytes: usize }
    Count { count: usize }
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Shape {
    Dot,
    Square { side: u32 },
    Rectangle { width: u32, height: u32 },
}

#[derive(Serialize, JsonSchema)]
struct Line {
    number: usize,
    text: String,
}

#[derive(Serialize, JsonSchema)]
struct Lines {
    lines: Vec<Line>,
}

fn text_result(text: String) -> CallToolResult {
    CallToolResult::success(vec![ContentBlock::text(text)])
}

#[tool_router(vis = "pub")]
impl App {
    #[tool]
    async fn echo(&self, input: Parameters<Text>) -> String {
        input.0.text
    }

    #[tool]
    fn echo_sync(&self, input: Parameters<Text>) -> String {
        input.0.text
    }

    /// What a plain function gets from mcpwright: it may block, and delay nothing else.
    #[tool]
    async fn echo_blocking(&self, input: Parameters<Text>) -> Result<String, String> {
        tokio::task::spawn_blocking(|| input.0.text)
            .await
            .map_err(|error| error.to_string())
    }

    #[tool]
    async fn echo_later(&self, input: Parameters<Text>) -> String {
        tokio::time::sleep(std::time::Duration::from_millis(1)).await;
        input.0.text
    }

    #[tool]
    async fn total(&self, input: Parameters<Numbers>) -> String {
        input.0.numbers.iter().sum::<u32>().to_string()
    }

    #[tool]
    async fn area(&self, input: Parameters<Shapes>) -> String {
        let area = |shape: &Shape| match *shape {
            Shape::Dot => 0,
            Shape::Square { side } => side * side,
            Shape::Rectangle { width, height } => width * height,
        };
        input.0.shapes.iter().map(area).sum::<u32>().to_string()
    }

    #[tool]
    async fn compute(&self, input: Parameters<Steps>) -> String {
        (0..input.0.steps)
            .fold(0_u64, |mix, step| (mix ^ step).wrapping_mul(1_000_003))
            .to_string()
    }

    #[tool]
    async fn text(&self, input: Parameters<Bytes>) -> String {
        "x".repeat(input.0.bytes)
    }

    #[tool]
    async fn lines(&self, input: Parameters<Count>) -> Json<Lines> {
        let lines = (0..input.0.count).map(|number| Line {
            number,
            text: "x".repeat(75),
        });
        Json(Lines {
            lines: lines.collect(),
        })
    }

    /// The state is signed and bound to the argument. rmcp does not encrypt it or make it single-use.
    #[tool]
    async fn confirm(
        &self,
        input: Parameters<Text>,
        RequestState(state): RequestState,
        InputResponses(answers): InputResponses,
    ) -> Result<CallToolResponse, ErrorData> {
        let options = SealOptions::new().associated_data(input.0.text.as_bytes());
        let is_accepted = answers
            .is_some_and(|answers| answers.get("ok").is_some_and(|ok| ok["action"] == "accept"));
        if is_accepted
            && state.is_some_and(|state| {
                self.codec
                    .open_with(&state, input.0.text.as_bytes())
                    .is_ok()
            })
        {
            return Ok(text_result(input.0.text).into());
        }
        let question = ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
            meta: None,
            message: "Go on?".into(),
            requested_schema: ElicitationSchema::new(Default::default()),
        });
        let questions =
            InputRequests::from([("ok".to_owned(), InputRequest::Elicitation(question))]);
        Ok(
            InputRequiredResult::new(Some(questions), Some(self.codec.seal_with(b"ok", &options)))
                .into(),
        )
    }

    #[tool]
    async fn echo_task(&self, input: Parameters<Text>) -> Result<CallToolResponse, ErrorData> {
        let task = self.tasks.spawn(TaskOptions::new(), |_| {
            Box::pin(async { Ok(text_result(input.0.text)) })
        });
        Ok(CallToolResponse::Task(CreateTaskResult::new(task)))
    }

    #[tool]
    async fn touch(&self) -> String {
        for subscriber in self.subscribers.lock().await.iter() {
            // A subscriber that has gone needs no update.
            let _ = subscriber.notify_resource_updated("blob://1").await;
        }
        "touched".to_owned()
    }
}

#[prompt_router(vis = "pub")]
impl App {
    #[prompt]
    async fn quote(&self, input: Parameters<Text>) -> Vec<PromptMessage> {
        vec![PromptMessage::new_text(Role::User, input.0.text)]
    }
}
