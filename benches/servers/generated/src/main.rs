//! The benchmark's tools from a contract file, with every default.
//!
//! The driver repeats the marked lines, and the contract's last tool, to make servers with more tools.

use mcpwright::prelude::*;

mod contract {
    mcpwright::include_contract!();
}

use contract::*;

struct App;

impl Handlers for App {
    async fn add(&self, AddInput { a, b }: AddInput, _: Context) -> Result<AddOutput, ToolError> {
        Ok(AddOutput {
            sum: a.wrapping_add(b),
        })
    }

    async fn ingest(
        &self,
        IngestInput { rows }: IngestInput,
        _: Context,
    ) -> Result<IngestOutput, ToolError> {
        Ok(IngestOutput {
            count: rows.len() as u64,
            sum: rows.iter().map(|row| i64::from(row.value)).sum(),
        })
    }

    // repeat
    async fn search(&self, input: SearchInput, _: Context) -> Result<SearchOutput, ToolError> {
        let input = std::hint::black_box(input);
        let row = |id| SearchOutputRow {
            id: u64::from(id),
            title: input.query.clone(),
            url: format!("https://example.com/{}/{id}", input.index),
            score: input.min_score,
            exact: input.exact,
        };
        Ok(SearchOutput {
            rows: (input.offset..input.offset + input.limit)
                .map(row)
                .collect(),
        })
    }
    // end
}

fn main() -> std::process::ExitCode {
    Server::new("generated", "1.0.0")
        .with(contract::routes(App))
        .run()
}
