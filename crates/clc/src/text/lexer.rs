//! Splits a file into preprocessing tokens.

use alloc::rc::Rc;

use super::file::File;
use super::map::Origin;
use super::symbol::{Symbol, Symbols, sym};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    Number,
    Character,
    String,
    Punctuator,
    /// A character that starts no token, or a quote that its line does not close.
    Stray,
    /// Of the file, or of the line in a directive.
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub text: Symbol,
    pub origin: Origin,
    pub follows_space: bool,
    pub starts_line: bool,
    /// It names a macro and was met inside that macro, so it never expands.
    pub is_frozen: bool,
}

impl Token {
    pub fn new(kind: TokenKind, text: Symbol, origin: Origin) -> Token {
        Token { kind, text, origin, follows_space: false, starts_line: false, is_frozen: false }
    }
}

pub struct Lexer {
    pub file: Rc<File>,
    /// The offset of the file's first byte.
    start: u32,
    at: usize,
    is_at_line_start: bool,
    /// The offset of a comment that runs to the end of the file.
    pub open_comment: Option<u32>,
}

impl Lexer {
    pub fn new(file: Rc<File>, start: u32) -> Lexer {
        Lexer { file, start, at: 0, is_at_line_start: true, open_comment: None }
    }

    pub fn offset(&self) -> u32 {
        self.start + self.at as u32
    }

    /// The next token. If `within_line`, it stays before the end of the line.
    pub fn next(&mut self, symbols: &mut Symbols, within_line: bool) -> Token {
        let before = self.at;
        self.skip_space(within_line);
        let (origin, follows_space) = (Origin { offset: self.offset(), expansion: 0 }, self.at != before);
        let (kind, text, length) = Self::scan(&self.file.text[self.at..], symbols);
        self.at += length;
        let starts_line = core::mem::take(&mut self.is_at_line_start);
        Token { follows_space, starts_line, ..Token::new(kind, text, origin) }
    }

    /// The token at the start of `text`, and its length.
    pub fn scan(text: &[u8], symbols: &mut Symbols) -> (TokenKind, Symbol, usize) {
        let (kind, length) = match *text {
            [] | [b'\n', ..] => return (TokenKind::End, sym::END, 0),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, number_length(text)),
            [quote @ (b'"' | b'\''), ..] => quoted(text, 0, quote),
            [b'L' | b'u' | b'U', quote @ (b'"' | b'\''), ..] => quoted(text, 1, quote),
            [b'u', b'8', quote @ (b'"' | b'\''), ..] => quoted(text, 2, quote),
            _ => match (punctuator(text), name_length(text)) {
                (Some((symbol, length)), _) => return (TokenKind::Punctuator, symbol, length),
                (None, 0) => (TokenKind::Stray, first_character(text).map_or(1, char::len_utf8)),
                (None, length) => (TokenKind::Name, length),
            },
        };
        (kind, symbols.intern(&text[..length]), length)
    }

    fn skip_space(&mut self, within_line: bool) {
        loop {
            let rest = &self.file.text[self.at..];
            self.at += match *rest {
                [b' ' | b'\t' | 0x0b | 0x0c | 0, ..] => 1,
                [b'\n', ..] if !within_line => {
                    self.is_at_line_start = true;
                    1
                }
                [b'/', b'/', ..] => rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len()),
                [b'/', b'*', ref inside @ ..] => match inside.windows(2).position(|pair| pair == b"*/") {
                    Some(length) => length + 4,
                    None => {
                        self.open_comment = Some(self.offset());
                        rest.len()
                    }
                },
                // Text from a web page has wide and invisible spaces, and joined files have byte order marks inside.
                [0x80..=0xff, ..] => match first_character(rest) {
                    Some(c) if c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}') => c.len_utf8(),
                    _ => return,
                },
                _ => return,
            };
        }
    }

    /// Moves to the end of the line, making no tokens.
    pub fn skip_line(&mut self) {
        loop {
            self.skip_space(true);
            let rest = &self.file.text[self.at..];
            self.at += match rest {
                [] | [b'\n', ..] => return,
                [b'"' | b'\'', ..] => quoted_length(rest).unwrap_or_else(|length| length),
                [_, others @ ..] => 1 + others.iter().take_while(|byte| !b"\n/\"'".contains(byte)).count(),
            };
        }
    }

    /// Takes `<name>` or `"name"` if it is next, in which comments and escapes mean nothing.
    pub fn header_name(&mut self, symbols: &mut Symbols) -> Option<Token> {
        self.skip_space(true);
        let rest = &self.file.text[self.at..];
        let close = b">\""[b"<\"".iter().position(|open| rest.first() == Some(open))?];
        let length = 2 + rest[1..].iter().take_while(|&&byte| byte != b'\n').position(|&byte| byte == close)?;
        let origin = Origin { offset: self.offset(), expansion: 0 };
        let token = Token::new(TokenKind::String, symbols.intern(&rest[..length]), origin);
        self.at += length;
        Some(token)
    }
}

