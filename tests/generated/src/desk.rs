//! The generator's settings, and every kind of route.

use std::net::Ipv4Addr;
use std::sync::Arc;

use mcpwright::prelude::*;
use mcpwright::testing::{Client, Scripted, block_on};
use mcpwright::{PromptResult, Revision, json};
use serde::{Deserialize, Serialize};

// None of these may reach the generated code.
#[allow(dead_code, unused_macros)]
mod contract {
    macro_rules! vec {
        () => {};
    }
    macro_rules! env {
        () => {};
    }
    type Result = ();
    struct Option;
    struct String;
    struct Ok;
    mod std {}
    mod serde {}
    mod mcpwright {}

    ::mcpwright::include_contract!("desk");
}

#[derive(Clone, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Priority(u8);

#[mcp_type]
pub struct Style {
    language: String,
}

struct Desk;

impl contract::Handlers for Desk {
    async fn open_ticket_style_question(
        &self,
        _: &contract::OpenTicketInput,
        _: &Context,
    ) -> Result<Form<Style>, ToolError> {
        Ok(Form::new("Which language?"))
    }

    async fn open_ticket_approval_question(
        &self,
        input: &contract::OpenTicketInput,
        style: &Style,
        _: &Context,
    ) -> Result<Confirm, ToolError> {
        Ok(Confirm::new(format!(
            "Open {} in {}?",
            input.title, style.language
        )))
    }

    async fn open_ticket(
        &self,
        input: contract::OpenTicketInput,
        style: Style,
        _: Confirmed,
        _: Context,
    ) -> Result<contract::OpenTicketOutput, ToolError> {
        let is_local = input.host.as_ref().is_some_and(Ipv4Addr::is_loopback);
        let Priority(priority) = input.priority;
        Ok(contract::OpenTicketOutput::new(format!(
            "{} {} {priority} {is_local}",
            input.title, style.language
        )))
    }

    async fn rules_resource(&self, _: Context) -> Result<Vec<ResourceContents>, ToolError> {
        Ok(vec![ResourceContents::text("Be kind.")])
    }

    async fn ticket_resource(
        &self,
        input: contract::TicketResourceInput,
        _: Context,
    ) -> Result<Vec<ResourceContents>, ToolError> {
        let text = format!("{} {:?}", input.id, input.view);
        Ok(Vec::from_iter(
            (input.id == "1").then(|| ResourceContents::text(text)),
        ))
    }

    async fn triage_prompt(
        &self,
        input: contract::TriagePromptInput,
        _: Context,
    ) -> Result<PromptResult, ToolError> {
        Ok(format!("Triage {} for {:?}", input.ticket_id, input.team).into())
    }
}

fn server() -> Server {
    contract::server().with(contract::routes(Desk))
}

#[test]
fn the_server_is_described_by_the_contract() {
    let written = mcpwright_codegen::load::contract(&["contracts/desk.yaml".into()])
        .unwrap()
        .value;
    assert_eq!(server().contract().unwrap(), written.to_value());
}

#[test]
fn questions_come_before_the_handler_in_both_eras() {
    for revision in [Revision::V2025_11_25, Revision::V2026_07_28] {
        block_on(async {
            let client = Client::builder().revision(revision).connect(server()).await;
            let arguments = json!({ "title": "Jam", "priority": 2, "host": "127.0.0.1" });
            client.script([
                Scripted::form(json!({ "language": "French" })),
                Scripted::accept(),
            ]);
            let result = client.call("open_ticket", arguments.clone()).await.unwrap();
            assert_eq!(
                result.structured::<contract::OpenTicketOutput>().summary,
                "Jam French 2 true"
            );
            assert_eq!(
                client.questions()[1]["params"]["message"],
                "Open Jam in French?"
            );

            client.script([
                Scripted::form(json!({ "language": "French" })),
                Scripted::decline(),
            ]);
            assert!(
                client
                    .call("open_ticket", arguments)
                    .await
                    .unwrap()
                    .is_error()
            );
        });
    }
}

#[test]
fn resources_and_prompts_get_typed_input() {
    block_on(async {
        let client = Client::new(server()).await;
        let text = async |uri| {
            client
                .read(uri)
                .await
                .map(|read| read["contents"][0]["text"].clone())
        };
        assert_eq!(text("desk://rules").await.unwrap(), "Be kind.");
        assert_eq!(
            text("desk://tickets/1?view=full").await.unwrap(),
            r#"1 Some("full")"#
        );
        assert!(text("desk://tickets/2").await.is_err());
        let prompt = client
            .prompt("triage", json!({ "ticketId": "1" }))
            .await
            .unwrap();
        assert_eq!(
            prompt["messages"][0]["content"]["text"],
            "Triage 1 for None"
        );
        assert!(client.prompt("triage", json!({})).await.is_err());
    });
}

#[test]
fn routes_take_an_arc_and_can_be_configured() {
    block_on(async {
        let routes =
            contract::routes(Arc::new(Desk)).configure("triage", |route| route.scopes(["triage"]));
        let builder = Client::builder().caller(mcpwright::Caller::new("ada"));
        let client = builder.connect(contract::server().with(routes)).await;
        assert_eq!(client.tools().await.unwrap().len(), 1);
        assert!(client.prompts().await.unwrap().is_empty());
    });
}
