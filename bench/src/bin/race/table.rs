//! Tables that are Markdown and also line up in a terminal, and the numbers in them.

use crate::statistics::Rounds;
use std::fmt;

/// What a cell holds where nothing was measured.
pub const BLANK: &str = "-";

pub struct Table {
    title: String,
    /// The headings, then the body.
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(title: &str, headings: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { title: title.into(), rows: vec![headings.into_iter().map(Into::into).collect()] }
    }

    /// Adds a row, unless nothing in it was measured.
    pub fn row(&mut self, label: &str, cells: impl IntoIterator<Item = String>) {
        let row: Vec<_> = std::iter::once(label.replace('|', "\\|")).chain(cells).collect();
        if row[1..].iter().any(|cell| cell != BLANK) {
            self.rows.push(row);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.len() == 1
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let width =
            |column| self.rows.iter().filter_map(|row| row.get(column)).map(|c: &String| c.chars().count()).max();
        let widths: Vec<usize> = (0..).map_while(width).collect();
        writeln!(f, "### {}\n", self.title)?;
        for (number, row) in self.rows.iter().enumerate() {
            write!(f, "| {:<width$} |", row[0], width = widths[0])?;
            for (column, &width) in widths.iter().enumerate().skip(1) {
                write!(f, " {:>width$} |", row.get(column).map_or("", String::as_str))?;
            }
            if number == 0 {
                write!(f, "\n|-{}-|", "-".repeat(widths[0]))?;
                widths[1..].iter().try_for_each(|&width| write!(f, "-{}:|", "-".repeat(width)))?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

/// `value` times `scale`, to three significant figures or to the nearest whole number.
pub fn number(value: Option<f64>, scale: f64) -> String {
    value.map_or(BLANK.into(), |value| {
        let value = value * scale;
        let decimals = if value == 0.0 { 0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 6.0) as usize };
        format!("{value:.decimals$}")
    })
}

/// Seconds as milliseconds, or metres as millimetres.
pub fn milli(value: Option<f64>) -> String {
    number(value, 1e3)
}

/// A ratio.
pub fn format_ratio(value: Option<f64>) -> String {
    value.map_or(BLANK.into(), |value| format!("{value:.2}x"))
}

/// The least and the greatest figure of some rounds.
pub fn spread(rounds: &Rounds, format: impl Fn(Option<f64>) -> String) -> String {
    rounds.spread().map_or(BLANK.into(), |ends| ends.map(Some).map(format).join(" to "))
}

/// The median of some rounds' ratios, and their spread.
pub fn ratio_with_spread(rounds: &Rounds) -> String {
    let spread = spread(rounds, |ratio| number(ratio, 1.0));
    rounds.median().map_or(BLANK.into(), |median| format!("{} ({spread})", format_ratio(Some(median))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_aligned_markdown_without_its_unmeasured_rows() {
        let mut table = Table::new("Times", ["scene", "ms"]);
        table.row("a|b", [milli(Some(0.012_345))]);
        table.row("gone", [milli(None)]);
        assert_eq!(table.to_string(), "### Times\n\n| scene |   ms |\n|-------|-----:|\n| a\\|b  | 12.3 |\n");
    }
}
