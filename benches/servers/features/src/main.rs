//! A route for each feature that the ten cells leave out.
//!
//! `TEMPLATES` adds that many resource templates, and `ISSUER` turns on authorization.

use mcpwright::auth::Auth;
use mcpwright::prelude::*;
use mcpwright::{Route, Routes, json};

#[mcp_tool]
async fn echo(text: String) -> String {
    text
}

#[mcp_tool]
fn echo_sync(text: String) -> String {
    text
}

#[mcp_tool]
fn echo_blocking(text: String) -> String {
    text
}

#[mcp_tool]
async fn echo_later(text: String) -> String {
    tokio::time::sleep(std::time::Duration::from_millis(1)).await;
    text
}

#[mcp_tool]
async fn total(numbers: Vec<u32>) -> String {
    numbers.iter().sum::<u32>().to_string()
}

#[mcp_type]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Shape {
    Dot,
    Square { side: u32 },
    Rectangle { width: u32, height: u32 },
}

#[mcp_tool]
async fn area(shapes: Vec<Shape>) -> String {
    let areas = shapes.iter().map(|shape| match shape {
        Shape::Dot => 0,
        Shape::Square { side } => side * side,
        Shape::Rectangle { width, height } => width * height,
    });
    areas.sum::<u32>().to_string()
}

#[mcp_tool]
async fn compute(steps: u64) -> String {
    (0..steps)
        .fold(0_u64, |mix, step| (mix ^ step).wrapping_mul(1_000_003))
        .to_string()
}

#[mcp_tool]
async fn text(bytes: usize) -> String {
    "x".repeat(bytes)
}

#[mcp_type]
struct Line {
    number: usize,
    text: String,
}

#[mcp_type]
struct Lines {
    lines: Vec<Line>,
}

#[mcp_tool]
async fn lines(count: usize) -> Lines {
    let lines = (0..count).map(|number| Line {
        number,
        text: "x".repeat(75),
    });
    Lines {
        lines: lines.collect(),
    }
}

#[mcp_tool]
async fn confirm(text: String, #[ask(Confirm::new("Go on?"))] _ok: Confirmed) -> String {
    text
}

#[mcp_tool(task = "required")]
async fn echo_task(text: String) -> String {
    text
}

#[mcp_tool]
async fn touch(context: Context) -> &'static str {
    context.server().resource_updated("blob://1");
    "touched"
}

#[mcp_resource(uri = "blob://{bytes}")]
async fn blob(bytes: usize) -> Vec<u8> {
    vec![0; bytes]
}

async fn words(request: Completion) -> Vec<String> {
    (0..request.value().len())
        .map(|index| format!("word{index}"))
        .collect()
}

#[mcp_prompt]
async fn quote(#[complete(words)] text: String) -> String {
    text
}

fn template(index: usize) -> Route {
    let definition = json!({"name": format!("table{index}"), "uriTemplate": format!("db://table{index}/{{id}}")});
    Route::resource(definition, async |variables, _| {
        Ok(variables["id"].as_str().map(str::to_owned))
    })
}

fn main() -> std::process::ExitCode {
    let templates =
        std::env::var("TEMPLATES").map_or(0, |count| count.parse().expect("a number of templates"));
    let mut server = Server::new("features", "1.0.0")
        .with(routes![
            echo,
            echo_sync,
            echo_blocking,
            echo_later,
            total,
            area,
            compute,
            text,
            lines,
            confirm,
            echo_task,
            touch,
            blob,
            quote
        ])
        .with((0..templates).map(template).collect::<Routes>());
    if let Ok(issuer) = std::env::var("ISSUER") {
        server = server.auth(Auth::jwt(
            "http://127.0.0.1/mcp",
            &issuer,
            &format!("{issuer}/keys"),
        ));
    }
    server.run()
}
