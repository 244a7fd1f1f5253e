use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;

use mcpwright::prelude::*;
use mcpwright::testing::{Client, Scripted};
use mcpwright::{Caller, Value, json};
use mcpwright_runtime_tests::Recorded;

use super::asks::Style;
use super::{latest, server};

#[derive(Default)]
struct Bank {
    payments: AtomicU32,
}

#[mcp_server]
impl Bank {
    #[mcp_tool]
    async fn pay(
        &self,
        payee: String,
        millis: f64,
        #[ask(Confirm::new(format!("Pay {payee}?")))] ok: Confirmed,
    ) -> String {
        let Confirmed = ok;
        let number = self.payments.fetch_add(1, SeqCst) + 1;
        tokio::time::sleep(Duration::from_millis(millis as u64)).await;
        format!("payment {number}")
    }

    #[mcp_tool]
    async fn refund(
        &self,
        payee: String,
        millis: f64,
        #[ask(Confirm::new(format!("Refund {payee}?")))] ok: Confirmed,
    ) -> String {
        self.pay(payee, millis, ok).await
    }

    #[mcp_tool]
    async fn twice(
        &self,
        #[ask(Form::new("Which?"))] style: Style,
        #[ask(Confirm::new("Sure?"))] ok: Confirmed,
    ) -> String {
        self.pay(style.language, 0.0, ok).await
    }

    #[mcp_tool]
    async fn tailored(
        &self,
        name: String,
        #[ask(Form::new(format!("Which, {name}?")))] style: Style,
    ) -> String {
        style.language
    }
}

struct Teller {
    bank: Arc<Bank>,
    client: Recorded,
}

impl Teller {
    async fn new(answer_time: Duration) -> Self {
        let bank = Arc::new(Bank::default());
        Self {
            client: latest(server(bank.clone()).limits(|limits| limits.answer_time = answer_time))
                .await,
            bank,
        }
    }

    async fn call(&self, params: &Value) -> Value {
        self.client
            .request("tools/call", params.clone())
            .await
            .unwrap_or_else(|error| json!(error.code))
    }

    /// The next round of a call, with every answer that any tool here wants.
    async fn next_round(&self, params: &Value) -> Value {
        let mut next = params.clone();
        next["requestState"] = self.call(params).await["requestState"].clone();
        next["inputResponses"] = answers();
        next
    }

    fn payments(&self) -> u32 {
        self.bank.payments.load(SeqCst)
    }
}

fn answers() -> Value {
    json!({"ok": {"action": "accept"}, "style": {"action": "accept", "content": {"language": "fr"}}})
}

fn payment(millis: u64) -> Value {
    json!({"name": "pay", "arguments": {"payee": "Ada", "millis": millis}})
}

const LONG: Duration = Duration::from_secs(600);

#[tokio::test]
async fn a_resent_last_round_gets_the_stored_result_even_concurrently() {
    let teller = Teller::new(LONG).await;
    let mut last = teller.next_round(&payment(50)).await;
    let mut results = futures_util::future::join_all((0..8).map(|_| teller.call(&last))).await;
    last["arguments"] = json!({"millis": 50.0, "payee": "Ada"});
    last["inputResponses"]["ok"]["action"] = "decline".into();
    results.push(teller.call(&last).await);
    assert!(
        results
            .iter()
            .all(|result| result["content"][0]["text"] == "payment 1"),
        "{results:?}"
    );
    assert_eq!(teller.payments(), 1);
}

#[tokio::test]
async fn replaying_an_earlier_round_does_not_run_the_body_again() {
    let teller = Teller::new(LONG).await;
    let second = teller.next_round(&json!({"name": "twice"})).await;
    let (third, forked) = (
        teller.next_round(&second).await,
        teller.next_round(&second).await,
    );
    assert_eq!(
        teller.payments(),
        0,
        "the confirmation was sent before it was asked for"
    );
    for round in [third, forked, second] {
        assert_eq!(teller.call(&round).await["content"][0]["text"], "payment 1");
    }
}

#[tokio::test]
async fn a_call_that_was_cut_short_is_reported_unknown() {
    let teller = Teller::new(LONG).await;
    let last = teller.next_round(&payment(3_600_000)).await;
    let cancel = async {
        while teller.payments() == 0 {
            tokio::task::yield_now().await;
        }
        teller.client.notify(
            "notifications/cancelled",
            json!({"requestId": teller.client.transcript().last().unwrap()["id"]}),
        );
    };
    tokio::select! {
        biased;
        result = teller.call(&last) => panic!("{result}"),
        () = cancel => {}
    }
    assert!(
        teller.call(&last).await["content"][0]["text"]
            .as_str()
            .unwrap()
            .contains("outcome is unknown")
    );
    assert_eq!(teller.payments(), 1);
}

