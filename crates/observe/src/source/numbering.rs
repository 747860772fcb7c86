//! Gives a file's lines the numbers that its compiler gave them, which after `#line` are not their positions.
//!
//! A number that two lines have, or may have, gets no text: a wrong quotation is worse than none.

use alloc::string::String;
use alloc::vec::Vec;

/// The lines of the file `name` by their numbers. If it renumbers any, there are at most `most`.
pub fn lines(name: &str, text: &str, most: usize) -> Vec<String> {
    if !text.lines().filter_map(directive).any(|directive| renumbering(directive).is_some()) {
        return text.lines().map(String::from).collect();
    }
    let mut claims: Vec<Option<&str>> = Vec::new();
    // The next line's number if that is known, whether it counts as this file's, and the least number in doubt.
    let (mut next, mut is_own, mut doubtful) = (Some(1), true, most.saturating_add(1));
    let (mut conditions, mut is_in_comment) = (0usize, false);
    for line in text.lines() {
        let directive = directive(line);
        if let Some((number, file)) = directive.and_then(renumbering) {
            let is_certain = conditions == 0 && !is_in_comment;
            next = number.filter(|_| is_certain);
            is_own = file.map_or(is_own, |file| last_part(file) == last_part(name)) || !is_certain;
            doubtful = if next.is_some() { doubtful } else { doubtful.min(number.unwrap_or(0)) };
        } else if let Some(number) = next {
            if is_own && (1..=most).contains(&number) && !line.trim().is_empty() {
                claims.resize(claims.len().max(number), None);
                let claim = &mut claims[number - 1];
                *claim = Some(if claim.is_none_or(|other| other == line) { line } else { "" });
            }
            next = Some(number.saturating_add(1));
        }
        match directive.filter(|_| !is_in_comment) {
            Some(words) if words.starts_with("if") => conditions += 1,
            Some(words) if words.starts_with("endif") => conditions = conditions.saturating_sub(1),
            _ => {}
        }
        let (opening, closing) = (line.rfind("/*"), line.rfind("*/"));
        is_in_comment = if opening == closing { is_in_comment } else { opening > closing };
    }
    claims.into_iter().take(doubtful.saturating_sub(1)).map(|line| line.unwrap_or_default().into()).collect()
}

fn directive(line: &str) -> Option<&str> {
    Some(line.trim_start().strip_prefix('#')?.trim_start())
}

/// For `line 12 "file"` or a preprocessor's `12 "file"`: the number, unless a macro gives it, and the file.
fn renumbering(directive: &str) -> Option<(Option<usize>, Option<&str>)> {
    let operands = directive.strip_prefix("line").filter(|rest| rest.starts_with(char::is_whitespace));
    let operands = operands.or(directive.starts_with(|c: char| c.is_ascii_digit()).then_some(directive))?.trim();
    let (number, rest) = operands.split_once(char::is_whitespace).unwrap_or((operands, ""));
    let file = rest.trim_start().strip_prefix('"').and_then(|rest| rest.split('"').next());
    Some((number.parse().ok(), file))
}

fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lines_that_are_certain_have_text() {
        for (text, expected) in [
            ("a\n\nb", "a||b"),
            ("a\n# line 4\nb\nc", "a|||b|c"),
            ("a\nb\n#line 2\nc\nd", "a||d"),
            ("a\n#line 1 \"other.cl\"\nb\n#line 2\nc\n# 3 \"sub/k.cl\" 2\nd", "a||d"),
            ("a\nb\n#ifdef X\n#line 2\n#endif\nc", "a"),
            ("a\n/*\n#line 9\n*/\nb", "a|/*"),
            ("a\n#line START\nb", ""),
            ("a\n#line 4000000000\nb", "a"),
        ] {
            assert_eq!(super::lines("k.cl", text, 100).join("|"), expected, "{text}");
        }
    }
}
