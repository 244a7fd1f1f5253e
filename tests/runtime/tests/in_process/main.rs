//! The runtime through its own test client, in every revision.

mod adapter;
mod asks;
mod catalog;
mod observation;
mod paths;
mod questions;
mod request_state;
mod resources;
mod tasks;
mod tools;

use mcpwright::testing::Client;
use mcpwright::{IntoRoutes, Revision, Server};
use mcpwright_runtime_tests::Recorded;

const BOTH_ERAS: [Revision; 2] = [Revision::V2026_07_28, Revision::V2025_11_25];

fn server(routes: impl IntoRoutes) -> Server {
    Server::new("tests", "1.0.0").with(routes)
}

async fn connect(server: Server, revision: Revision) -> Recorded {
    Recorded(Client::builder().revision(revision).connect(server).await)
}

async fn latest(server: Server) -> Recorded {
    connect(server, Revision::LATEST).await
}