fn first_character(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

fn name_length(text: &[u8]) -> usize {
    let mut length = 0;
    loop {
        let is_hex = |digits: &[u8], count| digits.get(..count).is_some_and(|it| it.iter().all(u8::is_ascii_hexdigit));
        length += match text[length..] {
            [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$', ..] => 1,
            [b'\\', b'u', ref digits @ ..] if is_hex(digits, 4) => 6,
            [b'\\', b'U', ref digits @ ..] if is_hex(digits, 8) => 10,
            [0x80..=0xff, ..] => match first_character(&text[length..]) {
                Some(c) if c.is_alphanumeric() => c.len_utf8(),
                _ => return length,
            },
            _ => return length,
        };
    }
}

fn number_length(text: &[u8]) -> usize {
    let continues = |pair: &&[u8]| match pair[1] {
        b'+' | b'-' => matches!(pair[0], b'e' | b'E' | b'p' | b'P'),
        byte => byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_'),
    };
    1 + text.windows(2).take_while(continues).count()
}

/// A string or a character after a prefix of this length.
fn quoted(text: &[u8], prefix: usize, quote: u8) -> (TokenKind, usize) {
    match quoted_length(&text[prefix..]) {
        Ok(length) => (if quote == b'"' { TokenKind::String } else { TokenKind::Character }, prefix + length),
        Err(_) if prefix > 0 => (TokenKind::Name, prefix),
        Err(length) => (TokenKind::Stray, length),
    }
}

/// The length with both quotes, or as an error that of the rest of the line.
fn quoted_length(text: &[u8]) -> Result<usize, usize> {
    let mut length = 1;
    loop {
        length += match text[length..] {
            [] | [b'\n', ..] => return Err(length),
            [b'\\', escaped, ..] if escaped != b'\n' => 2,
            [byte, ..] if byte == text[0] => return Ok(length + 1),
            _ => 1,
        };
    }
}

fn punctuator(text: &[u8]) -> Option<(Symbol, usize)> {
    let or_assign = |plain, assign| if text.get(1) == Some(&b'=') { (assign, 2) } else { (plain, 1) };
    Some(match text {
        [b'(', ..] => (sym::OPEN_PAREN, 1),
        [b')', ..] => (sym::CLOSE_PAREN, 1),
        [b'[', ..] => (sym::OPEN_BRACKET, 1),
        [b']', ..] => (sym::CLOSE_BRACKET, 1),
        [b'{', ..] => (sym::OPEN_BRACE, 1),
        [b'}', ..] => (sym::CLOSE_BRACE, 1),
        [b',', ..] => (sym::COMMA, 1),
        [b';', ..] => (sym::SEMICOLON, 1),
        [b'?', ..] => (sym::QUESTION, 1),
        [b'~', ..] => (sym::TILDE, 1),
        [b'.', b'.', b'.', ..] => (sym::ELLIPSIS, 3),
        [b'.', ..] => (sym::DOT, 1),
        [b'#', b'#', ..] => (sym::PASTE, 2),
        [b'#', ..] => (sym::HASH, 1),
        [b'%', b':', b'%', b':', ..] => (sym::PASTE, 4),
        [b'%', b':', ..] => (sym::HASH, 2),
        [b'<', b':', ..] => (sym::OPEN_BRACKET, 2),
        [b':', b'>', ..] => (sym::CLOSE_BRACKET, 2),
        [b'<', b'%', ..] => (sym::OPEN_BRACE, 2),
        [b'%', b'>', ..] => (sym::CLOSE_BRACE, 2),
        [b':', ..] => (sym::COLON, 1),
        [b'-', b'>', ..] => (sym::ARROW, 2),
        [b'+', b'+', ..] => (sym::INCREMENT, 2),
        [b'-', b'-', ..] => (sym::DECREMENT, 2),
        [b'&', b'&', ..] => (sym::AND, 2),
        [b'|', b'|', ..] => (sym::OR, 2),
        [b'<', b'<', b'=', ..] => (sym::SHIFT_LEFT_ASSIGN, 3),
        [b'>', b'>', b'=', ..] => (sym::SHIFT_RIGHT_ASSIGN, 3),
        [b'<', b'<', ..] => (sym::SHIFT_LEFT, 2),
        [b'>', b'>', ..] => (sym::SHIFT_RIGHT, 2),
        [b'<', ..] => or_assign(sym::LESS, sym::LESS_EQUAL),
        [b'>', ..] => or_assign(sym::GREATER, sym::GREATER_EQUAL),
        [b'=', ..] => or_assign(sym::ASSIGN, sym::EQUAL),
        [b'!', ..] => or_assign(sym::NOT, sym::NOT_EQUAL),
        [b'+', ..] => or_assign(sym::PLUS, sym::PLUS_ASSIGN),
        [b'-', ..] => or_assign(sym::MINUS, sym::MINUS_ASSIGN),
        [b'*', ..] => or_assign(sym::STAR, sym::STAR_ASSIGN),
        [b'/', ..] => or_assign(sym::SLASH, sym::SLASH_ASSIGN),
        [b'%', ..] => or_assign(sym::PERCENT, sym::PERCENT_ASSIGN),
        [b'&', ..] => or_assign(sym::AMPERSAND, sym::AMPERSAND_ASSIGN),
        [b'|', ..] => or_assign(sym::BAR, sym::BAR_ASSIGN),
        [b'^', ..] => or_assign(sym::CARET, sym::CARET_ASSIGN),
        _ => return None,
    })
}