#[tokio::test]
async fn a_state_is_good_only_unaltered_and_for_its_own_call_and_caller() {
    let teller = Teller::new(LONG).await;
    let last = teller.next_round(&payment(0)).await;
    let state = last["requestState"].as_str().unwrap();
    assert!(
        !String::from_utf8_lossy(
            &base64::Engine::decode(&base64::prelude::BASE64_URL_SAFE_NO_PAD, state).unwrap()
        )
        .contains("Ada")
    );
    let altered = format!(
        "{}{}",
        if state.starts_with('A') { 'B' } else { 'A' },
        &state[1..]
    );
    for (pointer, value) in [
        ("/requestState", json!(altered)),
        ("/requestState", json!("")),
        ("/requestState", json!(7)),
        ("/arguments/payee", json!("Bob")),
        ("/name", json!("refund")),
    ] {
        let mut changed = last.clone();
        *changed.pointer_mut(pointer).unwrap() = value;
        assert_eq!(teller.call(&changed).await, -32602, "{pointer}");
    }
    let other = Recorded(
        Client::builder()
            .caller(Caller::new("bob"))
            .connect_beside(&teller.client)
            .await,
    );
    assert_eq!(
        other
            .request("tools/call", last.clone())
            .await
            .unwrap_err()
            .code,
        -32602
    );
    assert_eq!(Teller::new(LONG).await.call(&last).await, -32602);
    assert_eq!(teller.payments(), 0);
}

#[tokio::test]
async fn an_expired_state_is_refused() {
    let teller = Teller::new(Duration::ZERO).await;
    assert_eq!(
        (
            teller.call(&teller.next_round(&payment(0)).await).await,
            teller.payments()
        ),
        (json!(-32602), 0)
    );
}

#[tokio::test]
async fn with_no_state_only_a_fixed_form_is_taken() {
    let teller = Teller::new(LONG).await;
    for (mut params, asked) in [
        (payment(0), "ok"),
        (json!({"name": "twice"}), "ok"),
        (
            json!({"name": "tailored", "arguments": {"name": "Ada"}}),
            "style",
        ),
    ] {
        params["inputResponses"] = answers();
        assert_eq!(
            teller.call(&params).await["inputRequests"]
                .as_object()
                .unwrap()
                .keys()
                .collect::<Vec<_>>(),
            [asked]
        );
    }
    assert_eq!(teller.payments(), 0);
}

#[tokio::test]
async fn a_confirmation_covers_the_value_that_it_showed() {
    static PROJECT: AtomicU32 = AtomicU32::new(10);

    fn current() -> Option<Style> {
        Some(Style {
            language: PROJECT.fetch_add(1, SeqCst).to_string(),
        })
    }

    #[mcp_tool]
    async fn delete(
        #[ask(Form::new("Which?").unless_known(current()))] style: Style,
        #[ask(Confirm::new(format!("Delete {}?", style.language)))] _ok: Confirmed,
    ) -> String {
        style.language
    }

    let client = latest(server(
        routes![delete].each(|route| route.rate_limit(1, LONG)),
    ))
    .await;
    let deleted = client
        .script([Scripted::accept()])
        .call("delete", json!({}))
        .await
        .unwrap()
        .text();
    assert_eq!(
        (&*deleted, &client.questions()[0]["params"]["message"]),
        ("10", &json!("Delete 10?"))
    );
    assert!(
        client
            .call("delete", json!({}))
            .await
            .unwrap()
            .text()
            .contains("Rate limit")
    );
}

#[tokio::test]
async fn resending_a_round_does_not_escape_the_rate_limit() {
    let bank = Arc::new(Bank::default());
    let limited = bank
        .clone()
        .into_routes()
        .each(|route| route.rate_limit(1, LONG));
    let teller = Teller {
        client: latest(server(limited)).await,
        bank,
    };
    let second = teller.next_round(&json!({"name": "twice"})).await;
    let mut asked_again = 0;
    while asked_again < 100 && teller.call(&second).await["requestState"].is_string() {
        asked_again += 1;
    }
    assert_eq!(asked_again, 16);
}

#[tokio::test]
async fn a_caller_can_fill_only_their_share_of_the_store_with_outcomes() {
    let bank = Arc::new(Bank::default());
    let limited = server(bank.clone()).limits(|limits| limits.answered_calls_per_caller = 1);
    let teller = Teller {
        client: latest(limited).await,
        bank,
    };
    let first = teller.next_round(&payment(0)).await;
    let paid = teller.call(&first).await;
    assert_eq!(
        teller.call(&teller.next_round(&payment(0)).await).await,
        429
    );
    assert_eq!((teller.call(&first).await, teller.payments()), (paid, 1));
}

#[tokio::test]
async fn a_refusal_quotes_the_question() {
    let teller = Teller::new(LONG).await;
    let mut declined = teller.next_round(&payment(0)).await;
    declined["inputResponses"] = json!({"ok": {"action": "decline"}});
    assert_eq!(
        teller.call(&declined).await["content"][0]["text"],
        "The question \"Pay Ada?\" was declined, so the call went no further"
    );
}
