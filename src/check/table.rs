//! Tables of text.

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

/// A longer cell sticks out, so that one generated line does not widen all the others.
const MAX_WIDTH: usize = 200;

/// Lines up cells. Those of the `left` columns start at the left, and the others end at the right.
pub fn table(rows: &[Vec<String>], left: &[usize]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let cell = |(column, (text, &width)): (usize, (&String, &usize))| {
        let padding = " ".repeat(width.min(MAX_WIDTH).saturating_sub(text.chars().count()));
        if left.contains(&column) { format!("  {text}{padding}") } else { format!("  {padding}{text}") }
    };
    let line = |row: &Vec<String>| row.iter().zip(&widths).enumerate().map(cell).collect::<String>();
    rows.iter().map(|row| line(row).trim_end().to_string() + "\n").collect()
}
