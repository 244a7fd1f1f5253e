//! Runs the body of a call with questions once, however often its last round is sent.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};

use super::seal::Ledger;
use crate::hub::Event;
use crate::protocol::{Conclusion, RpcError};
use crate::state::Core;
use crate::store::{Stored, Timestamp};
use crate::token::Token;
use crate::{Context, ToolError};

/// A spent state is remembered for this long after it expires, as replicas' clocks differ.
const CLOCK_SKEW: Duration = Duration::from_mins(5);

/// The call that a `requestState` belongs to, and how long it must be remembered.
pub(crate) struct Once(Option<(Token, Timestamp)>);

#[derive(Clone, Serialize, Deserialize)]
struct Spent {
    owner: String,
    runner: Token,
    /// Tells one request's claim from another's in the same process.
    claim: Token,
    state: State,
    expires_at: Timestamp,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum State {
    Running,
    Interrupted,
    Finished(Conclusion),
}

impl Stored for Spent {
    const KIND: &str = "spent";

    fn expires_at(&self) -> Timestamp {
        self.expires_at
    }

    fn group(&self) -> &str {
        &self.owner
    }
}

impl Once {
    /// For a call that has no state to resend.
    pub const UNNEEDED: Self = Self(None);

    pub(super) fn of(ledger: &Ledger) -> Self {
        Self(Some((ledger.call, ledger.expires_at.plus(CLOCK_SKEW))))
    }

    /// If another request has spent this state, waits for what came of it.
    pub async fn earlier_outcome(&self, context: &Context) -> Result<Option<Conclusion>, RpcError> {
        let (Some((call, _)), core) = (self.0, context.core()) else {
            return Ok(None);
        };
        let mut watch = core.hub().watch(call);
        let mut runner_is_gone = false;
        loop {
            let Some(spent) = core.records.load::<Spent>(&call.to_string()).await? else {
                return Ok(None);
            };
            match spent.state {
                State::Finished(outcome) => return Ok(Some(outcome)),
                // Read once more after the runner is found gone: it may have finished first.
                State::Running if !runner_is_gone => {
                    runner_is_gone = !core.lease.is_alive(&core.records, spent.runner).await?;
                    if !runner_is_gone {
                        watch.changed(Duration::from_secs(1)).await;
                    }
                }
                State::Running | State::Interrupted => return Ok(Some(unknown_outcome(context))),
            }
        }
    }

    pub async fn run(self, context: &Context, body: BoxFuture<'static, Conclusion>) -> Conclusion {
        let Some((call, expires_at)) = self.0 else {
            return body.await;
        };
        // If this request is dropped midway, the claim is still made, and then settled.
        let mut claiming = Box::pin(Claim::make(
            context.core().clone(),
            context.caller().owner(),
            call,
            expires_at,
        ));
        let claimed = match (&mut claiming).now_or_never() {
            Some(claimed) => claimed,
            None => tokio::spawn(claiming).await.map_err(RpcError::internal)?,
        };
        let Some(mut claim) = claimed? else {
            return self
                .earlier_outcome(context)
                .await?
                .unwrap_or_else(|| unknown_outcome(context));
        };
        let outcome = AssertUnwindSafe(body)
            .catch_unwind()
            .await
            .unwrap_or_else(|panic| Err(context.panicked(&*panic)));
        claim.ending = Some(State::Finished(outcome.clone()));
        outcome
    }
}

fn unknown_outcome(context: &Context) -> Conclusion {
    context.failure(ToolError::new(
            "This call was already begun and then interrupted, so its outcome is unknown. It was not run again: check its effect before making a new call.",
        ),
    )
}

/// The right to run a call's body. Dropping it stores how the call ended.
struct Claim {
    core: Arc<Core>,
    call: Token,
    id: Token,
    expires_at: Timestamp,
    /// `None` when the claim is known to be another's.
    ending: Option<State>,
}

impl Claim {
    async fn make(
        core: Arc<Core>,
        owner: String,
        call: Token,
        expires_at: Timestamp,
    ) -> Result<Option<Self>, RpcError> {
        // Evicting one instead would let its body run again.
        core.make_room::<Spent>(
            &owner,
            core.limits().answered_calls_per_caller,
            "answered calls",
        )
        .await?;
        core.lease.take(&core.records).await?;
        // Made before the write, which may take effect even if it reports a failure.
        let mut claim = Self {
            core,
            call,
            id: Token::random(),
            expires_at,
            ending: Some(State::Interrupted),
        };
        let spent = Spent {
            owner,
            runner: claim.core.lease.holder,
            claim: claim.id,
            state: State::Running,
            expires_at,
        };
        if claim.core.records.create(&call.to_string(), &spent).await? {
            return Ok(Some(claim));
        }
        claim.ending = None;
        Ok(None)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let Some(ending) = self.ending.take() else {
            return;
        };
        let (core, call, id, expires_at) = (self.core.clone(), self.call, self.id, self.expires_at);
        let settle = async move {
            let end = |spent: &mut Spent| {
                spent.state = ending.clone();
                spent.claim == id
            };
            core.records
                .insist(&call.to_string(), expires_at, end)
                .await;
            // Those who wait also poll.
            let _ = core.publish(Event::Written(call)).await;
        };
        self.core.spawn_from_drop(settle);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::store::assert_opens_whole;

    #[test]
    fn format_1_opens_in_each_state() {
        let token = "0123456789abcdef0123456789abcdef";
        let body = json!({"members": r#""status":"working","#, "meta": null, "result_type": "task", "is_error": false});
        for state in [
            json!("running"),
            json!("interrupted"),
            json!({"finished": {"Ok": body}}),
            json!({"finished": {"Err": {"code": -32603, "message": "Lost"}}}),
        ] {
            assert_opens_whole::<Spent>(&json!({
                "owner": "ann", "runner": token, "claim": token, "state": state, "expires_at": 3,
            }));
        }
    }
}
