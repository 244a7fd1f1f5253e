//! Keeps one connection busy, and checks every reply.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use crate::link::{Frame, ID_DIGITS, Link};
use crate::request::{Expected, Request};
use crate::server::Server;

/// What counts as one call.
pub enum Action {
    /// A request and its reply.
    Single,
    /// Two rounds, the second with a confirmation.
    Confirmed,
    /// A task is made, and polled until it is done.
    Task,
    /// A request, its reply, and an update for each of this many subscribers.
    FanOut(usize),
}

pub struct Work {
    pub action: Action,
    pub request: Request,
    pub expected: Expected,
}

impl Work {
    pub fn single(request: Request, expected: Expected) -> Self {
        Self {
            action: Action::Single,
            request,
            expected,
        }
    }
}

pub struct Load<'a> {
    work: &'a Work,
    link: Link,
    frame: Frame,
    /// A reply that was checked in full, cut around its id. One that equals it needs no parsing.
    checked: Option<(Vec<u8>, Vec<u8>)>,
    /// Over HTTP, each subscriber has a connection.
    subscribers: Vec<Link>,
}

impl<'a> Load<'a> {
    pub async fn connect(server: &mut Server, work: &'a Work) -> Result<Self> {
        let link = server.connect().await?;
        let mut load = Self {
            work,
            frame: link.sender.frame(&work.request),
            link,
            checked: None,
            subscribers: Vec::new(),
        };
        let Action::FanOut(count) = work.action else {
            return Ok(load);
        };
        let listen = Request::new(
            "subscriptions/listen",
            json!({"notifications": {"resourceSubscriptions": ["blob://1"]}}),
        );
        for _ in 0..count {
            if server.is_http() {
                load.subscribers.push(server.connect().await?);
            }
            let reply = load
                .subscribers
                .last_mut()
                .unwrap_or(&mut load.link)
                .exchange(&listen)
                .await?;
            ensure!(
                reply["method"] == "notifications/subscriptions/acknowledged",
                "not subscribed: {reply}"
            );
        }
        // rmcp acknowledges a subscriber before its handler knows of it.
        tokio::time::sleep(Duration::from_millis(50)).await;
        Ok(load)
    }

    /// Makes calls until the deadline, at least one. Gives their number.
    pub async fn run(&mut self, in_flight: usize, deadline: Instant) -> Result<u64> {
        let mut calls = 0;
        while calls == 0 || Instant::now() < deadline {
            let reply = match self.work.action {
                Action::Single => return self.pipeline(in_flight, deadline).await,
                Action::Confirmed => self.confirm().await?,
                Action::Task => self.await_task().await?,
                Action::FanOut(count) => self.fan_out(count).await?,
            };
            self.work.expected.check(&reply)?;
            calls += 1;
        }
        Ok(calls)
    }

    async fn pipeline(&mut self, in_flight: usize, deadline: Instant) -> Result<u64> {
        let Self {
            work,
            link: Link { sender, receiver },
            frame,
            checked,
            ..
        } = self;
        let (room, pending, is_last) = (
            Semaphore::new(in_flight),
            RefCell::new(HashSet::new()),
            Cell::new(false),
        );
        let send = async {
            while !is_last.get() {
                room.acquire().await?.forget();
                is_last.set(Instant::now() >= deadline);
                pending.borrow_mut().insert(sender.next_id);
                sender.send(frame).await?;
            }
            Ok(())
        };
        let receive = async {
            let mut calls = 0;
            while !is_last.get() || !pending.borrow().is_empty() {
                let id = check(receiver.next().await?, &work.expected, checked)?;
                ensure!(
                    pending.borrow_mut().remove(&id),
                    "a reply to {id}, which is not in flight"
                );
                room.add_permits(1);
                calls += 1;
            }
            Ok(calls)
        };
        tokio::try_join!(send, receive).map(|((), calls)| calls)
    }

    async fn first_reply(&mut self) -> Result<Value> {
        self.link.sender.send(&mut self.frame).await?;
        self.link.receiver.next_value().await
    }

    async fn confirm(&mut self) -> Result<Value> {
        let reply = self.first_reply().await?;
        let questions = reply["result"]["inputRequests"].as_object();
        let key = questions
            .and_then(|questions| questions.keys().next())
            .with_context(|| format!("no question: {reply}"))?;
        let mut again = self.work.request.clone();
        again.params["inputResponses"] = json!({key: {"action": "accept", "content": {}}});
        again.params["requestState"] = reply["result"]["requestState"].clone();
        self.link.exchange(&again).await
    }

    async fn await_task(&mut self) -> Result<Value> {
        let created = self.first_reply().await?;
        let id = created["result"]["taskId"]
            .as_str()
            .with_context(|| format!("no task: {created}"))?;
        let poll = Request::new("tasks/get", json!({"taskId": id}));
        loop {
            // First, so that each server usually gets one poll, whichever thread wakes sooner.
            tokio::time::sleep(Duration::from_millis(1)).await;
            let mut reply = self.link.exchange(&poll).await?;
            if reply["result"]["status"] != "working" {
                return Ok(reply["result"].take());
            }
        }
    }

    async fn fan_out(&mut self, count: usize) -> Result<Value> {
        let mut messages = vec![self.first_reply().await?];
        for index in 0..count {
            let link = self.subscribers.get_mut(index).unwrap_or(&mut self.link);
            messages.push(link.receiver.next_value().await?);
        }
        messages.retain(|message| message["method"] != "notifications/resources/updated");
        ensure!(
            messages.len() == 1,
            "{} updates are missing",
            messages.len().saturating_sub(1)
        );
        Ok(messages.remove(0))
    }
}

/// Gives the id of a reply that is as expected.
fn check(
    reply: &[u8],
    expected: &Expected,
    checked: &mut Option<(Vec<u8>, Vec<u8>)>,
) -> Result<u64> {
    if let Some((before, after)) = checked
        && let Some(id) = reply
            .strip_prefix(&before[..])
            .and_then(|rest| rest.strip_suffix(&after[..]))
    {
        return Ok(str::from_utf8(id)?.parse()?);
    }
    let value: Value = serde_json::from_slice(reply)
        .with_context(|| format!("not JSON: {:.600}", String::from_utf8_lossy(reply)))?;
    expected.check(&value)?;
    let id = value["id"].as_u64().context("a reply has no id")?;
    let digits = id.to_string();
    let at = reply
        .windows(ID_DIGITS)
        .position(|window| window == digits.as_bytes());
    *checked = at.map(|at| (reply[..at].to_vec(), reply[at + ID_DIGITS..].to_vec()));
    Ok(id)
}
