//! Lays out the tools' text, and keeps it text.
//!
//! Source, and the names in a module, may hold anything. So every finding, every line of a profile and every answer of
//! the debugger passes through [`printable`], most of them by way of [`join`].

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::{format, vec::Vec};

/// A longer cell sticks out, so that one generated line does not widen all the others.
const MAX_WIDTH: usize = 200;

/// Makes one line safe to show. Control characters other than the tab are replaced, and so are those that end a line
/// or reorder it. Each stand-in is as many bytes as what it replaces, so that columns still hold.
///
/// ```
/// # use spirloom_observe::printable;
/// assert_eq!(printable("a\x1b[2J\n"), "a?[2J?");
/// ```
pub fn printable(line: &str) -> Cow<'_, str> {
    let stand_in = |character: char| match character {
        '\0'..='\x08' | '\n'..='\x1f' | '\x7f' => Some('?'),
        '\u{80}'..='\u{9f}' => Some('\u{bf}'),
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => Some(char::REPLACEMENT_CHARACTER),
        _ => None,
    };
    if line.chars().all(|character| stand_in(character).is_none()) {
        return line.into();
    }
    line.chars().map(|character| stand_in(character).unwrap_or(character)).collect()
}

/// Makes one text of lines, each [`printable`]. The last has no ending.
pub fn join(lines: &[String]) -> String {
    lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
}

/// Lines up cells. Those of the `left` columns start at the left, and the others end at the right.
pub fn table(rows: &[Vec<String>], left: &[usize]) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let cell = |(column, (text, &width)): (usize, (&String, &usize))| {
        let padding = " ".repeat(width.min(MAX_WIDTH).saturating_sub(text.chars().count()));
        if left.contains(&column) { format!("  {text}{padding}") } else { format!("  {padding}{text}") }
    };
    let line = |row: &Vec<String>| row.iter().zip(&widths).enumerate().map(cell).collect::<String>();
    rows.iter().map(|row| line(row).trim_end().into()).collect()
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use super::printable;

    #[test]
    fn no_control_character_is_left_and_no_column_moves() {
        for character in '\0'..='\u{2100}' {
            let text = character.to_string();
            let shown = printable(&text);
            assert!(shown.len() == text.len() && !shown.contains(|it: char| it.is_control() && it != '\t'), "{text:?}");
        }
        assert_eq!(printable("a\u{202e}b\u{2066}"), "a\u{fffd}b\u{fffd}");
        assert_eq!(printable("\tgr\u{f6}\u{df}e \u{3bb} \u{5d0}"), "\tgr\u{f6}\u{df}e \u{3bb} \u{5d0}");
    }
}
