//! The benchmark's tools on rmcp. It advertises the same constraints, and does not enforce them.
//!
//! The driver repeats the marked lines to make servers with more tools.

use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::{ServerHandler, tool, tool_handler, tool_router};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, JsonSchema)]
struct Addends {
    a: i64,
    b: i64,
}

#[derive(Serialize, JsonSchema)]
struct Sum {
    sum: i64,
}

#[derive(Deserialize, JsonSchema)]
#[expect(dead_code)]
struct Reading {
    id: u64,
    #[schemars(length(min = 1, max = 64))]
    name: String,
    #[schemars(pattern("^[A-Z]{3}-[0-9]{4}$"))]
    code: String,
    #[schemars(range(min = 0, max = 1000))]
    value: i64,
    active: bool,
}

#[derive(Deserialize, JsonSchema)]
struct Readings {
    rows: Vec<Reading>,
}

#[derive(Serialize, JsonSchema)]
struct Totals {
    count: u64,
    sum: i64,
}

// repeat
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum SearchOrder {
    Relevance,
    Newest,
    Oldest,
}

#[derive(Deserialize, JsonSchema)]
#[expect(dead_code)]
struct SearchFilter {
    #[schemars(length(max = 64))]
    author: String,
    #[schemars(range(min = 1900, max = 2100))]
    year: i64,
}

#[derive(Deserialize, JsonSchema)]
#[expect(dead_code)]
struct SearchInput {
    #[schemars(length(min = 1, max = 200))]
    query: String,
    #[schemars(pattern("^[a-z][a-z0-9-]*$"))]
    index: String,
    #[schemars(range(min = 1, max = 100))]
    limit: u64,
    #[schemars(range(max = 10000))]
    offset: u64,
    #[schemars(range(min = 0, max = 1))]
    min_score: f64,
    order: SearchOrder,
    #[schemars(length(max = 10))]
    tags: Vec<String>,
    filter: SearchFilter,
    exact: bool,
    #[schemars(length(min = 2, max = 5))]
    language: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct SearchRow {
    id: u64,
    title: String,
    url: String,
    score: f64,
    exact: bool,
}

#[derive(Serialize, JsonSchema)]
struct SearchPage {
    rows: Vec<SearchRow>,
}
// end

struct App {
    tools: ToolRouter<Self>,
}

#[tool_router]
impl App {
    /// Adds two integers.
    #[tool]
    async fn add(&self, Parameters(Addends { a, b }): Parameters<Addends>) -> Json<Sum> {
        Json(Sum {
            sum: a.wrapping_add(b),
        })
    }

    /// Totals readings.
    #[tool]
    async fn ingest(&self, Parameters(Readings { rows }): Parameters<Readings>) -> Json<Totals> {
        Json(Totals {
            count: rows.len() as u64,
            sum: rows.iter().map(|row| row.value).sum(),
        })
    }

    // repeat
    /// Finds documents in an index.
    #[tool]
    async fn search(&self, Parameters(input): Parameters<SearchInput>) -> Json<SearchPage> {
        let SearchInput {
            query,
            index,
            limit,
            offset,
            min_score,
            exact,
            ..
        } = std::hint::black_box(input);
        let row = |id| SearchRow {
            id,
            title: query.clone(),
            url: format!("https://example.com/{index}/{id}"),
            score: min_score,
            exact,
        };
        Json(SearchPage {
            rows: (offset..offset + limit).map(row).collect(),
        })
    }
    // end
}

// By default the macro would build the router again for each call.
#[tool_handler(router = self.tools)]
impl ServerHandler for App {}

fn main() -> tuning::Outcome {
    tuning::run(App {
        tools: App::tool_router(),
    })
}
