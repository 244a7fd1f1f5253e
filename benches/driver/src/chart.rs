//! The ten cells as an SVG bar chart.

use crate::report::figure;

const SERIES: [(&str, &str); 2] = [("annotated", "#1f6feb"), ("generated", "#e08a1e")];
const LEFT: f64 = 170.0;
const TOP: f64 = 64.0;
const PLOT: f64 = 500.0;
const ROW: f64 = 36.0;

/// Each row is a cell, with how many times less CPU each of our servers takes than rmcp.
pub fn ratios(rows: &[(String, [f64; 2])]) -> String {
    let most = rows
        .iter()
        .flat_map(|(_, ratios)| *ratios)
        .fold(1.0, f64::max);
    let (unit, bottom) = (PLOT / most, TOP + ROW * rows.len() as f64);
    let (width, height) = (LEFT + PLOT + 60.0, bottom + 30.0);
    let text = |x: f64, y: f64, anchor: &str, text: &str| {
        format!(r#"<text x="{x:.0}" y="{y}" text-anchor="{anchor}">{text}</text>"#)
    };
    let bar = |x: f64, y: f64, length: f64, colour: &str| {
        format!(r#"<rect x="{x}" y="{y}" width="{length:.0}" height="13" fill="{colour}"/>"#)
    };
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">"#
        ),
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
        text(
            LEFT,
            22.0,
            "start",
            "Times less server CPU for a call than tuned rmcp (longer is better)",
        ),
    ];
    for (x, (name, colour)) in [LEFT, LEFT + 100.0].into_iter().zip(SERIES) {
        parts.extend([
            bar(x, 34.0, 13.0, colour),
            text(x + 18.0, 45.0, "start", name),
        ]);
    }
    for (index, (name, ratios)) in rows.iter().enumerate() {
        let top = TOP + ROW * index as f64;
        parts.push(text(LEFT - 8.0, top + 18.0, "end", name));
        for ((y, ratio), (_, colour)) in [top, top + 14.0].into_iter().zip(ratios).zip(SERIES) {
            if !ratio.is_nan() {
                parts.push(bar(LEFT, y, ratio * unit, colour));
                parts.push(text(
                    LEFT + ratio * unit + 4.0,
                    y + 11.0,
                    "start",
                    &figure(*ratio),
                ));
            }
        }
    }
    let peer = LEFT + unit;
    parts.push(format!(
        r#"<path d="M{peer:.0} {}V{bottom}" stroke="black" stroke-dasharray="4"/>"#,
        TOP - 6.0
    ));
    parts.extend([
        text(peer, bottom + 16.0, "middle", "rmcp"),
        "</svg>\n".to_owned(),
    ]);
    parts.join("\n")
}
