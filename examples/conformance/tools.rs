//! Tools that ask nothing.

use std::time::Duration;

use mcpwright::prelude::*;
use mcpwright::{Route, json};
use tokio::time::sleep;

use super::{PNG, embedded_text};

/// A header with no samples.
const WAV: &[u8] =
    b"RIFF$\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0@\x1f\0\0@\x1f\0\0\x01\0\x08\0data\0\0\0\0";
const PAUSE: Duration = Duration::from_millis(50);

pub struct Tools;

#[mcp_server]
impl Tools {
    /// Returns text.
    #[mcp_tool]
    async fn test_simple_text(&self) -> &'static str {
        "This is a simple text response for testing."
    }

    /// Returns an image.
    #[mcp_tool]
    async fn test_image_content(&self) -> Content {
        Content::image(PNG, "image/png")
    }

    /// Returns a sound.
    #[mcp_tool]
    async fn test_audio_content(&self) -> Content {
        Content::audio(WAV, "audio/wav")
    }

    /// Returns an embedded resource.
    #[mcp_tool]
    async fn test_embedded_resource(&self) -> Content {
        embedded_text(
            "test://embedded-resource",
            "This is an embedded resource content.",
        )
    }

    /// Returns text, an image and a resource.
    #[mcp_tool]
    async fn test_multiple_content_types(&self) -> Result<Vec<Content>, ToolError> {
        let data = ResourceContents::json(&json!({"test": "data", "value": 123}))?;
        let resource = Content::embedded("test://mixed-content-resource", data);
        Ok(vec![
            "Multiple content types test:".into(),
            Content::image(PNG, "image/png"),
            resource,
        ])
    }

    /// Always fails.
    #[mcp_tool]
    async fn test_error_handling(&self) -> Result<(), &'static str> {
        Err("This tool intentionally returns an error for testing")
    }

    /// Logs three times.
    #[mcp_tool]
    async fn test_tool_with_logging(&self, context: Context) -> &'static str {
        for message in [
            "Tool execution started",
            "Tool processing data",
            "Tool execution completed",
        ] {
            context.log(LogLevel::Info, message);
            sleep(PAUSE).await;
        }
        "Logged."
    }

    /// Logs, if the client asked for that.
    #[mcp_tool]
    async fn test_logging_tool(&self, context: Context) -> &'static str {
        self.test_tool_with_logging(context).await
    }

    /// Reports progress three times.
    #[mcp_tool]
    async fn test_tool_with_progress(&self, context: Context) -> &'static str {
        for done in [0.0, 50.0, 100.0] {
            context.progress(done, Some(100.0));
            sleep(PAUSE).await;
        }
        "Done."
    }

    /// Answers after a pause.
    #[mcp_tool]
    async fn test_reconnection(&self) -> &'static str {
        sleep(PAUSE).await;
        "Done."
    }

    /// Takes an argument that is mirrored in a header.
    #[mcp_tool]
    async fn test_custom_header(&self, #[schema(header = "Region")] region: String) -> String {
        region
    }

    /// Adds a tool, and removes it again.
    #[mcp_tool]
    async fn test_trigger_tool_change(&self, context: Context) -> Result<(), mcpwright::Error> {
        let definition = json!({"name": "transient", "description": "Comes and goes.", "inputSchema": {"type": "object"}});
        add_and_remove(&context, Route::tool(definition, async |_, _| Ok(())))
    }

    /// Adds a prompt, and removes it again.
    #[mcp_tool]
    async fn test_trigger_prompt_change(&self, context: Context) -> Result<(), mcpwright::Error> {
        let definition = json!({"name": "transient", "description": "Comes and goes."});
        add_and_remove(
            &context,
            Route::prompt(definition, async |_, _| Ok("Hello.")),
        )
    }
}

/// A route that stayed would belong to this replica alone, and the replicas' lists would differ.
fn add_and_remove(context: &Context, route: Route) -> Result<(), mcpwright::Error> {
    let (kind, key) = (route.kind(), route.key().to_owned());
    context.server().add(route)?;
    context.server().remove(kind, &key);
    Ok(())
}

pub fn with_raw_schema() -> Route {
    let text = json!({"type": "string"});
    let definition = json!({
        "name": "json_schema_2020_12_tool",
        "description": "Tool with JSON Schema 2020-12 features",
        "inputSchema": {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "type": "object",
            "$defs": {
                "address": {"$anchor": "addressDef", "type": "object", "properties": {"street": text, "city": text}},
            },
            "properties": {
                "name": text,
                "address": {"$ref": "#/$defs/address"},
                "contactMethod": {"type": "string", "enum": ["phone", "email"]},
                "phone": text,
                "email": text,
            },
            "allOf": [{"anyOf": [{"required": ["phone"]}, {"required": ["email"]}]}],
            "if": {"properties": {"contactMethod": {"const": "phone"}}, "required": ["contactMethod"]},
            "then": {"required": ["phone"]},
            "else": {"required": ["email"]},
            "additionalProperties": false,
        },
    });
    Route::tool(definition, async |arguments, _| {
        Ok(ToolResult::structured(&arguments))
    })
}
