//! Messages as text.

use core::fmt::{self, Display, Formatter, Write};

use super::data::{Diagnostic, Location, Severity};

/// A message quotes names and numbers, which can be of any length.
const MAX_MESSAGE: usize = 1000;

/// Users' text, with nothing in it that a terminal would obey.
struct Plain<'a>(&'a str);

impl Display for Plain<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (index, c) in self.0.chars().enumerate() {
            match c {
                _ if index == MAX_MESSAGE => return f.write_str("..."),
                '\t' => f.write_str("    ")?,
                '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => f.write_char('\u{fffd}')?,
                _ => f.write_char(if c.is_control() { '\u{fffd}' } else { c })?,
            }
        }
        Ok(())
    }
}

fn quote(f: &mut Formatter, location: &Location, margin: usize) -> fmt::Result {
    let Location { file, line, column, end_column, excerpt, excerpt_column } = location;
    let width_before = |column: u32| -> usize {
        let characters = excerpt.chars().take((column - excerpt_column) as usize);
        characters.map(|c| if c == '\t' { 4 } else { 1 }).sum()
    };
    let cut = if *excerpt_column > 1 { "..." } else { "" };
    let (indent, width) = (cut.len() + width_before(*column), width_before(*end_column) - width_before(*column));
    writeln!(f, "{:margin$}--> {}:{line}:{column}", "", Plain(file))?;
    writeln!(f, "{:margin$} |", "")?;
    writeln!(f, "{line:margin$} | {cut}{}", Plain(excerpt.trim_end()))?;
    writeln!(f, "{:margin$} | {:indent$}{:^<width$}", "", "", "^")
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let locations = self.location.iter().chain(self.notes.iter().map(|note| &note.location));
        let margin = locations.map(|location| location.line.max(1).ilog10() as usize + 1).max().unwrap_or(1);
        f.write_str(if self.severity == Severity::Error { "error" } else { "warning" })?;
        self.name.iter().try_for_each(|name| write!(f, "[{name}]"))?;
        writeln!(f, ": {}", Plain(&self.message))?;
        self.location.iter().try_for_each(|location| quote(f, location, margin))?;
        self.help.iter().try_for_each(|help| writeln!(f, "{:margin$} = help: {}", "", Plain(help)))?;
        for note in &self.notes {
            writeln!(f, "note: {}", Plain(&note.message))?;
            quote(f, &note.location, margin)?;
        }
        Ok(())
    }
}
