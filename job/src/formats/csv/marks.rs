//! Works out what commas and points mean in a table's numbers.

use super::table::{Row, is_numeric, shown};
use crate::data::{Number, NumberType};
use crate::error::{Error, Result};

const NO_THOUSANDS: &str = "save the numbers with one decimal mark and no thousands separators";

pub fn ambiguous(row: Row, text: &str, readings: &str) -> Error {
    row.error(format!("`{}` could be {readings}", shown(text)))
        .with_help(r#"name the decimal mark with `csv = { decimal = "," }` or `csv = { decimal = "." }`"#)
}

/// Whether `mark` in `cell` could be separating thousands, as in 1,234.
fn could_group_thousands(cell: &str, mark: char) -> bool {
    cell.trim_start_matches(['-', '+']).split_once(mark).is_some_and(|(high, low)| {
        (1..=3).contains(&high.len())
            && !high.starts_with('0')
            && low.len() == 3
            && low.bytes().all(|b| b.is_ascii_digit())
    })
}

/// Whether a row is also what one number with a decimal comma looks like when it is split at commas.
pub fn could_be_one_number(row: Row) -> bool {
    let digits = |cell: &str| !cell.is_empty() && cell.bytes().all(|b| b.is_ascii_digit());
    let mut cells = row.cells();
    match [cells.next(), cells.next(), cells.next()] {
        [Some(whole), None, _] => !whole.contains(['.', ',']),
        [Some(whole), Some(fraction), None] => {
            digits(whole.trim_start_matches('-')) && digits(fraction.split(['e', 'E']).next().unwrap_or(""))
        }
        _ => false,
    }
}

pub fn decimal_mark<'a>(rows: impl Iterator<Item = Row<'a>> + Clone, separator: u8, floats: bool) -> Result<char> {
    let cells = rows.flat_map(|row| row.filled().map(move |cell| (row, cell)));
    let with = |mark: char| cells.clone().filter(move |(_, cell)| cell.contains(mark));
    let mark = match (with(',').next(), with('.').next()) {
        (Some((row, comma)), Some((_, point))) if is_numeric(comma) => {
            let (comma, point) = (shown(comma), shown(point));
            let found = if comma == point { format!("`{comma}` has") } else { format!("`{comma}` and `{point}` have") };
            return Err(row.error(format!("{found} both a comma and a point")).with_help(NO_THOUSANDS));
        }
        (Some(_), None) => ',',
        (None, None) => return Ok('.'),
        _ => '.',
    };
    // Semicolons go with decimal commas. Against that habit, or among integers, 1,234 alone proves nothing.
    let usual = floats && (mark == ',') == (separator == b';');
    match with(mark).next() {
        Some((row, cell)) if !usual && with(mark).all(|(_, cell)| could_group_thousands(cell, mark)) => {
            Err(ambiguous(row, cell, "a fraction or a count of thousands"))
        }
        _ => Ok(mark),
    }
}

/// Reads a cell whose decimal mark is `mark`.
pub fn number(cell: &str, mark: char, ty: NumberType) -> Result<Number> {
    if cell.contains(if mark == ',' { '.' } else { ',' }) || cell.matches(mark).count() > 1 {
        if is_numeric(cell) {
            let message = format!("`{}` seems to have a thousands separator", shown(cell));
            return Err(Error::new(message).with_help(NO_THOUSANDS));
        }
    } else if mark == ',' && is_numeric(cell) {
        return ty.parse(&cell.replace(',', "."));
    }
    ty.parse(cell).map_err(|error| match is_numeric(cell) {
        true => error,
        false => Error::new(format!("`{}` is not a number", shown(cell))),
    })
}
