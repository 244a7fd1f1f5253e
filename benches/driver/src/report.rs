//! Markdown tables.

use anyhow::Result;

use crate::crates;

/// NaN when there are no values.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    match values.len() {
        0 => f64::NAN,
        count => (values[(count - 1) / 2] + values[count / 2]) / 2.0,
    }
}

/// At least three significant digits. What was not measured is blank.
pub fn figure(value: f64) -> String {
    match value {
        _ if value.is_nan() => String::new(),
        100.0.. => format!("{value:.0}"),
        10.0.. => format!("{value:.1}"),
        _ => format!("{value:.2}"),
    }
}

/// Prints each row as it comes, since a run takes minutes.
pub struct Table(String);

impl Table {
    pub fn new(caption: &str, columns: &[&str]) -> Self {
        let mut table = Self(String::new());
        let alignment = " ---: |".repeat(columns.len() - 1);
        table.line(format!(
            "\n{caption}\n\n| {} |\n| --- |{alignment}",
            columns.join(" | ")
        ));
        table
    }

    pub fn row(&mut self, name: &str, figures: impl IntoIterator<Item = f64>) {
        let figures: Vec<_> = figures.into_iter().map(figure).collect();
        self.line(format!("| {name} | {} |", figures.join(" | ")));
    }

    fn line(&mut self, line: String) {
        println!("{line}");
        self.0 += &(line + "\n");
    }

    pub fn save(self, name: &str) -> Result<()> {
        save(&format!("{name}.md"), self.0.trim_start())
    }
}

pub fn save(file: &str, content: &str) -> Result<()> {
    crates::write(&crates::target().join("results").join(file), content)
}
