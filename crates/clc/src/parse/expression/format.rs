//! Checks the arguments of `printf` against its format.

use alloc::string::String;
use alloc::{format, vec::Vec};

use crate::parse::operand::Operand;
use crate::parse::parser::Parser;
use crate::tree::{Node, Storage};
use crate::types::{Scalar, Shape, Type};

/// What follows a `%`.
struct Conversion<'a> {
    width: u8,
    length: &'a str,
    letter: Option<char>,
}

/// Gives the conversion at the start of `text`, and its length.
fn conversion(text: &str) -> (Conversion<'_>, usize) {
    let is_digit = |c: char| c.is_ascii_digit();
    let rest = text.trim_start_matches(['-', '+', ' ', '#', '0']).trim_start_matches(is_digit);
    let rest = rest.strip_prefix('.').map_or(rest, |rest| rest.trim_start_matches(is_digit));
    let (width, rest) = rest.strip_prefix('v').map_or((1, rest), |digits| {
        let rest = digits.trim_start_matches(is_digit);
        (digits[..digits.len() - rest.len()].parse().unwrap_or(0), rest)
    });
    let (length, rest) = rest.split_at(rest.len() - rest.trim_start_matches(['h', 'l', 'z', 't']).len());
    let letter = rest.chars().next();
    (Conversion { width, length, letter }, text.len() - rest.len() + letter.map_or(0, char::len_utf8))
}

/// The conversion that prints a type.
fn suitable(shape: Shape) -> String {
    let Shape::Number(scalar, width) = shape else { return "%p".into() };
    let letter = scalar.pick(['f', 'd', 'u']);
    match (width, scalar.bytes()) {
        (1, 8) if scalar.is_integer() => format!("%l{letter}"),
        (1, _) => format!("%{letter}"),
        (_, bytes) => format!("%v{width}{}{letter}", ["hh", "h", "hl", "l"][bytes.ilog2() as usize]),
    }
}

impl Parser<'_, '_> {
    fn known_string(&self, pointer: Node) -> Option<String> {
        let address = self.tree.constant_address(pointer)?;
        let Storage::Static(_, Some(leaves)) = &self.tree.variables[address.variable?].storage else { return None };
        let leaves = leaves[leaves.partition_point(|leaf| leaf.offset < address.offset)..].iter();
        let bytes: Vec<u8> = leaves
            .map_while(|leaf| self.tree.bits(leaf.value).filter(|&it| it != 0))
            .map(|it| it as u8)
            .take(1 << 12)
            .collect();
        (bytes.len() < 1 << 12).then(|| String::from_utf8_lossy(&bytes).into())
    }

    fn suits(&self, Conversion { width, length, letter }: &Conversion, ty: Type) -> bool {
        let bytes = match *length {
            "hh" => 1,
            "h" => 2,
            "l" | "ll" => 8,
            "z" | "t" => self.tree.types.pointer_bytes,
            _ => 4,
        };
        match (letter, self.tree.types.shape(ty)) {
            (Some('s'), Shape::Pointer(to)) => self.tree.types.size(to.ty) == 1,
            (Some('p'), Shape::Pointer(_)) => true,
            (Some('s' | 'p'), _) => false,
            (Some(letter), Shape::Number(scalar, own))
                if own == *width && scalar.is_float() == "fFeEgGaA".contains(*letter) =>
            {
                match own {
                    1 => scalar.is_float() || scalar.max(Scalar::Int).bytes() == bytes.max(4),
                    _ => length.is_empty() || scalar.bytes() == bytes,
                }
            }
            _ => false,
        }
    }

    pub(super) fn check_format(&mut self, arguments: &[Operand]) {
        let Some((format, rest)) = arguments.split_first() else { return };
        let Some(text) = self.known_string(format.node) else { return };
        let (mut text, mut rest) = (text.as_str(), rest.iter());
        while let Some((_, after)) = text.split_once('%') {
            let (conversion, length) = conversion(after);
            let written = &after[..length];
            text = &after[length..];
            if written == "%" {
                continue;
            } else if !conversion.letter.is_some_and(|letter| "diouxXfFeEgGaAcsp".contains(letter)) {
                self.warn(format.span, "format", format!("OpenCL C has no conversion `%{written}`"));
                return;
            }
            let Some(argument) = rest.next() else {
                self.warn(format.span, "format", format!("there is no argument for `%{written}`"));
                return;
            };
            if !self.suits(&conversion, argument.ty.ty) {
                let right = suitable(self.tree.types.shape(argument.ty.ty));
                self.warn(
                    argument.span,
                    "format",
                    format!("`%{written}` does not print `{}`", self.type_name(argument.ty.ty)),
                )
                .help(format!("use `{right}`, or cast the argument"));
            }
        }
        if let Some(extra) = rest.next() {
            self.warn(extra.span, "format-extra-args", "the format has no conversion for this argument");
        }
    }
}
