//! Servers for the tests of the commands that talk to one. `TEST_SERVER` chooses an old or a broken one.

use std::io::{self, BufRead};
use std::process::{Command, ExitCode};
use std::time::Duration;

use mcpwright::prelude::*;
use mcpwright::{Value, json};

#[mcp_type]
struct Order {
    /// How many.
    #[schema(minimum = 1)]
    count: u32,
    gift: Option<bool>,
}

/// Takes an order from the user.
#[mcp_tool]
async fn order(
    #[schema(header = "Item")] item: String,
    #[ask(Form::new(format!("How many {item}?")))] order: Order,
    context: Context,
) -> Order {
    context.progress_with_message(1.0, Some(2.0), "packing");
    tokio::time::sleep(Duration::from_millis(100)).await;
    order
}

/// Asks in the middle of a task.
#[mcp_tool(task = "required")]
async fn brew(task: Task) -> Result<String, ToolError> {
    task.ask::<Confirmed>(Confirm::new("Brew?")).await?;
    Ok("brewed\t\u{1b}[2J".to_owned())
}

/// Returns nothing.
#[mcp_tool]
async fn rest() {}

/// The receipt of an order.
#[mcp_resource(uri = "receipt://{id}", list = receipts)]
async fn receipt(id: u32) -> Option<String> {
    (id == 1).then(|| "3 pears".to_owned())
}

async fn receipts(_: Context) -> Result<Vec<Resource>, ToolError> {
    Ok(vec![Resource::new("receipt://1", "first")])
}

/// When the shop is open, once the user confirms.
#[mcp_resource(uri = "shop://hours")]
async fn hours(#[ask(Confirm::new("Look?"))] _ok: Confirmed) -> Vec<u8> {
    vec![9, 17]
}

/// Thanks a customer, once the user confirms.
#[mcp_prompt]
async fn thanks(times: u32, #[ask(Confirm::new("Thank?"))] _ok: Confirmed) -> String {
    format!("Say thanks {times} times.")
}

fn main() -> ExitCode {
    match std::env::var("TEST_SERVER").as_deref() {
        Ok("hangs") => hang(),
        Ok("sleeps") => std::thread::sleep(Duration::from_secs(60)),
        Ok("dies") => eprintln!("API_KEY is not set"),
        Ok("quits") => return ExitCode::SUCCESS,
        Ok("babbles") => (0..1000).for_each(|line| println!("line {line}")),
        Ok(mode) => return serve_the_old_way(mode == "endless"),
        Err(_) => {
            return Server::new("shop", "1.0.0")
                .store("memory")
                .with(routes![order, brew, rest, receipt, hours, thanks])
                .run();
        }
    }
    ExitCode::FAILURE
}

/// As a launcher does, it leaves the work to a child.
fn hang() {
    let mut child = Command::new(std::env::current_exe().unwrap())
        .env("TEST_SERVER", "sleeps")
        .spawn()
        .unwrap();
    eprintln!("started {}", child.id());
    child.wait().unwrap();
}

/// Prints a banner, exits unless `initialize` comes first, and lists in pages.
fn serve_the_old_way(is_endless: bool) -> ExitCode {
    println!("Starting…");
    let tool = |name| json!({ "name": name, "x-cost": 1, "annotations": { "x-tier": "\u{9b}" }, "inputSchema": { "type": "object" } });
    for line in io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let mut reply = json!({ "jsonrpc": "2.0", "id": request["id"] });
        reply["result"] = match request["method"].as_str().unwrap() {
            "server/discover" => return ExitCode::FAILURE,
            "initialize" => {
                let info = json!({ "name": "old", "version": "1", "x-build": 7 });
                json!({ "protocolVersion": "2024-11-05", "capabilities": { "tools": {} }, "serverInfo": info })
            }
            "tools/list" if is_endless || request["params"]["cursor"].is_null() => {
                json!({ "tools": [tool("b")], "nextCursor": "2" })
            }
            "tools/list" => json!({ "tools": [tool("a")] }),
            "tools/call" => {
                json!({ "content": [{ "type": "text", "text": "Found one." }], "structuredContent": { "id": 7 } })
            }
            _ => continue,
        };
        println!("{reply}");
    }
    ExitCode::SUCCESS
}
