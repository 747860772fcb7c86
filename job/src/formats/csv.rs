//! Tables of numbers, as programs and spreadsheets write them.
//!
//! The separator, the headings and the decimal mark are worked out from the file. Where two readings would give
//! different numbers, it is refused with the setting that decides between them.

use std::fmt::Write;

use crate::error::counted;
use crate::{Data, ElementType, Error, NumberType, Result};

/// What people type for a missing value. A row of these is data, and must not be skipped as a heading.
const MISSING: [&str; 7] = ["na", "n/a", "#n/a", "null", "none", "?", "#div/0!"];

#[derive(Debug, Default)]
pub(crate) struct CsvOptions {
    pub(crate) decimal: Option<char>,
    pub(crate) skip_rows: usize,
    pub(crate) columns: Vec<Column>,
}

#[derive(Debug)]
pub(crate) enum Column {
    /// Counted from 0.
    Position(usize),
    Heading(String),
}

struct Row {
    line: usize,
    cells: Vec<String>,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    fn is_heading(&self) -> bool {
        let is_text = |cell: &str| {
            !cell.starts_with(|c: char| c.is_numeric() || "+-.".contains(c))
                && !MISSING.contains(&cell.to_lowercase().as_str())
        };
        self.filled().next().is_some_and(is_text) && !self.filled().any(is_numeric)
    }

    fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).prefixed(format_args!("line {}", self.line))
    }
}

