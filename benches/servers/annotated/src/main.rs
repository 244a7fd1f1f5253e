//! The benchmark's tools as annotated functions, with every default.
//!
//! The driver repeats the marked lines to make servers with more tools.

use mcpwright::prelude::*;

#[mcp_type]
struct Sum {
    sum: i64,
}

/// Adds two integers.
#[mcp_tool]
async fn add(a: i64, b: i64) -> Sum {
    Sum {
        sum: a.wrapping_add(b),
    }
}

#[mcp_type]
struct Reading {
    id: u64,
    #[schema(min_length = 1, max_length = 64)]
    name: String,
    #[schema(pattern = "^[A-Z]{3}-[0-9]{4}$")]
    code: String,
    #[schema(minimum = 0, maximum = 1000)]
    value: i64,
    active: bool,
}

#[mcp_type]
struct Totals {
    count: u64,
    sum: i64,
}

/// Totals readings.
#[mcp_tool]
async fn ingest(rows: Vec<Reading>) -> Totals {
    Totals {
        count: rows.len() as u64,
        sum: rows.iter().map(|row| row.value).sum(),
    }
}

// repeat
#[mcp_type]
#[serde(rename_all = "lowercase")]
enum SearchOrder {
    Relevance,
    Newest,
    Oldest,
}

#[mcp_type]
struct SearchFilter {
    #[schema(max_length = 64)]
    author: String,
    #[schema(minimum = 1900, maximum = 2100)]
    year: i64,
}

#[mcp_type]
struct SearchRow {
    id: u64,
    title: String,
    url: String,
    score: f64,
    exact: bool,
}

#[mcp_type]
struct SearchPage {
    rows: Vec<SearchRow>,
}

/// Finds documents in an index.
#[mcp_tool]
async fn search(
    #[schema(min_length = 1, max_length = 200)] query: String,
    #[schema(pattern = "^[a-z][a-z0-9-]*$")] index: String,
    #[schema(minimum = 1, maximum = 100)] limit: u64,
    #[schema(maximum = 10000)] offset: u64,
    #[schema(minimum = 0, maximum = 1)] min_score: f64,
    order: SearchOrder,
    #[schema(max_items = 10)] tags: Vec<String>,
    filter: SearchFilter,
    exact: bool,
    #[schema(min_length = 2, max_length = 5)] language: Option<String>,
) -> SearchPage {
    std::hint::black_box((order, tags, filter, language));
    let row = |id| SearchRow {
        id,
        title: query.clone(),
        url: format!("https://example.com/{index}/{id}"),
        score: min_score,
        exact,
    };
    SearchPage {
        rows: (offset..offset + limit).map(row).collect(),
    }
}
// end

fn main() -> std::process::ExitCode {
    #[rustfmt::skip]
    let routes = routes![
        add,
        ingest,
        // repeat
        search,
        // end
    ];
    Server::new("annotated", "1.0.0").with(routes).run()
}
