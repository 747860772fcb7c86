//! `printf`. Its format is read and checked here, and becomes one node for each conversion and each stretch of text.

use alloc::string::String;
use alloc::{format, vec::Vec};

use engine::bytecode::Input;
use engine::interface::Space;
use engine::ops::print::{FLAGS, Spec};
use engine::ops::{Op, Width};
use spirv::StorageClass;

use super::pointer::Pointer;
use super::{Operand, Translator};
use crate::ir::{self, Exit, Kind, Value, Variable};
use crate::spirv::log::{Problem, Result};
use crate::spirv::types::{Id, Number, Shape};
use crate::spirv::variables::Storage;
use crate::spirv::words::Inst;

/// The largest width or precision. C asks for no more from one conversion.
const MAX_FIELD: u16 = 4095;
const TEXT: Spec = Spec { letter: b's', flags: 0, size: 1, width: 0, precision: None };

/// A conversion, its value, and for a string the region in which the value is an offset.
type Piece = (Spec, Value, Value);

/// Takes the digits off the front of `text`.
fn number(text: &mut &[u8]) -> u16 {
    let (digits, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    *text = rest;
    digits.iter().fold(0, |value: u16, digit| value.saturating_mul(10).saturating_add((digit - b'0').into()))
}

fn take(text: &mut &[u8], start: &[u8]) -> bool {
    text.strip_prefix(start).map(|rest| *text = rest).is_some()
}

/// Takes what follows a `%` off the front of `text`, and gives it with its number of components. The size is that of
/// an integer with its length modifier, or 0 if it has none.
fn parse(text: &mut &[u8], address_bytes: u8) -> core::result::Result<(Spec, usize), &'static str> {
    let mut flags = 0;
    while let Some(bit) = FLAGS.iter().position(|&flag| take(text, &[flag])) {
        flags |= 1 << bit;
    }
    let width = number(text);
    let precision = take(text, b".").then(|| number(text));
    let count = take(text, b"v").then(|| number(text));
    let lengths = [("hh", 1), ("hl", 4), ("h", 2), ("ll", 8), ("l", 8), ("z", address_bytes), ("t", address_bytes)];
    let size = lengths.into_iter().find(|(name, _)| take(text, name.as_bytes())).map_or(0, |(_, size)| size);
    let letter = b"diouxXfFeEgGaAcsp%".iter().copied().find(|&letter| take(text, &[letter]));
    match (letter, count) {
        (None, _) => Err("has a conversion that OpenCL C lacks"),
        _ if width.max(precision.unwrap_or(0)) > MAX_FIELD => Err("has a width or precision above 4095"),
        (Some(letter), None | Some(2..=4 | 8 | 16)) => {
            Ok((Spec { letter, flags, size, width, precision }, count.map_or(1, usize::from)))
        }
        _ => Err("has a vector size other than 2, 3, 4, 8 or 16"),
    }
}

