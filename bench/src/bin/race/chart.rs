//! Draws the ratios as a bar chart in SVG.

use crate::table::format_ratio;
use anyhow::{Context, Result};
use std::fmt::Write;

// The layout, in pixels.
const WIDTH: f64 = 720.0;
const LEFT: f64 = 150.0;
const LONGEST_BAR: f64 = 500.0;
const TOP: f64 = 64.0;
const ROW: f64 = 26.0;

const AHEAD: &str = "#2b6cb0";
const BEHIND: &str = "#c05621";

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// One bar for each labelled ratio, with a line where sweep2d and the faster peer are equally fast.
pub fn draw(ratios: &[(&str, f64)], method: &str) -> Result<String> {
    let highest = ratios.iter().map(|&(_, ratio)| ratio).reduce(f64::max);
    let scale = LONGEST_BAR / highest.context("a chart needs a scene that sweep2d and a peer both ran")?.max(1.0);
    let bottom = TOP + ROW * ratios.len() as f64;
    let height = bottom + 32.0;
    let parity = LEFT + scale;
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="white"/>
<text x="16" y="26" font-size="16" font-weight="bold">sweep2d's speed over the faster of Box2D and Rapier</text>
<text x="16" y="46" fill="dimgray">Mean step time. {}</text>
"#,
        escape(method)
    );
    for (row, &(label, ratio)) in ratios.iter().enumerate() {
        let top = TOP + ROW * row as f64;
        let length = scale * ratio;
        let baseline = top + 14.0;
        let fill = if ratio < 1.0 { BEHIND } else { AHEAD };
        writeln!(svg, r#"<text x="{}" y="{baseline}" text-anchor="end">{}</text>"#, LEFT - 8.0, escape(label))?;
        writeln!(svg, r#"<rect x="{LEFT}" y="{top}" width="{length:.1}" height="19" fill="{fill}"/>"#)?;
        let label_x = (LEFT + length).max(parity) + 6.0;
        writeln!(svg, r#"<text x="{label_x:.1}" y="{baseline}">{}</text>"#, format_ratio(Some(ratio)))?;
    }
    writeln!(svg, r#"<path d="M{parity:.1} {}V{bottom}" stroke="black" stroke-dasharray="3 3"/>"#, TOP - 6.0)?;
    writeln!(svg, r#"<text x="{parity:.1}" y="{}" text-anchor="middle">faster peer</text>"#, bottom + 16.0)?;
    Ok(svg + "</svg>\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bars_are_as_long_as_their_ratios_and_labels_stay_text() {
        let svg = draw(&[("<a&b>", 4.0), ("c", 1.0)], "").unwrap();
        assert!(svg.contains(r#"width="500.0""#) && svg.contains(r#"width="125.0""#));
        assert!(svg.contains(">&lt;a&amp;b&gt;<"));
    }
}
