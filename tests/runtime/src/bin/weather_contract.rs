//! The weather tool, from its contract file.

mod contract {
    mcpwright::include_contract!();
}

use contract::{LookupWeatherInput, LookupWeatherOutput};
use mcpwright::prelude::*;

struct App;

impl contract::Handlers for App {
    async fn lookup_weather(
        &self,
        input: LookupWeatherInput,
        _: Context,
    ) -> Result<LookupWeatherOutput, ToolError> {
        let unit = input
            .unit
            .map_or("celsius".to_owned(), |unit| unit.to_string());
        Ok(LookupWeatherOutput {
            temperature: 14.0,
            conditions: format!("Cloudy in {}", input.city),
            unit,
        })
    }
}

fn main() -> std::process::ExitCode {
    Server::new("weather", "1.0.0")
        .with(contract::routes(App))
        .run()
}
