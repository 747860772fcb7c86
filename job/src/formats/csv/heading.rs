//! Tells the titles and headings above a table from its first rows of data.

use super::Column;
use super::table::{QUOTED_NOTHING, Row, Table, is_numeric, shown};
use crate::error::{Error, Result};

/// What people and programs write for a missing value, and nobody for a heading.
const MISSING: [&str; 14] = [
    "na", "n/a", "n.a.", "n.d.", "<na>", "nat", "null", "(null)", "\\n", "none", "nil", "\u{2013}", "\u{2014}", "\"\"",
];
/// The same, but these could also head a column.
const PERHAPS_MISSING: [&str; 9] =
    ["missing", "error", "err", "unknown", "undefined", "invalid", "tbd", "no data", "not available"];

/// Whether `cell` is what a spreadsheet shows in place of a number, in any language: `#REF!`, `#NOM?`, `#N/A`, `###`.
fn is_error_value(cell: &str) -> bool {
    const OTHERS: [&str; 5] = ["NV", "YOK", "HIÁNYZIK", "NENÍ_K_DISPOZICI", "GETTING_DATA"];
    let Some(name) = cell.strip_prefix('#').filter(|name| !name.is_empty() && !name.contains(' ')) else {
        return cell.strip_prefix("Err:").is_some_and(is_numeric);
    };
    name.ends_with(['!', '?', '#']) || (name.contains('/') && name.chars().count() == 3) || OTHERS.contains(&name)
}

fn is_missing(cell: &str) -> bool {
    let is_amount = cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic);
    is_amount || cell.bytes().all(|byte| byte == b'?') || MISSING.contains(&cell.to_lowercase().as_str())
}

/// Whether a row has words, and nothing that stands for a number.
fn is_words(row: Row) -> bool {
    let starts_like_number = |cell: &str| cell.starts_with(|c: char| c.is_numeric() || "+-.".contains(c));
    row.filled().next().is_some_and(|cell| !starts_like_number(cell))
        && !row.filled().any(is_numeric)
        && !row.filled().all(is_missing)
}

/// The positions of `columns`, and the row that has their headings if any is chosen by its heading.
pub fn find_columns<'a>(table: &'a Table, columns: &[Column]) -> Result<(Vec<usize>, Option<Row<'a>>)> {
    let position = |row: Row, column: &Column| match column {
        Column::Position(position) => Ok(*position),
        Column::Heading(name) => row.cells().position(|cell| cell.eq_ignore_ascii_case(name)).ok_or(name.clone()),
    };
    let holds = |row: Row| columns.iter().filter(|column| position(row, column).is_ok()).count();
    let candidates: Vec<Row> = table.below(0).take(100).collect();
    let likeliest = candidates.into_iter().rev().max_by_key(|&row| (holds(row), is_words(row), row.filled().count()));
    let row = likeliest.ok_or_else(no_numbers)?;
    let find = |column| position(row, column).map_err(|name| Error::unknown("column", &name, row.filled()));
    let is_named = columns.iter().any(|column| matches!(column, Column::Heading(_)));
    Ok((columns.iter().map(find).collect::<Result<_>>()?, is_named.then_some(row)))
}

fn no_numbers() -> Error {
    Error::new("it has no rows of numbers")
}

/// The last row above the numbers. `table` has the chosen columns of `whole`, and `named` is a line that is known to
/// have headings. `fits` says whether the rows after a line are as many as the job declares.
pub fn find<'a>(
    table: &'a Table,
    whole: &Table,
    named: Option<usize>,
    fits: &dyn Fn(usize) -> bool,
) -> Result<Option<Row<'a>>> {
    let top = named.unwrap_or(0);
    let rows = table.below(top).zip(whole.below(top));
    let first = rows.clone().find(|(row, _)| row.filled().all(is_numeric));
    let width = first.map_or(0, |(row, _)| row.filled().count());
    let above = rows.take_while(|(row, _)| first.is_none_or(|(first, _)| row.line < first.line));

    // Above a single column, a cell such as `about 3` has no neighbour to show which of the two it is.
    let has_number = |cell: &str| cell.split([' ', '(', ')', '$', '<', '>', '~']).any(is_numeric);
    // A column that is not read shows that a row is data if it has a number there, as the first row of numbers has.
    let like_first = |row: Row, is_alike: &dyn Fn(&str, &str) -> bool| {
        first.is_some_and(|(_, first)| row.cells().zip(first.cells()).any(|(cell, other)| is_alike(cell, other)))
    };
    let mut heading = named.and_then(|line| table.rows().zip(whole.rows()).find(|(row, _)| row.line == line));
    let (mut mistake, mut doubt) = (None, None);
    for (row, whole_row) in above {
        let is_whole = whole_row.cells().count() >= width;
        if is_whole && row.filled().any(is_error_value) {
            mistake = mistake.or(Some(row));
            break;
        }
        let is_under_heading = heading.is_some_and(|(upper, _)| upper.filled().count() == width);
        let is_data = (width == 1 && row.filled().any(has_number))
            || (is_under_heading && like_first(whole_row, &|cell, other| is_numeric(cell) && is_numeric(other)));
        if is_data || !is_words(row) {
            // Unless a heading follows, it is data with a mistake in it.
            mistake = mistake.or(Some(row));
            continue;
        }
        // Two rows of words are a title and a heading, a heading and its units, or a heading and a missing value.
        doubt = heading.filter(|(upper, _)| is_under_heading && upper.line + 1 == row.line).and_then(|(_, upper)| {
            let is_one_word =
                |row: Row| row.filled().count() == 1 && !row.filled().any(|it| it.contains([' ', '(', '[']));
            let is_label = |cell: &str, other: &str| !cell.is_empty() && !other.is_empty() && !is_numeric(other);
            let says_missing = row.filled().all(|cell| PERHAPS_MISSING.contains(&cell.to_lowercase().as_str()));
            let is_labelled = upper.filled().count() > 1 && like_first(whole_row, &is_label);
            (says_missing || is_labelled || (is_one_word(upper) && is_one_word(whole_row))).then_some(row)
        });
        (heading, mistake) = (Some((row, whole_row)), None);
    }
    if let Some(row) = mistake.or(doubt.filter(|row| !fits(row.line))) {
        let error = match row.filled().find(|cell| !is_numeric(cell)) {
            Some(QUOTED_NOTHING) | None => row.error("a cell is empty"),
            Some(cell) => row.error(format!("`{}` is not a number", shown(cell))),
        };
        return Err(error.with_help(format!(
            "to skip a title, add `csv = {{ skip_rows = {} }}`; to leave out a column, `csv = {{ columns = [...] }}`",
            row.line
        )));
    }
    first.map(|_| heading.map(|(row, _)| row)).ok_or_else(no_numbers)
}

/// The first row, if it could be the `0,1,2` that pandas writes over columns that have no names.
pub fn numbered(table: &Table) -> Option<Row<'_>> {
    let mut rows = table.below(0);
    let (first, second) = (rows.next()?, rows.clone().next()?);
    let counts_from = |row: Row, start: usize| row.filled().zip(start..).all(|(cell, n)| cell == n.to_string());
    let is_suspect = match first.filled().count() {
        // A column that starts with 0 is common, so only one in which no other number is written whole is doubted.
        1 => rows.clone().nth(1).is_some() && rows.all(|row| row.filled().all(|cell| cell.parse::<i64>().is_err())),
        width => !counts_from(second, width),
    };
    (counts_from(first, 0) && is_suspect).then_some(first)
}
