//! Resources and prompts.

use mcpwright::prelude::*;
use mcpwright::{Value, json};

use super::{PNG, embedded_text};

#[mcp_type]
struct Setting {
    context: String,
}

pub struct Library;

#[mcp_server]
impl Library {
    /// Fixed text.
    #[mcp_resource(uri = "test://static-text", mime_type = "text/plain")]
    async fn static_text(&self) -> &'static str {
        "This is the content of the static text resource."
    }

    /// A fixed image.
    #[mcp_resource(uri = "test://static-binary", mime_type = "image/png")]
    async fn static_binary(&self) -> Vec<u8> {
        PNG.to_vec()
    }

    /// Something to subscribe to.
    #[mcp_resource(uri = "test://watched-resource")]
    async fn watched(&self) -> &'static str {
        "Watched."
    }

    /// Data for an id.
    #[mcp_resource(uri = "test://template/{id}/data", mime_type = "application/json")]
    async fn template_data(&self, id: String) -> Value {
        json!({"id": id, "templateTest": true, "data": format!("Data for ID: {id}")})
    }

    /// A prompt with no arguments.
    #[mcp_prompt]
    async fn test_simple_prompt(&self) -> &'static str {
        "This is a simple prompt for testing."
    }

    /// A prompt with two arguments.
    #[mcp_prompt]
    async fn test_prompt_with_arguments(&self, arg1: String, arg2: String) -> String {
        format!("Prompt with arguments: arg1='{arg1}', arg2='{arg2}'")
    }

    /// A prompt that embeds a resource.
    #[mcp_prompt]
    async fn test_prompt_with_embedded_resource(
        &self,
        #[schema(rename = "resourceUri")] uri: String,
    ) -> Vec<Message> {
        let resource = embedded_text(&uri, "Embedded resource content for testing.");
        vec![
            Message::user(resource),
            Message::user("Please process the embedded resource above."),
        ]
    }

    /// A prompt with an image.
    #[mcp_prompt]
    async fn test_prompt_with_image(&self) -> Vec<Message> {
        vec![
            Message::user(Content::image(PNG, "image/png")),
            Message::user("Please analyze the image above."),
        ]
    }

    /// A prompt that asks first.
    #[mcp_prompt]
    async fn test_input_required_result_prompt(
        &self,
        #[ask(Form::new("What context should the prompt use?"))] user_context: Setting,
    ) -> String {
        format!("Use this context: {}", user_context.context)
    }
}
