//! One set of tests, for every store.

use std::time::Duration;

use futures_util::future::join_all;
use serde::{Deserialize, Serialize};

use super::{Lease, Location, Records, Stored, Timestamp};
use crate::token::Token;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Counter {
    count: u32,
    group: String,
    expires_at: Timestamp,
}

impl Stored for Counter {
    const KIND: &str = "counter";

    fn expires_at(&self) -> Timestamp {
        self.expires_at
    }

    fn group(&self) -> &str {
        &self.group
    }
}

fn counter(group: &str, expires_at: Timestamp) -> Counter {
    Counter {
        count: 0,
        group: group.to_owned(),
        expires_at,
    }
}

/// Holds a type to the JSON that a released version has stored.
#[track_caller]
pub(crate) fn assert_opens_whole<T: Stored>(stored: &serde_json::Value) {
    let record: T = crate::protocol::read_own(stored.to_string()).unwrap();
    assert_eq!(&serde_json::to_value(record).unwrap(), stored);
}

async fn keeps_the_contract(location: Location) {
    let server = Token::random().to_string();
    let (first, second) = tokio::join!(location.open(&server), location.open(&server));
    let (first, second) = (first.unwrap(), second.unwrap());
    let is_shared = first.0.relay().is_some();
    let peer = if is_shared { &second } else { &first };

    creates_once(&first, peer).await;
    loses_no_update(&first, peer).await;
    forgets_what_expired(&first).await;
    lists_one_group(&first).await;
    opens_a_record_deeper_than_a_message_may_be(&first).await;
    tells_the_living_from_the_gone(&first, peer).await;
    let stranger = location.open("another server").await.unwrap();
    assert_eq!(stranger.load::<Counter>("once").await.unwrap(), None);
    if is_shared {
        relays_in_order_to_others(&first, &second, &stranger).await;
    }
}

async fn creates_once(first: &Records, peer: &Records) {
    let value = counter("it's; \"text\"", Timestamp::NEVER);
    let created = join_all(
        [first, peer]
            .repeat(5)
            .into_iter()
            .map(|records| records.create("once", &value)),
    )
    .await;
    assert_eq!(
        created
            .into_iter()
            .filter(|created| *created.as_ref().unwrap())
            .count(),
        1
    );
    assert_eq!(peer.load("once").await.unwrap(), Some(value));
}

async fn loses_no_update(first: &Records, peer: &Records) {
    first
        .create("sum", &counter("", Timestamp::NEVER))
        .await
        .unwrap();
    let add = |counter: &mut Counter| {
        counter.count += 1;
        true
    };
    join_all(
        [first, peer]
            .repeat(10)
            .into_iter()
            .map(|records| records.update("sum", add)),
    )
    .await;
    assert_eq!(
        first.load::<Counter>("sum").await.unwrap().unwrap().count,
        20
    );
    first.0.remove(Counter::KIND, "sum").await.unwrap();
    assert_eq!(peer.update("sum", add).await.unwrap(), None);
}

async fn forgets_what_expired(records: &Records) {
    for key in ["old", "older"] {
        assert!(
            records
                .create(key, &counter("aged", Timestamp(1)))
                .await
                .unwrap()
        );
    }
    assert_eq!(records.load::<Counter>("old").await.unwrap(), None);
    assert!(
        records
            .create("old", &counter("aged", Timestamp::NEVER))
            .await
            .unwrap()
    );
    records.0.sweep().await.unwrap();
    assert_eq!(records.0.count(Counter::KIND, "aged").await.unwrap(), 1);
}

async fn lists_one_group(records: &Records) {
    for (key, group) in [("c", "mine"), ("a", "mine"), ("b", "theirs"), ("d", "mine")] {
        records
            .create(key, &counter(group, Timestamp::NEVER))
            .await
            .unwrap();
    }
    assert_eq!(
        records.0.keys(Counter::KIND, "mine", "", 2).await.unwrap(),
        ["a", "c"]
    );
    assert_eq!(
        records.0.keys(Counter::KIND, "mine", "c", 2).await.unwrap(),
        ["d"]
    );
    let soon = Timestamp::now().plus(Duration::from_secs(600));
    records.create("b2", &counter("mine", soon)).await.unwrap();
    records.0.evict(Counter::KIND, "mine", 1).await.unwrap();
    assert_eq!(
        records.0.keys(Counter::KIND, "mine", "", 9).await.unwrap(),
        ["a", "c", "d"]
    );
}

async fn tells_the_living_from_the_gone(first: &Records, peer: &Records) {
    let (runner, observer) = (Lease::new(), Lease::new());
    runner.take(first).await.unwrap();
    assert!(observer.is_alive(peer, runner.holder).await.unwrap());
    runner.release(first).await;
    assert!(!observer.is_alive(peer, runner.holder).await.unwrap());
}

async fn relays_in_order_to_others(first: &Records, second: &Records, stranger: &Records) {
    let [first, second, stranger] =
        [first, second, stranger].map(|records| records.0.relay().unwrap());
    let sent = ["one".to_owned(), "x".repeat(100_000), "three".to_owned()];
    for event in &sent {
        first.publish(event.clone()).await.unwrap();
    }
    let received = tokio::time::timeout(Duration::from_secs(30), second.receive()).await;
    assert_eq!(received.unwrap().unwrap(), sent);
    assert!(first.receive().await.unwrap().is_empty());
    assert!(stranger.receive().await.unwrap().is_empty());
}

#[tokio::test]
async fn memory() {
    keeps_the_contract(Location::Memory).await;
}

#[cfg(feature = "tasks")]
#[tokio::test]
async fn sqlite() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state/store.sqlite");
    keeps_the_contract(Location::Sqlite(path.clone())).await;
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777,
        0o600
    );
}

#[cfg(feature = "tasks")]
#[tokio::test]
async fn a_newer_format_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.sqlite");
    let location = Location::Sqlite(path.clone());
    location
        .open("s")
        .await
        .unwrap()
        .create("kept", &counter("", Timestamp::NEVER))
        .await
        .unwrap();
    let pool =
        sqlx::SqlitePool::connect_with(sqlx::sqlite::SqliteConnectOptions::new().filename(path))
            .await
            .unwrap();
    sqlx::query("INSERT INTO mcpwright_format VALUES (99)")
        .execute(&pool)
        .await
        .unwrap();

    assert!(
        location
            .open("s")
            .await
            .err()
            .unwrap()
            .to_string()
            .contains("version 99")
    );
    let kept: i64 = sqlx::query_scalar("SELECT COUNT(*) FROM mcpwright_records")
        .fetch_one(&pool)
        .await
        .unwrap();
    assert_eq!(kept, 1);
}

#[cfg(feature = "postgres")]
#[tokio::test]
#[ignore = "needs a database, at MCPWRIGHT_POSTGRES"]
async fn postgres() {
    keeps_the_contract(Location::parse(&std::env::var("MCPWRIGHT_POSTGRES").unwrap()).unwrap())
        .await;
}

async fn opens_a_record_deeper_than_a_message_may_be(records: &Records) {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Answer(serde_json::Value);

    impl Stored for Answer {
        const KIND: &str = "answer";

        fn expires_at(&self) -> Timestamp {
            Timestamp::NEVER
        }
    }

    let deep = Answer((0..140).fold(serde_json::json!(1), |inner, _| serde_json::json!([inner])));
    records.create("deep", &deep).await.unwrap();
    assert_eq!(records.load("deep").await.unwrap(), Some(deep));
}
