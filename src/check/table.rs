//! Tables of text.

use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

/// Lines up cells. Those of the `left` columns start at the left, and the others end at the right.
pub fn table(rows: &[Vec<String>], left: &[usize]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let cell = |(column, (text, &width)): (usize, (&String, &usize))| match left.contains(&column) {
        true => format!("  {text:width$}"),
        false => format!("  {text:>width$}"),
    };
    let line = |row: &Vec<String>| row.iter().zip(&widths).enumerate().map(cell).collect::<String>();
    rows.iter().map(|row| line(row).trim_end().to_string() + "\n").collect()
}
