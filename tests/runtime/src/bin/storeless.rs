//! A server with no store, which on stdio starts tokio's workers only when it needs them.

use std::time::Duration;

use mcpwright::prelude::*;
use mcpwright::{Access, ServerHandle};
use tokio::runtime::{Handle, RuntimeFlavor};

/// Panics anywhere but on a runtime of several threads.
async fn needs_workers() -> bool {
    let timed = tokio::spawn(tokio::time::sleep(Duration::from_millis(1)));
    tokio::task::block_in_place(|| Handle::current().block_on(timed)).is_ok()
}

/// The schema's copy of this default is made before there is any runtime.
fn made_on_workers() -> bool {
    Handle::try_current()
        .is_ok_and(|runtime| runtime.runtime_flavor() == RuntimeFlavor::MultiThread)
}

#[mcp_tool]
async fn on_workers(#[schema(default = made_on_workers())] by_default: bool) -> String {
    (by_default && needs_workers().await).to_string()
}

#[mcp_tool]
async fn sleep(context: Context, millis: u64) -> &'static str {
    context.progress(0.0, None);
    tokio::time::sleep(Duration::from_millis(millis)).await;
    "slept"
}

async fn may_read(_: Access) -> bool {
    needs_workers().await
}

#[mcp_resource(uri = "clock://now", authorize = may_read)]
async fn clock() -> &'static str {
    "noon"
}

fn announce_forever(server: &ServerHandle) {
    loop {
        std::thread::sleep(Duration::from_millis(20));
        server.resource_updated("clock://now");
    }
}

fn main() -> std::process::ExitCode {
    let server = Server::new("storeless", "1.0.0").with(routes![on_workers, sleep, clock]);
    let handle = server.handle();
    std::thread::spawn(move || announce_forever(&handle));
    server.run()
}
