//! The features that the ten cells leave out.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::load::{Action, Work};
use crate::request::{Expected, Request};

/// How our server is started, and reached.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    Usual,
    /// Several calls at once, to see how many cores they reach.
    Concurrent,
    Templates,
    Sqlite,
    Postgres,
    Token,
    Handshake,
    /// Inside an rmcp server.
    Adapter,
}

pub struct Scenario {
    pub name: &'static str,
    /// The smaller size, and its unit.
    pub size: (usize, &'static str),
    pub work: fn(usize) -> Work,
    pub setting: Setting,
    /// Whether rmcp has the feature.
    pub has_peer: bool,
}

const KILOBYTE: (usize, &str) = (1000, "bytes");
const MEGABYTE: (usize, &str) = (1_000_000, "bytes");

pub fn all() -> Vec<Scenario> {
    let shared = |name, size, work| Scenario {
        name,
        size,
        work,
        setting: Setting::Usual,
        has_peer: true,
    };
    let ours = |name, size, work, setting| Scenario {
        setting,
        has_peer: false,
        ..shared(name, size, work)
    };
    vec![
        shared("Refused call", (100, "items"), refused),
        ours("Repaired call", (100, "items"), repaired, Setting::Usual),
        shared("Sync handler", KILOBYTE, |bytes| echo("echo_sync", bytes)),
        shared(
            "Sync handler, rmcp on `spawn_blocking`",
            KILOBYTE,
            |bytes| echo("echo_blocking", bytes),
        ),
        shared("Handler that waits 1 ms", KILOBYTE, |bytes| {
            echo("echo_later", bytes)
        }),
        shared("Unions", (100, "items"), unions),
        Scenario {
            setting: Setting::Concurrent,
            ..shared("Computing, 8 at once", (500_000, "steps"), computing)
        },
        shared("Text result", MEGABYTE, text),
        shared(
            "Structured result",
            (10_000, "rows of 100 bytes"),
            structured,
        ),
        shared("Blob", MEGABYTE, blob),
        ours(
            "Read among templates",
            (100, "templates"),
            last_template,
            Setting::Templates,
        ),
        shared("Prompt", KILOBYTE, prompt),
        shared("Completion", (10, "values"), completion),
        shared("Ask", KILOBYTE, |bytes| Work {
            action: Action::Confirmed,
            ..echo("confirm", bytes)
        }),
        shared("Task in memory", KILOBYTE, task),
        ours("Task in SQLite", KILOBYTE, task, Setting::Sqlite),
        ours("Task in PostgreSQL", KILOBYTE, task, Setting::Postgres),
        ours(
            "Ed25519 JWT",
            KILOBYTE,
            |bytes| echo("echo", bytes),
            Setting::Token,
        ),
        Scenario {
            setting: Setting::Handshake,
            ..shared("Handshake era", KILOBYTE, |bytes| echo("echo", bytes))
        },
        Scenario {
            setting: Setting::Adapter,
            ..shared("rmcp adapter", KILOBYTE, |bytes| echo("echo", bytes))
        },
        shared("Fan-out", (100, "subscribers"), fan_out),
    ]
}

fn prose(bytes: usize) -> String {
    "A line with \"quotes\" in it.\n"
        .chars()
        .cycle()
        .take(bytes)
        .collect()
}

fn echo(tool: &str, bytes: usize) -> Work {
    Work::single(
        Request::call(tool, json!({"text": prose(bytes)})),
        Expected::text(prose(bytes)),
    )
}

fn refused(count: usize) -> Work {
    let numbers = (1..count).map(Value::from).chain([json!("many")]);
    Work::single(
        Request::call("total", json!({"numbers": Value::from_iter(numbers)})),
        Expected::Refusal,
    )
}

fn repaired(count: usize) -> Work {
    Work::single(
        Request::call("total", json!({"numbers": vec!["10"; count]})),
        Expected::text(count * 10),
    )
}

fn unions(count: usize) -> Work {
    let pair = [
        json!({"kind": "square", "side": 2}),
        json!({"kind": "rectangle", "width": 2, "height": 3}),
    ];
    let shapes = Value::from_iter(pair.into_iter().cycle().take(count));
    Work::single(
        Request::call("area", json!({"shapes": shapes})),
        Expected::text(count * 5),
    )
}

/// Each step waits for the last. A loop that does not runs at half speed if it happens to span two cache lines.
fn computing(steps: usize) -> Work {
    let mix = (0..steps as u64).fold(0_u64, |mix, step| (mix ^ step).wrapping_mul(1_000_003));
    Work::single(
        Request::call("compute", json!({"steps": steps})),
        Expected::text(mix),
    )
}

fn text(bytes: usize) -> Work {
    Work::single(
        Request::call("text", json!({"bytes": bytes})),
        Expected::text("x".repeat(bytes)),
    )
}

fn structured(count: usize) -> Work {
    let lines = Value::from_iter(
        (0..count).map(|number| json!({"number": number, "text": "x".repeat(75)})),
    );
    Work::single(
        Request::call("lines", json!({"count": count})),
        Expected::Structured(json!({"lines": lines})),
    )
}

fn read(uri: String, pointer: &'static str, content: String) -> Work {
    Work::single(
        Request::new("resources/read", json!({"uri": uri})),
        Expected::At(pointer, content.into()),
    )
}

fn blob(bytes: usize) -> Work {
    read(
        format!("blob://{bytes}"),
        "/contents/0/blob",
        BASE64_STANDARD.encode(vec![0; bytes]),
    )
}

fn last_template(count: usize) -> Work {
    read(
        format!("db://table{}/a%20b", count - 1),
        "/contents/0/text",
        "a b".to_owned(),
    )
}

fn prompt(bytes: usize) -> Work {
    let request = Request::new(
        "prompts/get",
        json!({"name": "quote", "arguments": {"text": prose(bytes)}}),
    );
    Work::single(
        request,
        Expected::At("/messages/0/content/text", prose(bytes).into()),
    )
}

fn completion(count: usize) -> Work {
    let params = json!({"ref": {"type": "ref/prompt", "name": "quote"}, "argument": {"name": "text", "value": "w".repeat(count)}});
    let words = (0..count).map(|index| format!("word{index}"));
    Work::single(
        Request::new("completion/complete", params),
        Expected::At("/completion/values", words.collect()),
    )
}

fn task(bytes: usize) -> Work {
    Work {
        action: Action::Task,
        ..echo("echo_task", bytes)
    }
}

fn fan_out(subscribers: usize) -> Work {
    Work {
        action: Action::FanOut(subscribers),
        request: Request::call("touch", json!({})),
        expected: Expected::text("touched"),
    }
}
