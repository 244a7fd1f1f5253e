use aws_lc_rs::hmac;
use mcpwright::{Value, json};
use mcpwright_runtime_tests::{Http, Process, accepting, call, request, session_request, text};
use reqwest::Method;

use super::issuer::{Issuer, jwt, now};
use super::{FOREVER, fixture, serve};

const METADATA: &str =
    r#"resource_metadata="https://mcp.example.com/.well-known/oauth-protected-resource/mcp""#;

struct Protected {
    issuer: Issuer,
    server: Process,
    http: Http,
}

impl Protected {
    async fn start() -> Self {
        let issuer = Issuer::start().await;
        let (server, http) = serve(fixture("").env("FIXTURE_ISSUER", &issuer.url)).await;
        Self {
            issuer,
            server,
            http,
        }
    }

    fn bearing(&self, token: &str) -> Http {
        self.http.with("authorization", &format!("Bearer {token}"))
    }

    fn user(&self, subject: &str, scope: &str) -> Http {
        self.bearing(&self.issuer.sign(&self.issuer.claims(subject, scope)))
    }
}

fn whoami() -> Value {
    call(1, "whoami", json!({}))
}

#[tokio::test]
async fn with_no_token_the_challenge_leads_to_the_metadata() {
    let Protected {
        issuer,
        http,
        server: _server,
    } = Protected::start().await;
    let response = http.post(&whoami()).await;
    assert_eq!(
        (response.status(), response.header("www-authenticate")),
        (401, &*format!(r#"Bearer scope="mcp", {METADATA}"#))
    );

    let metadata = http
        .to(Method::GET, "/.well-known/oauth-protected-resource/mcp")
        .send()
        .await
        .unwrap()
        .text()
        .await
        .unwrap();
    let metadata: Value = serde_json::from_str(&metadata).unwrap();
    assert_eq!(metadata["resource"], "https://mcp.example.com/mcp");
    assert_eq!(
        (
            &metadata["authorization_servers"],
            &metadata["scopes_supported"]
        ),
        (&json!([issuer.url]), &json!(["admin", "mcp"]))
    );
}

#[tokio::test]
async fn each_kind_of_bad_token_gets_401_and_none_reaches_the_log() {
    let protected = Protected::start().await;
    let claims = protected.issuer.claims("ada", "mcp");
    let with = |name: &str, value: Value| {
        let mut claims = claims.clone();
        claims[name] = value;
        claims
            .as_object_mut()
            .unwrap()
            .retain(|_, value| !value.is_null());
        protected.issuer.sign(&claims)
    };
    let symmetric = |signed: &[u8]| {
        hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, &[7; 32]), signed)
            .as_ref()
            .to_vec()
    };
    let bad = [
        (with("aud", "https://other.example.com".into()), "audience"),
        (with("iss", "https://other.example.com".into()), "issuer"),
        (with("exp", (now() - 5).into()), "expired"),
        (with("nbf", (now() + 600).into()), "not valid yet"),
        (with("aud", Value::Null), "lacks"),
        (with("exp", Value::Null), "lacks"),
        (
            jwt(json!({"alg": "none"}), &claims, |_| Vec::new()),
            "not a signed JWT",
        ),
        (
            jwt(json!({"alg": "EdDSA", "kid": "0"}), &claims, |_| {
                vec![0; 64]
            }),
            "no published key",
        ),
        (
            jwt(json!({"alg": "HS256", "kid": "shared"}), &claims, symmetric),
            "no published key",
        ),
        (
            jwt(json!({"alg": "HS256", "kid": "0"}), &claims, symmetric),
            "no published key",
        ),
    ];
    for (token, reason) in &bad {
        let mut response = protected.bearing(token).post(&whoami()).await;
        assert_eq!(response.status(), 401, "{reason}");
        assert!(
            response
                .header("www-authenticate")
                .contains(r#"error="invalid_token""#)
        );
        let error = response.next().await.unwrap().to_string();
        assert!(error.contains(reason), "{error} should say {reason}");
    }
    let good = protected.issuer.sign(&claims);
    assert_eq!(
        text(&protected.bearing(&good).exchange(&whoami()).await),
        "ada"
    );
    let log = protected.server.logged("asked who").await;
    assert!(
        bad.iter()
            .map(|(token, _)| token)
            .chain([&good])
            .all(|token| !log.contains(token.split('.').nth(1).unwrap()))
    );
}

#[tokio::test]
async fn a_new_key_is_fetched_and_the_old_one_is_dropped() {
    let protected = Protected::start().await;
    let before = protected.user("ada", "mcp");
    assert_eq!(before.post(&whoami()).await.status(), 200);
    protected.issuer.rotate();
    assert_eq!(
        protected.user("ada", "mcp").post(&whoami()).await.status(),
        200
    );
    assert_eq!(before.post(&whoami()).await.status(), 401);
}

#[tokio::test]
async fn scopes_govern_listing_and_use() {
    let protected = Protected::start().await;
    assert_eq!(
        protected
            .user("ada", "other")
            .post(&whoami())
            .await
            .status(),
        403
    );
    let revoke = call(1, "revoke", json!({"subject": "x"}));
    let response = protected.user("ada", "mcp").post(&revoke).await;
    assert_eq!(
        (response.status(), response.header("www-authenticate")),
        (
            403,
            &*format!(r#"Bearer error="insufficient_scope", scope="mcp admin", {METADATA}"#)
        )
    );

    for (scope, is_admin) in [("mcp", false), ("mcp admin", true), ("root", true)] {
        let user = protected.user("ada", scope);
        assert_eq!(
            user.exchange(&request(1, "tools/list", json!({})))
                .await
                .to_string()
                .contains("revoke"),
            is_admin
        );
        assert_eq!(user.post(&revoke).await.status() == 200, is_admin);
    }
}

#[tokio::test]
async fn tasks_states_and_sessions_belong_to_their_caller() {
    let protected = Protected::start().await;
    let (ada, bob) = (protected.user("ada", "mcp"), protected.user("bob", "mcp"));

    let task = json!({"taskId": ada.exchange(&call(1, "job", json!({"label": "", "millis": FOREVER}))).await["result"]["taskId"], "inputResponses": {}});
    for method in ["tasks/get", "tasks/update", "tasks/cancel"] {
        assert_eq!(
            bob.exchange(&request(1, method, task.clone())).await["error"]["code"],
            -32602
        );
    }
    assert_eq!(
        ada.exchange(&request(1, "tasks/get", task.clone())).await["result"]["status"],
        "working"
    );
    let (adas, bobs) = (
        ada.session("2025-11-25").await,
        bob.session("2025-11-25").await,
    );
    assert_eq!(
        adas.request(1, "tasks/list", json!({})).await["result"]["tasks"][0]["taskId"],
        task["taskId"]
    );
    assert_eq!(
        bobs.request(1, "tasks/list", json!({})).await["result"]["tasks"],
        json!([])
    );

    let confirmed = call(1, "confirmed", json!({"label": "it"}));
    let last_round = accepting(confirmed.clone(), &ada.exchange(&confirmed).await);
    assert_eq!(bob.exchange(&last_round).await["error"]["code"], -32602);
    assert_eq!(text(&ada.exchange(&last_round).await), "did it");

    let bobs_token = format!(
        "Bearer {}",
        protected
            .issuer
            .sign(&protected.issuer.claims("bob", "mcp"))
    );
    assert_eq!(
        adas.with("authorization", &bobs_token)
            .post(&session_request(2, "ping", json!({})))
            .await
            .status(),
        404
    );
}

#[tokio::test]
async fn a_resource_is_authorized_on_read_on_subscribe_and_on_each_delivery() {
    let protected = Protected::start().await;
    let ada = protected.user("ada", "mcp admin");
    assert_eq!(
        ada.exchange(&request(1, "resources/read", json!({"uri": "diary://ada"})))
            .await["result"]["contents"][0]["text"],
        "ada's diary"
    );
    assert_eq!(
        ada.exchange(&request(1, "resources/read", json!({"uri": "diary://bob"})))
            .await["error"]["message"],
        "Resource not found"
    );

    let wanted = json!({"resourceSubscriptions": ["diary://ada", "diary://bob", "board://a"]});
    let mut stream = ada
        .post(&request(
            1,
            "subscriptions/listen",
            json!({"notifications": wanted}),
        ))
        .await;
    assert_eq!(
        stream.next().await.unwrap()["params"]["notifications"]["resourceSubscriptions"],
        json!(["diary://ada", "board://a"])
    );
    let touch = async |uri| ada.exchange(&call(1, "touch", json!({"uri": uri}))).await;
    touch("diary://ada").await;
    assert_eq!(stream.next().await.unwrap()["params"]["uri"], "diary://ada");

    ada.exchange(&call(1, "revoke", json!({"subject": "ada"})))
        .await;
    touch("diary://ada").await;
    touch("board://a").await;
    assert_eq!(stream.next().await.unwrap()["params"]["uri"], "board://a");
}

#[tokio::test]
async fn a_stream_ends_when_its_token_does() {
    let protected = Protected::start().await;
    let mut claims = protected.issuer.claims("ada", "mcp");
    claims["exp"] = (now() + 4).into();
    let mut stream = protected
        .bearing(&protected.issuer.sign(&claims))
        .post(&request(
            1,
            "subscriptions/listen",
            json!({"notifications": {}}),
        ))
        .await;
    assert_eq!(
        stream.next().await.unwrap()["method"],
        "notifications/subscriptions/acknowledged"
    );
    assert_eq!(
        stream.next().await.unwrap()["result"]["resultType"],
        "complete"
    );
}

#[tokio::test]
async fn a_fixed_token_has_every_scope_and_must_be_long() {
    let (_server, http) = serve(fixture("").env("FIXTURE_TOKEN", "sixteen letters!")).await;
    let revoke = call(1, "revoke", json!({"subject": "x"}));
    assert_eq!(
        http.with("authorization", "bearer sixteen letters!")
            .post(&revoke)
            .await
            .status(),
        200
    );
    assert_eq!(
        http.with("authorization", "Bearer sixteen letters?")
            .post(&revoke)
            .await
            .status(),
        401
    );

    Process::start(fixture("").env("FIXTURE_TOKEN", ""))
        .logged("at least 16")
        .await;
}

#[tokio::test]
async fn scopes_govern_completion_and_subscriptions() {
    let protected = Protected::start().await;
    let reference = json!({"type": "ref/resource", "uri": "audit://{all}"});
    let complete = json!({"ref": reference, "argument": {"name": "all", "value": ""}});
    for (scope, status) in [("mcp", 403), ("mcp admin", 200)] {
        let session = protected.user("ada", scope).session("2025-11-25").await;
        for (method, params) in [
            ("completion/complete", &complete),
            ("resources/subscribe", &json!({"uri": "audit://true"})),
        ] {
            assert_eq!(
                session
                    .post(&session_request(1, method, params.clone()))
                    .await
                    .status(),
                status
            );
        }
    }
}

#[tokio::test]
async fn each_caller_has_a_rate_limit_of_their_own() {
    let protected = Protected::start().await;
    for (subject, is_refused) in [("ada", false), ("ada", true), ("bob", false)] {
        let response = protected
            .user(subject, "mcp")
            .exchange(&call(1, "rationed", json!({})))
            .await;
        assert_eq!(response["result"]["isError"], is_refused);
    }
}
