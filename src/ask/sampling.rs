//! Sampling: asking the client's model.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{FromAnswer, Manner, Posed};
use crate::content::fraction;
use crate::content::{object, setters};
use crate::{Content, Context, Message, Role};

/// Asks the client's model to write something.
///
/// MCP 2026-07-28 deprecates sampling in favour of calling a model's API directly; it still works there.
///
/// ```
/// use mcpwright::Sample;
///
/// let question = Sample::new("Summarise this diff: …", 300).system_prompt("Be brief.").speed_priority(0.9);
/// ```
#[derive(Clone, Debug)]
pub struct Sample(Map<String, Value>);

/// Whether the model may use the tools of a [`Sample`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ToolChoice {
    /// As it sees fit.
    Auto,
    /// It must use one.
    Required,
    /// It must not.
    None,
}

/// What the client should add to a [`Sample`] from its own context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum IncludeContext {
    /// What concerns this server.
    ThisServer,
    /// What concerns any server.
    AllServers,
}

impl Sample {
    /// One message from the user, and the most tokens that the reply may have.
    pub fn new(prompt: impl Into<Content>, max_tokens: u32) -> Self {
        Self(object([
            ("messages", json!([Message::user(prompt)])),
            ("maxTokens", max_tokens.into()),
        ]))
    }

    /// Adds a message of text, an image or audio.
    #[must_use]
    pub fn message(self, message: Message) -> Self {
        self.push("messages", json!(message))
    }

    setters! {
        /// The system prompt, which the client may change or leave out.
        system_prompt(String) => "systemPrompt";
        /// The sampling temperature.
        temperature(f64) => "temperature";
        /// Asks for the client's context, from a client that declares `sampling.context`.
        include_context(IncludeContext) => "includeContext";
        /// Parameters for the model's provider.
        metadata(Map<String, Value>) => "metadata";
    }

    /// Adds a sequence at which the model stops.
    #[must_use]
    pub fn stop_sequence(self, sequence: impl Into<String>) -> Self {
        self.push("stopSequences", sequence.into().into())
    }

    /// Parts of the names of models to prefer, best first.
    #[must_use]
    pub fn model_hints(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.prefer(
            "hints",
            names
                .into_iter()
                .map(|name| json!({"name": name.into()}))
                .collect(),
        )
    }

    /// How much a low cost matters, from 0 to 1.
    #[must_use]
    pub fn cost_priority(self, priority: f64) -> Self {
        self.prefer("costPriority", fraction(priority))
    }

    /// How much speed matters, from 0 to 1.
    #[must_use]
    pub fn speed_priority(self, priority: f64) -> Self {
        self.prefer("speedPriority", fraction(priority))
    }

    /// How much capability matters, from 0 to 1.
    #[must_use]
    pub fn intelligence_priority(self, priority: f64) -> Self {
        self.prefer("intelligencePriority", fraction(priority))
    }

    /// Offers the model a tool, through a client that declares `sampling.tools`.
    #[must_use]
    pub fn tool(
        self,
        name: impl Into<String>,
        description: impl Into<String>,
        input_schema: Value,
    ) -> Self {
        self.push("tools", json!({"name": name.into(), "description": description.into(), "inputSchema": input_schema}))
    }

    /// Says whether the model must use a tool.
    #[must_use]
    pub fn tool_choice(mut self, choice: ToolChoice) -> Self {
        self.0
            .insert("toolChoice".to_owned(), json!({"mode": choice}));
        self
    }

    /// Continues after a reply that used tools: adds the reply, and `run`'s result for each use in it.
    #[must_use]
    pub fn after_tools(
        self,
        reply: &Sampled,
        mut run: impl FnMut(&ToolUse) -> Result<Content, String>,
    ) -> Self {
        let result = |used: ToolUse| {
            let outcome = run(&used);
            json!({"type": "tool_result", "toolUseId": used.id, "isError": outcome.is_err(), "content": [outcome.unwrap_or_else(Content::text)]})
        };
        let results: Vec<_> = reply.tool_uses().map(result).collect();
        self.push(
            "messages",
            json!({"role": Role::Assistant, "content": reply.content}),
        )
        .push("messages", json!({"role": Role::User, "content": results}))
    }

    fn push(mut self, member: &str, item: Value) -> Self {
        if let Value::Array(items) = self.0.entry(member).or_insert_with(|| json!([])) {
            items.push(item);
        }
        self
    }

    fn prefer(mut self, member: &str, value: Value) -> Self {
        self.0
            .entry("modelPreferences")
            .or_insert_with(|| json!({}))[member] = value;
        self
    }
}

/// The model's reply.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sampled {
    /// Its blocks: text, images, audio and uses of tools.
    pub content: Vec<Content>,
    /// The model that wrote it.
    pub model: String,
    /// Why it stopped, such as `endTurn`, `maxTokens` or `toolUse`.
    pub stop_reason: Option<String>,
}

/// The model's wish to call a tool that it was offered. Its input has not been validated.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub struct ToolUse {
    /// Tells this use from others.
    pub id: String,
    /// The tool's name.
    pub name: String,
    /// Its arguments.
    pub input: Map<String, Value>,
}

impl Sampled {
    /// Its text blocks, joined.
    pub fn text(&self) -> String {
        self.content.iter().filter_map(Content::as_text).collect()
    }

    /// Its uses of tools.
    pub fn tool_uses(&self) -> impl Iterator<Item = ToolUse> {
        self.content
            .iter()
            .filter_map(|block| ToolUse::deserialize(block.as_json()).ok())
    }
}

/// A reply of plain text, for calling a handler from a test.
impl From<&str> for Sampled {
    fn from(text: &str) -> Self {
        Self {
            content: vec![text.into()],
            ..Self::default()
        }
    }
}

impl FromAnswer for Sampled {
    type Question = Sample;

    const MANNER: Manner = Manner::Sampling;

    fn pose(question: Sample) -> Result<Posed<Self>, String> {
        if message_blocks(&question.0)
            .any(|block| block["type"] == "resource" || block["type"] == "resource_link")
        {
            return Err(
                "a sampling message holds text, images and audio, not resources".to_owned(),
            );
        }
        Ok(Posed::Ask(question.0))
    }

    fn read(_: &Map<String, Value>, result: &Value, _: &Context) -> Option<Self> {
        let block = |block: &Value| {
            let is_whole = match block["type"].as_str()? {
                "text" => block["text"].is_string(),
                "image" | "audio" => block["data"].is_string() && block["mimeType"].is_string(),
                "tool_use" => ToolUse::deserialize(block).is_ok(),
                _ => false,
            };
            block.as_object().filter(|_| is_whole).cloned().map(Content)
        };
        Role::deserialize(&result["role"]).ok()?;
        Some(Self {
            content: blocks(result).iter().map(block).collect::<Option<_>>()?,
            model: result["model"].as_str()?.to_owned(),
            stop_reason: result["stopReason"].as_str().map(str::to_owned),
        })
    }
}

pub(super) fn uses_tools(params: &Map<String, Value>) -> bool {
    params.contains_key("tools")
        || params.contains_key("toolChoice")
        || message_blocks(params).any(|block| block["type"] == "tool_result")
}

fn message_blocks(params: &Map<String, Value>) -> impl Iterator<Item = &Value> {
    params
        .get("messages")
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .flat_map(blocks)
}

/// A message's content is one block or a list of them.
fn blocks(message: &Value) -> &[Value] {
    message["content"]
        .as_array()
        .map_or(std::slice::from_ref(&message["content"]), Vec::as_slice)
}
