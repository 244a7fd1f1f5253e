//! What the server may ask of this client, or tell it.

use std::sync::Arc;

use mcpwright_contract::text::printable;
use rmcp::model::{ClientConfig, ElicitRequestParams, ElicitResult, ProgressNotificationParam};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ClientHandler, ErrorData, RoleClient};
use serde_json::{Value, json};

use super::form;
use super::watch::Watch;
use crate::terminal;

#[derive(Clone)]
pub struct Handler {
    pub watch: Arc<Watch>,
    pub answers_forms: bool,
}

impl Handler {
    /// Puts an elicitation to the person at the terminal.
    pub async fn elicit(&self, request: Value) -> Value {
        let answer = tokio::task::spawn_blocking(move || form::ask(&request));
        self.watch
            .paused(answer)
            .await
            .unwrap_or_else(|_| json!({ "action": "cancel" }))
    }
}

impl ClientHandler for Handler {
    fn get_info(&self) -> ClientConfig {
        let capabilities = match self.answers_forms {
            true => {
                json!({ "elicitation": { "form": {}, "url": {} }, "extensions": { "io.modelcontextprotocol/tasks": {} } })
            }
            false => json!({}),
        };
        let client = json!({ "name": "mcpwright", "version": env!("CARGO_PKG_VERSION") });
        let info = json!({ "protocolVersion": "2025-11-25", "capabilities": capabilities, "clientInfo": client });
        serde_json::from_value(info).expect("these are the parameters of `initialize`")
    }

    async fn create_elicitation(
        &self,
        request: ElicitRequestParams,
        _: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        let answer = self.elicit(json!(request)).await;
        serde_json::from_value(answer)
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }

    async fn on_progress(
        &self,
        progress: ProgressNotificationParam,
        _: NotificationContext<RoleClient>,
    ) {
        let total = progress
            .total
            .map(|total| format!("/{total}"))
            .unwrap_or_default();
        let line = format!(
            "[{}{total}] {}",
            progress.progress,
            printable(&progress.message.unwrap_or_default())
        );
        terminal::note(line.trim_end());
    }
}
