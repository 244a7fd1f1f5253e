//! A tool, a resource and a prompt. Try `cargo run --example weather -- --contract`.

use mcpwright::prelude::*;

#[mcp_type]
#[serde(rename_all = "lowercase")]
enum Unit {
    Celsius,
    Fahrenheit,
}

#[mcp_type]
struct Weather {
    temperature: f64,
    conditions: String,
    unit: String,
}

/// Returns sample weather for a city. Uses no network.
#[mcp_tool(read_only)]
async fn lookup_weather(
    #[schema(min_length = 1)] city: String,
    unit: Option<Unit>,
) -> Result<Weather, ToolError> {
    if city.eq_ignore_ascii_case("atlantis") {
        return Err(ToolError::new("Atlantis has no weather station."));
    }
    let celsius = 10.0 + (city.chars().count() % 20) as f64;
    let (temperature, unit) = match unit {
        Some(Unit::Fahrenheit) => (celsius * 1.8 + 32.0, "fahrenheit"),
        Some(Unit::Celsius) | None => (celsius, "celsius"),
    };
    Ok(Weather {
        temperature,
        conditions: "Partly cloudy".into(),
        unit: unit.into(),
    })
}

/// One note, as Markdown.
#[mcp_resource(uri = "notes://{id}", mime_type = "text/markdown")]
async fn note(id: u32) -> Option<String> {
    let notes = [
        "# Clouds\n\nCirrus comes before a warm front.",
        "# Wind\n\nIt backs before rain.",
    ];
    notes.get(id as usize).map(|note| note.to_string())
}

/// Reviews code against the team's checklist.
#[mcp_prompt]
fn review(code: String, max_findings: Option<u32>) -> String {
    let most = max_findings.unwrap_or(5);
    format!("Review this code for errors, tests and names. Give at most {most} findings.\n\n{code}")
}

fn main() -> std::process::ExitCode {
    Server::new("weather", "1.0.0")
        .with(routes![lookup_weather, note, review])
        .run()
}