impl Translator<'_> {
    pub(super) fn printf(&mut self, inst: &Inst, ids: &[Id]) -> Result<()> {
        let (format, _) = self.pointer(inst.word(4)?)?;
        let arguments = ids[1..].iter().map(|&id| self.operand(id)).collect::<Result<Vec<_>>>()?;
        let status = match self.known_string(format) {
            Some(text) => {
                self.print_text(format, &text, &arguments)?;
                self.b.truth(false)
            }
            None => self.print_by_any_format(format, &arguments)?,
        };
        self.define(inst, &[status])
    }

    /// Prints by a format that is known to be `text`.
    pub(super) fn print_text(&mut self, format: Pointer, text: &[u8], arguments: &[Operand]) -> Result<()> {
        self.pieces(format, text, arguments).map(|pieces| self.print(&pieces))
    }

    pub(super) fn known_string(&self, pointer: Pointer) -> Option<Vec<u8>> {
        let size = self.b.function.region(pointer[0])?.size.checked_sub(self.b.function.constant(pointer[1])?)?;
        let text: Vec<u8> = self.known_bytes(pointer, size)?.iter().copied().take_while(|&byte| byte != 0).collect();
        self.module.charge(text.len());
        Some(text)
    }

    /// Compilers merge calls that differ only in their formats. The format is then one of the module's constant strings
    /// that suit the arguments; if it is none of them, the call gives -1.
    fn print_by_any_format(&mut self, format: Pointer, arguments: &[Operand]) -> Result<Value> {
        let (module, mut status) = (self.module, None);
        for global in
            module.globals.iter().filter(|global| matches!(global.storage, Storage::Region(_, Space::Constant)))
        {
            module.step()?;
            let Ok(&Shape::Array(element, _)) = module.ty(global.pointee).map(|ty| &ty.shape) else { continue };
            let (candidate, _) = self.pointer(global.id)?;
            let text = self.known_string(candidate).filter(|_| module.ty(element).is_ok_and(|ty| ty.size == 1));
            let Some(Ok(pieces)) = text.map(|text| self.pieces(candidate, &text, arguments)) else { continue };
            let [regions, offsets] = [0, 1].map(|part| self.b.binary(Op::Ne, format[part], candidate[part]));
            let differs = self.b.binary(Op::Or, regions, offsets);
            status = Some(status.map_or(differs, |so_far| self.b.binary(Op::And, so_far, differs)));
            let [inside, after] = [(); 2].map(|()| self.b.function.add_block());
            self.b.end(Exit::Branch(differs), &[after, inside]);
            self.b.block = inside;
            self.print(&pieces);
            self.b.end(Exit::Jump, &[after]);
            self.b.block = after;
            self.check_size(0)?;
        }
        status.ok_or_else(|| {
            Problem::found("the format of `printf` must be a string literal that suits its arguments".into())
        })
    }

    fn pieces(&mut self, format: Pointer, text: &[u8], arguments: &[Operand]) -> Result<Vec<Piece>> {
        let refuse = |complaint: &str| {
            let shown: String = text.iter().flat_map(|byte| byte.escape_ascii()).map(char::from).collect();
            Problem::found(format!("the `printf` format \"{shown}\" {complaint}"))
        };
        let (mut pieces, mut arguments, mut rest) = (Vec::new(), arguments.iter().zip(1..), text);
        while !rest.is_empty() {
            self.module.limits.check_size(pieces.len())?;
            if !take(&mut rest, b"%") {
                let len = rest.iter().take(MAX_FIELD.into()).take_while(|&&byte| byte != b'%').count();
                let [region, offset] = self.advance(format, (text.len() - rest.len()) as u64);
                pieces.push((Spec { precision: Some(len as u16), ..TEXT }, offset, region));
                rest = &rest[len..];
                continue;
            }
            let (spec, count) = parse(&mut rest, self.module.address_width.bits() as u8 / 8).map_err(refuse)?;
            if spec.letter == b'%' {
                pieces.push(self.character(b'%'));
                continue;
            }
            let (&argument, position) =
                arguments.next().ok_or_else(|| refuse("has more conversions than arguments"))?;
            if !self.convert_argument(spec, count, argument, &mut pieces)? {
                return Err(refuse(&format!("does not suit the type of its argument {position}")));
            }
        }
        Ok(pieces)
    }

    fn character(&mut self, byte: u8) -> Piece {
        let value = self.b.constant(Width::W32, byte.into());
        (Spec { letter: b'c', ..TEXT }, value, value)
    }

    /// Adds the pieces for one argument, and gives whether it suits its conversion. An integer of another size does.
    fn convert_argument(
        &mut self,
        spec: Spec,
        count: usize,
        argument: Operand,
        pieces: &mut Vec<Piece>,
    ) -> Result<bool> {
        let (number, parts) = match (self.module.pointer(argument.ty), spec.letter) {
            (Ok((class, _)), b's') => {
                let ([region, offset], _) = self.pointer_in(argument)?;
                pieces.push((spec, offset, region));
                return Ok(count == 1 && class != StorageClass::Function);
            }
            (Err(_), b's') => return Ok(false),
            (Ok(_), _) => {
                let address = self.flatten(self.pointer_in(argument)?.0);
                (Number::Int(self.module.address_width.bits()), [address].into())
            }
            (Err(_), _) => (self.module.numbers(argument.ty)?.0, self.parts(argument).to_vec()),
        };
        let wants_float = b"aefg".contains(&spec.letter.to_ascii_lowercase());
        let is_as_given = wants_float || spec.letter == b'p' || count > 1 && spec.size == 0;
        let size = if is_as_given {
            number.bytes() as u8
        } else if spec.size == 0 {
            4
        } else {
            spec.size
        };
        for (index, &part) in parts.iter().enumerate() {
            if index > 0 {
                pieces.push(self.character(b','));
                if self.module.is_shader() {
                    pieces.push(self.character(b' '));
                }
            }
            let mut value = part;
            if matches!(spec.letter, b'd' | b'i') && u32::from(size) > number.bytes() {
                let signed = self.b.extend_sign(part, number.bits());
                value = self.b.resize_signed(signed, Width::W64);
            }
            pieces.push((Spec { size, ..spec }, value, value));
        }
        Ok(parts.len() == count && wants_float == matches!(number, Number::Float(_)))
    }

    /// Counts the barriers that a work-item has passed, in steps that leave room for its local id.
    fn phase(&mut self) -> (Variable, Value) {
        let variable = *self.phase.get_or_insert_with(|| self.b.function.add_variable());
        (variable, self.b.emit(Kind::Get(variable), Width::W64, &[]))
    }

    /// In a kernel that does not print, this is dead code.
    pub(super) fn count_barrier(&mut self) {
        let (variable, phase) = self.phase();
        let next = self.b.immediate(Op::Add, phase, engine::interface::MAX_GROUP as u64);
        self.b.emit(Kind::Set(variable), Width::W32, &[next]);
    }

    fn print(&mut self, pieces: &[Piece]) {
        let group = self.linear_id(ir::Id::Group, Input::GroupCount);
        let (item, (_, phase)) = (self.linear_id(ir::Id::Local, Input::LocalSize), self.phase());
        let item = self.b.resize(item, Width::W64);
        let turn = self.b.binary(Op::Add, phase, item);
        for &(spec, value, region) in pieces {
            let spec = self.b.constant(Width::W64, spec.pack());
            self.b.emit(Kind::Print, Width::W32, &[spec, value, region, group, turn]);
        }
    }
}
