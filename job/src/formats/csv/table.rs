//! A file's cells, held in about the room that the file takes.

use crate::data::NumberType;
use crate::error::{Error, Result};

/// Decoded text has no carriage return and no zero, so they can end rows and cells.
const ROW_END: char = '\r';
const CELL_END: char = '\0';
/// A line that is no row, not even a blank one. Cells are trimmed, so no row looks like this.
const NO_ROW: &str = "\n";

/// A writer puts this for a missing value that would otherwise look like a blank line.
pub const QUOTED_NOTHING: &str = "\"\"";

pub struct Table {
    /// A row for each line of the file.
    text: String,
    pub separator: u8,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// From 1.
    pub line: usize,
    text: &'a str,
}

impl<'a> Row<'a> {
    pub fn cells(self) -> impl Iterator<Item = &'a str> + Clone {
        self.text.split(CELL_END)
    }

    pub fn filled(self) -> impl Iterator<Item = &'a str> + Clone {
        self.cells().filter(|cell| !cell.is_empty())
    }

    pub fn is_blank(self) -> bool {
        self.filled().next().is_none()
    }

    pub fn error(self, message: impl Into<String>) -> Error {
        Error::new(message).prefixed(format_args!("line {}", self.line))
    }
}

impl Table {
    /// Leaves out comments, Excel's `sep=` line and the first `skip` lines.
    pub fn split(text: String, skip: usize, decimal: Option<char>) -> Result<Self> {
        let is_row = |index: usize, line: &str| index >= skip && !line.starts_with("# ") && !line.starts_with("sep=");
        let separator = separator(text.lines().enumerate().filter(|it| is_row(it.0, it.1)).map(|it| it.1), decimal);
        // The reader passes over an empty line, and a comment may have an odd quote, so it is shown neither.
        let mut kept = String::with_capacity(text.len());
        for (index, line) in text.lines().enumerate() {
            kept.extend([if !is_row(index, line) { "\0" } else { if line.is_empty() { " " } else { line } }, "\n"]);
        }
        drop(text);

        let mut table = Self { text: String::with_capacity(kept.len()), separator };
        let mut reader = csv::ReaderBuilder::new();
        let mut reader = reader.has_headers(false).flexible(true).delimiter(separator).from_reader(kept.as_bytes());
        let mut record = csv::StringRecord::new();
        while reader.read_record(&mut record).map_err(|error| Error::new(error.to_string()))? {
            let cells = record.iter().map(|cell| cell.trim().trim_matches('"').trim());
            match (record.len(), record.as_slice()) {
                (1, "\0") => table.push([NO_ROW]),
                (1, "") => table.push([QUOTED_NOTHING]),
                _ => table.push(cells.filter(|cell| separator != b' ' || !cell.is_empty())),
            }
            record.as_slice().matches('\n').for_each(|_| table.push([NO_ROW]));
        }
        Ok(table)
    }

    fn push<'a>(&mut self, cells: impl IntoIterator<Item = &'a str>) {
        for (index, cell) in cells.into_iter().enumerate() {
            self.text.extend((index > 0).then_some(CELL_END));
            self.text.extend(cell.chars().map(|c| if c == '\u{2212}' { '-' } else { c }));
        }
        self.text.push(ROW_END);
    }

    fn lines(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        (1..).zip(self.text.split_terminator(ROW_END)).map(|(line, text)| Row { line, text })
    }

    /// Every row, the blank ones too.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        self.lines().filter(|row| row.text != NO_ROW)
    }

    /// The rows after a line that are not blank.
    pub fn below(&self, line: usize) -> impl Iterator<Item = Row<'_>> + Clone {
        self.rows().filter(move |row| row.line > line && !row.is_blank())
    }

    /// With only the cells at `positions`. A row that loses all its text keeps a sign that it had some.
    pub fn pick(&self, positions: &[usize]) -> Self {
        let (mut picked, mut cells) = (Self { text: String::new(), separator: self.separator }, Vec::new());
        for row in self.lines() {
            cells.clear();
            cells.extend(row.cells());
            let chosen = positions.iter().map(|&position| cells.get(position).copied().unwrap_or(""));
            if row.text == NO_ROW || row.is_blank() {
                picked.push([row.text]);
            } else if chosen.clone().all(str::is_empty) {
                picked.push([QUOTED_NOTHING]);
            } else {
                picked.push(chosen);
            }
        }
        picked
    }
}

/// Whether `cell` is a number under some choice of decimal and thousands marks.
pub fn is_numeric(cell: &str) -> bool {
    cell.parse::<f64>().is_ok()
        || NumberType::DOUBLE.parse(cell).is_ok()
        || cell.replace([',', '.'], "").parse::<f64>().is_ok()
}

/// As much of a cell as a message should quote. An odd quote makes one cell of the rest of the file.
pub fn shown(cell: &str) -> String {
    let start: String = cell.chars().take_while(|&c| c != '\n').take(60).collect();
    if start.len() < cell.len() { start + "..." } else { start }
}

/// Picks the separator from the lines of numbers, since a title may hold any punctuation.
fn separator<'a>(lines: impl Iterator<Item = &'a str> + Clone, decimal: Option<char>) -> u8 {
    let lines = lines.map(str::trim).filter(|line| !line.is_empty());
    let numeric = |line: &&str| {
        let mut words = line.split([';', '\t', '|', ',', ' ', '"']).filter(|word| !word.is_empty()).peekable();
        words.peek().is_some() && words.all(is_numeric)
    };
    let mut sample: Vec<&str> = lines.clone().filter(numeric).take(1000).collect();
    if sample.is_empty() {
        sample.extend(lines.last());
    }
    let occurs = |mark: char, quoted: bool| {
        sample.iter().any(|line| line.split('"').skip(quoted.into()).step_by(2).any(|part| part.contains(mark)))
    };
    // A writer that separates with commas has to quote its decimal commas.
    let comma_is_free = decimal != Some(',') || occurs(',', true);
    let found =
        [';', '\t', '|', ',', ' '].into_iter().find(|&mark| occurs(mark, false) && (mark != ',' || comma_is_free));
    found.unwrap_or('\t') as u8
}
