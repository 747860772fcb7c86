//! Tables of numbers, as programs and spreadsheets write them.
//!
//! The separator, the headings and the decimal mark are worked out from the file. Where two readings would give
//! different numbers, the size that the job declares decides. Failing that, the file is refused with the setting that does.

mod heading;
mod marks;
mod table;

use std::fmt::Write;

use self::table::{QUOTED_NOTHING, Row, Table, shown};
use crate::data::{Data, ElementType};
use crate::error::{Error, Result, counted};

#[derive(Debug, Default)]
pub(crate) struct CsvOptions {
    pub(crate) decimal: Option<char>,
    pub(crate) skip_rows: Option<usize>,
    pub(crate) columns: Vec<Column>,
}

#[derive(Debug)]
pub(crate) enum Column {
    /// Counted from 0.
    Position(usize),
    Heading(String),
}

const CHOOSE: &str = "choose with `csv = { columns = [...] }`, by heading or by position from 1";

pub(super) fn decode(
    bytes: Vec<u8>,
    element: &ElementType,
    shape: Option<&[usize]>,
    options: &CsvOptions,
) -> Result<Data> {
    let whole = Table::split(super::text::decode(bytes)?, options.skip_rows.unwrap_or(0), options.decimal)?;
    let (positions, named) = heading::find_columns(&whole, &options.columns)?;
    let picked = (!positions.is_empty()).then(|| whole.pick(&positions));
    let table = picked.as_ref().unwrap_or(&whole);
    let wanted = shape.map(|shape| shape.iter().fold(element.fields().len(), |n, &axis| n.saturating_mul(axis)));
    let fits = |line| wanted.is_some_and(|wanted| wanted == table.below(line).flat_map(Row::filled).count());

    let mut heading = heading::find(table, &whole, named.map(|row| row.line), &fits)?;
    if let (None, None, Some(row)) = (heading, options.skip_rows, heading::numbered(&whole)) {
        if fits(row.line) {
            heading = table.below(0).next();
        } else if !fits(0) && row.cells().next() != Some("") {
            let (text, line) = (shown(&Vec::from_iter(row.cells()).join(",")), row.line);
            return Err(row.error(format!("`{text}` could be data or the numbers of the columns")).with_help(format!(
                "add `csv = {{ skip_rows = {line} }}` if it is a heading, or `csv = {{ skip_rows = 0 }}` if it is data"
            )));
        } else if !fits(0) && whole.below(row.line).any(|row| row.cells().next() != Some("")) {
            // It leaves the corner empty over a column of row numbers.
            heading = table.below(0).next();
        }
    }
    let top = heading.map_or(0, |row| row.line);
    let rows = table.below(top);
    let height = rows.clone().count();

    let floats = element.fields().iter().any(|field| field.1.is_float());
    let is_open = options.decimal.is_none() && picked.is_none() && floats && table.separator == b',';
    if is_open && rows.clone().all(marks::could_be_one_number) {
        let two_columns = wanted == Some(2 * height) || heading.is_some_and(|row| row.filled().count() == 2);
        if let Some(row) = rows.clone().find(|row| row.cells().count() == 2 && !two_columns) {
            let text = Vec::from_iter(row.cells()).join(",");
            return Err(marks::ambiguous(row, &text, "two numbers or one with a decimal comma"));
        }
    }
    let mark = options.decimal.map_or_else(|| marks::decimal_mark(rows.clone(), table.separator, floats), Ok)?;

    let width = if picked.is_some() { positions.len() } else { width(table, heading)? };
    check_filled(rows.clone(), width)?;
    if rows.clone().zip(whole.below(top)).all(|(_, row)| row.filled().count() == 1) && !fits(top) {
        check_unbroken(table, top)?;
    }

    let numbers = if height == 1 || width == 1 { vec![height * width] } else { vec![height, width] };
    let mut cells = rows.flat_map(|row| row.filled().map(move |cell| (row, cell)));
    Data::generate(element, Data::shape_of_numbers(element, &numbers)?, |_, ty| {
        let (row, cell) = cells.next().ok_or_else(|| Error::new("it has too few numbers"))?;
        marks::number(cell, mark, ty).map_err(|error| error.prefixed(format_args!("line {}", row.line)))
    })
}

/// The number of columns in use. Spreadsheets leave empty ones around a table that does not start in the corner.
fn width(table: &Table, heading: Option<Row>) -> Result<usize> {
    let mut used = Vec::new();
    for row in table.below(heading.map_or(0, |row| row.line)) {
        used.resize(used.len().max(row.cells().count()), false);
        used.iter_mut().zip(row.cells()).for_each(|(used, cell)| *used |= !cell.is_empty());
    }
    for row in heading.iter().filter(|row| row.filled().count() > 1 && table.separator != b' ') {
        used.iter_mut().zip(row.cells()).for_each(|(used, cell)| *used |= !cell.is_empty());
    }
    let width = used.iter().filter(|&&used| used).count();
    match heading.filter(|row| width > 1 && used[0] && row.cells().next() == Some("")) {
        Some(row) => {
            Err(row.error("the first column has no heading, so it may be row numbers and not data").with_help(CHOOSE))
        }
        None => Ok(width),
    }
}

fn check_filled<'a>(mut rows: impl Iterator<Item = Row<'a>>, width: usize) -> Result<()> {
    let values = |row: Row| row.filled().filter(|&cell| cell != QUOTED_NOTHING).count();
    let Some(row) = rows.find(|&row| values(row) != width) else { return Ok(()) };
    let (found, width) = (counted(values(row), "value"), counted(width, "column"));
    Err(row
        .error(format!("the row has {found}, but the table has {width}"))
        .with_help("fill in the empty cells, or leave them out with `skip_rows` or `columns` in `csv = { ... }`"))
}

/// In a single column a blank line is also how an empty cell is saved, and to pass over it would shift all the rest.
fn check_unbroken(table: &Table, top: usize) -> Result<()> {
    let blank = table.rows().find(|row| row.line > top && row.is_blank());
    match blank.filter(|blank| table.below(blank.line).next().is_some()) {
        Some(row) => Err(row
            .error("the line is blank, which in a single column could be an empty cell")
            .with_help("fill it in or delete it; or give the buffer's `len`, to show that no value is missing")),
        None => Ok(()),
    }
}

pub(super) fn encode(data: &Data, separator: char) -> String {
    let per_row = data.element().fields().len() * data.shape().iter().skip(1).product::<usize>();
    let mut text = String::new();
    for (count, number) in (1usize..).zip(data.numbers()) {
        let _ = write!(text, "{number}{}", if count.is_multiple_of(per_row) { '\n' } else { separator });
    }
    text
}
