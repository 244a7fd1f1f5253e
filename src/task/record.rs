//! A task as it is stored, and its two forms on the wire.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Revision;
use crate::ask::Question;
use crate::hub::Event;
use crate::protocol::{Body, RpcError};
use crate::state::Core;
use crate::store::{StoreError, Stored, Timestamp};
use crate::token::Token;

const POLL_INTERVAL_MS: u32 = 500;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct TaskRecord {
    pub id: Token,
    pub owner: String,
    pub group: String,
    /// Those of its tool, which its owner must still hold.
    pub scopes: Vec<String>,
    /// The lease of the process that runs it.
    pub runner: Token,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    pub expires_at: Timestamp,
    pub message: Option<String>,
    /// Open questions, by keys that are never used again.
    pub questions: IndexMap<String, Question>,
    /// Answers that the runner has yet to collect.
    pub answers: IndexMap<String, Value>,
    pub ending: Option<Ending>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Ending {
    Result(Body),
    Error(RpcError),
    Cancelled,
}

impl Stored for TaskRecord {
    const KIND: &str = "task";

    fn expires_at(&self) -> Timestamp {
        self.expires_at
    }

    fn group(&self) -> &str {
        &self.group
    }
}

impl TaskRecord {
    /// Changes a task that has not ended, and tells those who watch it. Gives the task as it then stands.
    pub async fn change(
        core: &Core,
        id: Token,
        mut change: impl FnMut(&mut Self) -> bool,
    ) -> Result<Option<Self>, StoreError> {
        let mut changed = false;
        let key = id.to_string();
        let record = core.records.update(&key, |record: &mut Self| {
            changed = record.ending.is_none() && change(record);
            if changed {
                record.updated_at = Timestamp::now();
            }
            changed
        });
        let record = record.await?;
        if changed {
            // Those who watch also poll.
            let _ = core.publish(Event::Written(id)).await;
        }
        Ok(record)
    }

    /// Reads a task. One whose process has died is failed first; it is never run again.
    pub async fn current(core: &Core, id: Token) -> Result<Option<Self>, StoreError> {
        match core.records.load::<Self>(&id.to_string()).await? {
            Some(record)
                if record.ending.is_none()
                    && !core.lease.is_alive(&core.records, record.runner).await? =>
            {
                let lost = RpcError::failed(
                    "The process that ran this task stopped before it finished, so its outcome is unknown",
                );
                Self::change(core, id, |record| record.end(Ending::Error(lost.clone()))).await
            }
            record => Ok(record),
        }
    }

    /// Always true, for use as a change.
    pub fn end(&mut self, ending: Ending) -> bool {
        match &ending {
            Ending::Error(error) => self.message = Some(error.message.clone()),
            Ending::Cancelled => self.message = Some("The task was cancelled".to_owned()),
            Ending::Result(body) if body.is_error => {
                self.message = Some("The tool reported an error; its result says which".to_owned())
            }
            Ending::Result(_) => {}
        }
        (self.questions, self.answers) = Default::default();
        self.ending = Some(ending);
        true
    }

    /// Takes an answer, if its question is open.
    pub fn answer(&mut self, key: &str, result: &Value) -> bool {
        let was_open = self.questions.shift_remove(key).is_some();
        if was_open {
            self.answers.insert(key.to_owned(), result.clone());
        }
        was_open
    }

    /// The task's own members, without its result or questions.
    pub fn summary(&self, revision: Revision) -> Body {
        let status = match &self.ending {
            None if self.questions.is_empty() => "working",
            None => "input_required",
            Some(Ending::Result(body)) if !body.is_error || revision.is_stateless() => "completed",
            Some(Ending::Result(_) | Ending::Error(_)) => "failed",
            Some(Ending::Cancelled) => "cancelled",
        };
        let (ttl, poll_interval) = if revision.is_stateless() {
            ("ttlMs", "pollIntervalMs")
        } else {
            ("ttl", "pollInterval")
        };
        Body::default()
            .member("taskId", &self.id)
            .member("status", status)
            .optional("statusMessage", self.message.as_ref())
            .member("createdAt", &self.created_at.to_rfc3339())
            .member("lastUpdatedAt", &self.updated_at.to_rfc3339())
            .member(ttl, &self.expires_at.since(self.created_at).as_millis())
            .member(poll_interval, &POLL_INTERVAL_MS)
    }

    /// The extension's detailed form.
    pub fn details(&self, core: &Core) -> Body {
        let summary = self.summary(Revision::LATEST);
        match &self.ending {
            Some(Ending::Result(body)) => {
                summary.written("result", |out| body.write(out, Some(&core.short_info)))
            }
            Some(Ending::Error(error)) => summary.member("error", error),
            None if !self.questions.is_empty() => summary.member("inputRequests", &self.questions),
            None | Some(Ending::Cancelled) => summary,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::store::assert_opens_whole;

    #[test]
    fn format_1_opens_with_each_ending() {
        let token = "0123456789abcdef0123456789abcdef";
        let body = json!({"members": r#""content":[],"#, "meta": {"a": 1}, "result_type": "complete", "is_error": true});
        for ending in [
            json!(null),
            json!({"result": body}),
            json!({"error": {"code": -32603, "message": "Lost", "data": [1]}}),
            json!("cancelled"),
        ] {
            assert_opens_whole::<TaskRecord>(&json!({
                "id": token, "owner": "ann", "group": "ann", "scopes": ["write"], "runner": token,
                "created_at": 1, "updated_at": 2, "expires_at": 3, "message": "Half done",
                "questions": {"question-2": {"method": "roots/list", "params": {}}},
                "answers": {"question-1": {"action": "accept"}},
                "ending": ending,
            }));
        }
    }
}
