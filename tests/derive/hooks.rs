//! Completers, listers and authorizers, in each signature that they can have.

use std::sync::{Mutex, mpsc};
use std::time::Duration;

use mcpwright::prelude::*;
use mcpwright::{Access, json};

use crate::support::connect;

/// Has `Display`, and is no `Error`.
struct Offline;

impl std::fmt::Display for Offline {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("The index is offline")
    }
}

#[tokio::test]
async fn a_completer_may_be_plain_or_fail() {
    #[mcp_prompt]
    fn pick(
        #[complete(plain)] a: &str,
        #[complete(failing)] b: &str,
        #[complete(panicking)] c: &str,
        #[complete(async |request| request.matching(["closure"]))] d: &str,
    ) -> String {
        [a, b, c, d].concat()
    }
    fn plain(request: Completion) -> std::io::Result<Vec<String>> {
        Ok(request.matching(["plain"]))
    }
    async fn failing(_request: Completion) -> Result<Vec<String>, Offline> {
        Err(Offline)
    }
    fn panicking(_request: Completion) -> Vec<String> {
        panic!("a private detail")
    }
    let client = connect(routes![pick]).await;
    let complete = async |argument| client.complete("pick", argument, "").await;
    assert_eq!(complete("a").await.unwrap(), ["plain"]);
    let failed = complete("b").await.unwrap_err();
    assert_eq!(
        (failed.code, &*failed.message),
        (-32603, "The index is offline")
    );
    let panicked = complete("c").await.unwrap_err();
    assert!(panicked.code == -32603 && !panicked.message.contains("private"));
    assert_eq!(complete("d").await.unwrap(), ["closure"]);
}

#[tokio::test]
async fn a_lister_may_fail_with_any_message() {
    #[mcp_resource(uri = "notes://{id}", list = offline)]
    fn note(id: u8) -> u8 {
        id
    }
    fn offline(_context: Context) -> Result<Vec<Resource>, Offline> {
        Err(Offline)
    }
    let failed = connect(routes![note]).await.resources().await.unwrap_err();
    assert_eq!(failed.message, "The index is offline");
}

/// Each hook blocks until a tool is called.
struct Gate {
    entered: tokio::sync::Notify,
    opener: mpsc::Sender<()>,
    opened: Mutex<mpsc::Receiver<()>>,
}

#[mcp_server]
impl Gate {
    #[mcp_resource(uri = "notes://{id}", list = Self::all, authorize = Self::allows)]
    fn note(#[complete(Self::ids)] id: u8) -> u8 {
        id
    }

    #[mcp_tool]
    async fn open(&self) {
        self.entered.notified().await;
        self.opener.send(()).unwrap();
    }

    fn wait(&self) {
        self.entered.notify_one();
        let opened = self.opened.lock().unwrap();
        opened.recv_timeout(Duration::from_secs(10)).unwrap();
    }

    fn all(&self, _context: Context) -> Vec<Resource> {
        self.wait();
        vec![Resource::new("notes://1", "First")]
    }

    fn allows(&self, _access: Access) -> bool {
        self.wait();
        true
    }

    fn ids(&self, _request: Completion) -> Vec<String> {
        self.wait();
        vec!["1".into()]
    }
}

#[tokio::test]
async fn a_plain_hook_that_blocks_delays_nothing_else() {
    let (opener, opened) = mpsc::channel();
    let client = connect(Gate {
        entered: Default::default(),
        opener,
        opened: opened.into(),
    })
    .await;
    let open = || client.call("open", json!({}));
    let (ids, _) = tokio::join!(client.complete("notes://{id}", "id", ""), open());
    assert_eq!(ids.unwrap(), ["1"]);
    let (listed, ..) = tokio::join!(client.resources(), open(), open());
    assert_eq!(listed.unwrap().len(), 1);
}
