//! Tools that ask: elicitation, sampling and roots.

use mcpwright::prelude::*;
use mcpwright::{FormError, FormValues, RawForm, json};

use super::Name;

#[mcp_type]
struct Color {
    color: String,
}

#[mcp_type]
#[derive(Debug)]
struct Account {
    /// User's response
    username: String,
    /// User's email address
    email: String,
}

#[mcp_type]
#[derive(Debug)]
struct Profile {
    #[schema(default = "John Doe")]
    name: String,
    #[schema(default = 30)]
    age: u8,
    #[schema(default = 95.5)]
    score: f64,
    #[schema(default = Status::Active)]
    status: Status,
    #[schema(default = true)]
    verified: bool,
}

#[mcp_type]
#[derive(Debug)]
#[serde(rename_all = "lowercase")]
enum Status {
    Active,
    Inactive,
    Pending,
}

pub struct Questions {
    /// Raw, as one of its five kinds of choice is a deprecated one that no type derives.
    choices: RawForm,
}

impl Questions {
    pub fn new() -> Result<Self, FormError> {
        let options = json!({"type": "string", "enum": ["option1", "option2", "option3"]});
        let titled = [1, 2, 3]
            .map(|n| json!({"const": format!("value{n}"), "title": format!("Choice {n}")}));
        let fields = json!({
            "untitledSingle": options,
            "titledSingle": {"type": "string", "oneOf": titled},
            "legacyEnum": {"type": "string", "enum": ["opt1", "opt2", "opt3"], "enumNames": ["One", "Two", "Three"]},
            "untitledMulti": {"type": "array", "items": options},
            "titledMulti": {"type": "array", "items": {"anyOf": titled}},
        });
        Ok(Self {
            choices: RawForm::new("Choose.", json!({"type": "object", "properties": fields}))?,
        })
    }
}

#[mcp_server]
impl Questions {
    /// Passes a prompt to the client's model.
    #[mcp_tool]
    async fn test_sampling(
        &self,
        prompt: String,
        #[ask(Sample::new(prompt.as_str(), 100))] reply: Sampled,
    ) -> String {
        format!("LLM response: {}", reply.text())
    }

    /// Asks for an account.
    #[mcp_tool]
    async fn test_elicitation(
        &self,
        message: String,
        #[ask(Form::new(&message))] account: Answer<Account>,
    ) -> String {
        format!("User response: {account:?}")
    }

    /// Asks with a default in every field.
    #[mcp_tool]
    async fn test_elicitation_sep1034_defaults(
        &self,
        #[ask(Form::new("Check your profile."))] profile: Answer<Profile>,
    ) -> String {
        format!("Elicitation completed: {profile:?}")
    }

    /// Asks with every kind of choice.
    #[mcp_tool]
    async fn test_elicitation_sep1330_enums(
        &self,
        #[ask(self.choices.clone())] chosen: Answer<FormValues>,
    ) -> String {
        format!("Elicitation completed: {chosen:?}")
    }

    /// Asks for a name.
    #[mcp_tool]
    async fn test_input_required_result_elicitation(
        &self,
        #[ask(Form::new("What is your name?"))] user_name: Name,
    ) -> String {
        format!("Hello, {}!", user_name.name)
    }

    /// Asks the model a question.
    #[mcp_tool]
    async fn test_input_required_result_sampling(
        &self,
        #[ask(Sample::new("What is the capital of France?", 100))] capital_question: Sampled,
    ) -> String {
        capital_question.text()
    }

    /// Asks for the roots.
    #[mcp_tool]
    async fn test_input_required_result_list_roots(
        &self,
        #[ask(ListRoots)] client_roots: Roots,
    ) -> String {
        format!("{client_roots:?}")
    }

    /// Runs only when its state comes back.
    #[mcp_tool]
    async fn test_input_required_result_request_state(
        &self,
        #[ask(Confirm::new("Please confirm"))] _confirm: Confirmed,
    ) -> &'static str {
        "state-ok"
    }

    /// Runs only when its state comes back unaltered.
    #[mcp_tool]
    async fn test_input_required_result_tampered_state(
        &self,
        #[ask(Confirm::new("Go on?"))] _confirm: Confirmed,
    ) {
    }

    /// Asks three things in one round.
    #[mcp_tool]
    async fn test_input_required_result_multiple_inputs(
        &self,
        #[ask(Form::new("What is your name?"))] user_name: Name,
        #[ask(Sample::new("Generate a greeting", 50))] greeting: Sampled,
        #[ask(ListRoots)] client_roots: Roots,
    ) -> String {
        format!(
            "{} {}, you have {} roots.",
            greeting.text(),
            user_name.name,
            client_roots.len()
        )
    }

    /// Asks in two rounds, as the second question uses the first answer.
    #[mcp_tool]
    async fn test_input_required_result_multi_round(
        &self,
        #[ask(Form::new("Step 1: What is your name?"))] step1: Name,
        #[ask(Form::new(format!("Step 2: What is your favorite color, {}?", step1.name)))]
        step2: Color,
    ) -> String {
        format!("{} likes {}.", step1.name, step2.color)
    }

    /// Asks only what the client can answer.
    #[mcp_tool]
    async fn test_input_required_result_capabilities(
        &self,
        #[ask(Form::new("What is your name?"))] name: Answer<Name>,
        #[ask(Sample::new("Generate a greeting", 50))] greeting: Answer<Sampled>,
    ) -> String {
        format!(
            "Named: {}. Greeted: {}.",
            name.accepted().is_some(),
            greeting.accepted().is_some()
        )
    }

    /// Needs sampling.
    #[mcp_tool]
    async fn test_missing_capability(
        &self,
        #[ask(Sample::new("Say hello.", 20))] reply: Sampled,
    ) -> String {
        reply.text()
    }

    /// Asks for a color, if it can.
    #[mcp_tool]
    async fn test_streaming_elicitation(
        &self,
        #[ask(Form::new("Which color?"))] choice: Answer<Color>,
    ) -> String {
        choice
            .accepted()
            .map(|choice| choice.color)
            .unwrap_or_default()
    }
}