/// Whether `cell` is a number under some choice of decimal and thousands marks.
fn is_numeric(cell: &str) -> bool {
    NumberType::DOUBLE.parse(cell).is_ok() || cell.replace([',', '.'], "").parse::<f64>().is_ok()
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

/// Picks the separator from the lines of numbers, since a title may hold any punctuation.
fn separator(lines: &[(usize, &str)], decimal: Option<char>) -> u8 {
    let numeric = |line: &&str| {
        let mut words = line.split([';', '\t', '|', ',', ' ', '"']).filter(|word| !word.is_empty()).peekable();
        words.peek().is_some() && words.all(is_numeric)
    };
    let mut sample: Vec<&str> = lines.iter().map(|line| line.1.trim()).filter(numeric).take(1000).collect();
    sample.extend(lines.last().map(|line| line.1.trim()).filter(|_| sample.is_empty()));
    let occurs = |mark: char, quoted: bool| {
        sample.iter().any(|line| line.split('"').skip(quoted.into()).step_by(2).any(|part| part.contains(mark)))
    };
    // A writer that separates with commas has to quote its decimal commas.
    let comma_is_free = decimal != Some(',') || occurs(',', true);
    let found =
        [';', '\t', '|', ',', ' '].into_iter().find(|&mark| occurs(mark, false) && (mark != ',' || comma_is_free));
    found.unwrap_or('\t') as u8
}

/// Splits `text` into its rows that are not blank, and gives the separator too.
fn split(text: &str, options: &CsvOptions) -> Result<(Vec<Row>, u8)> {
    let lines = (1..).zip(text.lines()).skip(options.skip_rows);
    let lines: Vec<_> = lines.filter(|(_, line)| !line.trim().is_empty() && !line.starts_with("# ")).collect();
    let separator = separator(&lines, options.decimal);
    let kept = lines.iter().fold(String::new(), |text, line| text + line.1 + "\n");
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(separator);
    let mut rows = Vec::new();
    for record in reader.from_reader(kept.as_bytes()).into_records() {
        let record = record.map_err(|error| Error::new(error.to_string()))?;
        let line = record.position().and_then(|at| lines.get(at.line() as usize - 1)).map_or(0, |line| line.0);
        let cells = record.iter().map(|cell| cell.trim().trim_matches('"').replace('\u{2212}', "-"));
        rows.push(Row { line, cells: cells.filter(|cell| separator != b' ' || !cell.is_empty()).collect() });
    }
    // A lone `""` is how a writer keeps a missing value from looking like a blank line.
    rows.retain(|row| row.filled().next().is_some() || (row.cells.len() == 1 && separator != b' '));
    Ok((rows, separator))
}

/// Keeps only `columns`, and only the rows below their headings.
fn pick_columns(rows: &mut Vec<Row>, columns: &[Column]) -> Result<()> {
    let find = |row: &Row, column: &Column| match column {
        Column::Position(position) => Ok(*position),
        Column::Heading(name) => {
            let position = row.cells.iter().position(|cell| cell.eq_ignore_ascii_case(name));
            position.ok_or_else(|| Error::unknown("column", name, row.filled()))
        }
    };
    let holds = |row: &Row| columns.iter().filter(|column| find(row, column).is_ok()).count();
    let widest = |&(_, row): &(usize, &Row)| (holds(row), row.is_heading(), row.filled().count());
    let Some((index, heading)) = rows.iter().enumerate().take(100).rev().max_by_key(widest) else { return Ok(()) };
    let positions = columns.iter().map(|column| find(heading, column)).collect::<Result<Vec<_>>>()?;
    if columns.iter().any(|column| matches!(column, Column::Heading(_))) {
        rows.drain(..index);
    }
    for row in rows.iter_mut() {
        row.cells = positions.iter().map(|&position| row.cell(position).to_owned()).collect();
    }
    Ok(())
}

/// Removes what stands above the numbers, and gives the last row of it.
fn take_heading(rows: &mut Vec<Row>) -> Result<Option<Row>> {
    let first = rows.iter().position(|row| row.filled().next().is_some() && row.filled().all(is_numeric));
    let first = first.unwrap_or(rows.len());
    // A row with numbers that comes after the last heading is data with a mistake in it.
    // Above a single column, a cell such as `about 3` has no neighbour to show which of the two it is.
    let narrow = rows.get(first).is_some_and(|row| row.filled().count() == 1);
    let doubtful = |row: &Row| {
        narrow && row.filled().flat_map(|cell| cell.split([' ', '(', ')', '$', '<', '>', '~'])).any(is_numeric)
    };
    let start =
        rows[..first].iter().rposition(|row| row.is_heading() && !doubtful(row)).map_or(0, |heading| heading + 1);
    if let Some((row, cell)) =
        rows[start..first].iter().find_map(|row| Some((row, row.filled().find(|c| !is_numeric(c))?)))
    {
        return Err(row.error(format!("`{cell}` is not a number")).with_help(format!(
            "to skip a title, add `csv = {{ skip_rows = {} }}`; to leave out a column, `csv = {{ columns = [...] }}`",
            row.line
        )));
    }
    if start == rows.len() {
        return Err(Error::new("it has no rows of numbers"));
    }
    Ok(rows.drain(..start).next_back())
}

fn ambiguous(row: &Row, text: &str, readings: &str) -> Error {
    row.error(format!("`{text}` could be {readings}")).with_help(SAY_WHICH)
}

const SAY_WHICH: &str = r#"name the decimal mark with `csv = { decimal = "," }` or `csv = { decimal = "." }`"#;

/// Whether the rows are also what one column with decimal commas looks like when it is split at commas.
fn could_be_one_column(rows: &[Row]) -> bool {
    let digits = |cell: &str| !cell.is_empty() && cell.bytes().all(|b| b.is_ascii_digit());
    rows.iter().all(|row| match row.cells.as_slice() {
        [whole] => !whole.contains(['.', ',']),
        [whole, fraction] => {
            digits(whole.trim_start_matches('-')) && digits(fraction.split(['e', 'E']).next().unwrap_or(""))
        }
        _ => false,
    })
}

/// Works out the decimal mark from the cells.
fn decimal_mark(rows: &[Row], separator: u8, floats: bool) -> Result<char> {
    let with = |mark: char| {
        rows.iter()
            .flat_map(|row| row.filled().map(move |cell| (row, cell)))
            .filter(move |(_, cell)| cell.contains(mark))
    };
    let mark = match (with(',').next(), with('.').next()) {
        (Some((row, comma)), Some((_, point))) if is_numeric(comma) => {
            let found = if comma == point { format!("`{comma}` has") } else { format!("`{comma}` and `{point}` have") };
            return Err(row.error(format!("{found} both a comma and a point")).with_help(NO_THOUSANDS));
        }
        (Some(_), None) => ',',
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

const NO_THOUSANDS: &str = "save the numbers with one decimal mark and no thousands separators";

pub(super) fn decode(
    bytes: &[u8],
    element: &ElementType,
    shape: Option<&[usize]>,
    options: &CsvOptions,
) -> Result<Data> {
    let (mut rows, separator) = split(&crate::text::decode(bytes)?, options)?;
    if !options.columns.is_empty() {
        pick_columns(&mut rows, &options.columns)?;
    }
    let heading = take_heading(&mut rows)?;
    let floats = element.fields().iter().any(|field| field.1.is_float());

    let open = options.decimal.is_none() && options.columns.is_empty();
    if open && floats && separator == b',' && could_be_one_column(&rows) {
        let wanted = shape.map(|shape| shape.iter().fold(element.fields().len(), |n, &axis| n.saturating_mul(axis)));
        let two_columns =
            wanted == Some(2 * rows.len()) || heading.as_ref().is_some_and(|row| row.filled().count() == 2);
        if let Some(row) = rows.iter().find(|row| row.cells.len() == 2 && !two_columns) {
            return Err(ambiguous(row, &row.cells.join(","), "two numbers or one with a decimal comma"));
        }
    }
    let mark = options.decimal.map_or_else(|| decimal_mark(&rows, separator, floats), Ok)?;

    // Spreadsheets leave empty columns around a table that does not start in the corner.
    let widest = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let headed = heading.iter().filter(|row| row.filled().count() > 1 && separator != b' ');
    let used = |&column: &usize| {
        !options.columns.is_empty() || rows.iter().chain(headed.clone()).any(|row| !row.cell(column).is_empty())
    };
    let columns: Vec<usize> = (0..widest).filter(used).collect();
    let starts_at_edge = options.columns.is_empty() && columns.len() > 1 && columns[0] == 0;
    if let Some(heading) = heading.filter(|row| starts_at_edge && row.cell(0).is_empty()) {
        return Err(heading
            .error("the first column has no heading, so it may be row numbers and not data")
            .with_help("choose with `csv = { columns = [...] }`, by heading or by position from 1"));
    }
    if let Some(row) = rows.iter().find(|row| row.filled().count() != columns.len()) {
        let found = counted(row.filled().count(), "value");
        let error = row.error(format!("the row has {found}, but the table has {}", counted(columns.len(), "column")));
        return Err(error
            .with_help("fill in the empty cells, or leave them out with `skip_rows` or `columns` in `csv = { ... }`"));
    }

    let numbers = match (rows.len(), columns.len()) {
        (1, count) | (count, 1) => vec![count],
        (height, width) => vec![height, width],
    };
    Data::generate(element, Data::shape_of_numbers(element, &numbers)?, |index, ty| {
        let row = &rows[index / columns.len()];
        let cell = row.cell(columns[index % columns.len()]);
        if is_numeric(cell) && (cell.contains(if mark == ',' { '.' } else { ',' }) || cell.matches(mark).count() > 1) {
            return Err(row.error(format!("`{cell}` seems to have a thousands separator")).with_help(NO_THOUSANDS));
        }
        let text = if is_numeric(cell) { &cell.replace(',', ".") } else { cell };
        ty.parse(text).map_err(|error| row.error(error.message()))
    })
}

pub(super) fn encode(data: &Data, separator: char) -> String {
    let per_row = data.element().fields().len() * data.shape().iter().skip(1).product::<usize>();
    let mut text = String::new();
    for (count, number) in (1usize..).zip(data.numbers()) {
        let _ = write!(text, "{number}{}", if count.is_multiple_of(per_row) { '\n' } else { separator });
    }
    text
}
