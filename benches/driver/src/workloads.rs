//! The four workloads of the ten cells.

use serde_json::{Value, json};

use crate::load::Work;
use crate::request::{Expected, Request};

pub fn add() -> Work {
    let request = Request::call("add", json!({"a": 1234, "b": 5678}));
    Work::single(request, Expected::Structured(json!({"sum": 6912})))
}

const QUERY: &str = "how to validate arguments";

pub fn search_arguments() -> Value {
    json!({
        "query": QUERY, "index": "docs-main", "limit": 10, "offset": 20, "min_score": 0.25, "order": "relevance",
        "tags": ["rust", "schema", "protocol", "server"], "filter": {"author": "The authors", "year": 2026},
        "exact": false, "language": "en-GB",
    })
}

pub fn search() -> Work {
    let row = |id| json!({"id": id, "title": QUERY, "url": format!("https://example.com/docs-main/{id}"), "score": 0.25, "exact": false});
    let rows: Vec<_> = (20..30).map(row).collect();
    Work::single(
        Request::call("search", search_arguments()),
        Expected::Structured(json!({"rows": rows})),
    )
}

pub fn ingest() -> Work {
    let row = |id: u32| {
        let name = format!("Reading {id:04} from the northern station");
        json!({"id": id, "name": name, "code": format!("ABC-{id:04}"), "value": id, "active": id % 3 == 1})
    };
    let request = Request::call(
        "ingest",
        json!({"rows": Value::from_iter((0..1000).map(row))}),
    );
    Work::single(
        request,
        Expected::Structured(json!({"count": 1000, "sum": 499_500})),
    )
}

pub fn list(tools: usize) -> Work {
    Work::single(
        Request::new("tools/list", json!({})),
        Expected::Tools(tools),
    )
}
