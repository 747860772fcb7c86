//! Indices into a row of an array, an array inside a struct, or a vector, which can be wrong within the bounds of the
//! whole variable.
//!
//! An index is checked where the element is accessed, since a pointer to just past an array is allowed. A pointer that
//! has been moved or kept in memory is checked only against its region, so `&table[0][0]` can walk every row.

use alloc::vec::Vec;

use engine::interface::Origin;
use engine::ops::{Op, Width};
use spirv::{Op as Spv, StorageClass};

use crate::ir::{Kind, Value, Variable};
use crate::probes::{Part, Probe, Subscript, Touch};
use crate::spirv::translate::memory::is_volatile;
use crate::spirv::translate::{Local, Translator};
use crate::spirv::types::{Id, Shape};
use crate::spirv::words::Inst;

/// The most indices that are kept for one pointer.
const MAX_INDICES: usize = 16;

#[derive(Clone, Default)]
pub(super) struct Path {
    indices: Vec<(Value, Subscript)>,
    /// Whether what it leads to is an element of an array.
    is_element: bool,
    /// Whether it is in a member of a struct that is not the last.
    is_followed: bool,
}

/// The path of the latest store to a pointer variable, in the order of the code, that had one.
pub(super) struct Kept {
    /// Holds the position of whichever store ran last, which may be another.
    writer: Variable,
    position: u32,
    path: Path,
    /// One for each of the path's indices.
    indices: Vec<Variable>,
}

impl Translator<'_> {
    /// Comes before each instruction.
    pub(super) fn probe_subscripts(&mut self, inst: &Inst) {
        let is_update = (Spv::AtomicExchange as u16..=Spv::AtomicXor as u16).contains(&inst.opcode);
        let pointers: &[(usize, Touch)] = match inst.op() {
            Some(Spv::Load) => &[(2, Touch::Read)],
            Some(Spv::Store) => &[(0, Touch::Write)],
            Some(Spv::CopyMemory | Spv::CopyMemorySized) => &[(1, Touch::Read), (0, Touch::Write)],
            Some(Spv::AtomicLoad) => &[(2, Touch::AtomicRead)],
            Some(Spv::AtomicStore | Spv::AtomicFlagClear) => &[(0, Touch::AtomicWrite)],
            Some(Spv::AtomicFlagTestAndSet | Spv::AtomicFAddEXT | Spv::AtomicFMinEXT | Spv::AtomicFMaxEXT) => {
                &[(2, Touch::AtomicWrite)]
            }
            _ if is_update => &[(2, Touch::AtomicWrite)],
            _ => &[],
        };
        for (id, touch) in pointers.iter().filter_map(|&(index, touch)| Some((*inst.operands.get(index)?, touch))) {
            let (Some(path), Some(operand)) = (self.path_of(id), self.value_of(id)) else { continue };
            let Ok(([region, offset], _)) = self.pointer_in(operand) else { continue };
            for (index, subscript) in path.indices {
                let is_inside = self.b.immediate(Op::LtU, index, subscript.count);
                let is_outside = self.b.not(is_inside);
                let index = self.b.resize_signed(index, Width::W64);
                self.tell_if(is_outside, Probe::Subscript(Subscript { touch, ..subscript }), &[region, offset, index]);
            }
        }
    }

    /// Comes after each instruction.
    pub(super) fn follow_subscripts(&mut self, inst: &Inst) {
        let (true, Some(probing)) = (self.is_checked(), &mut self.probing) else { return };
        if let (Some(Spv::Store), &[target, value, ref rest @ ..]) = (inst.op(), inst.operands) {
            if let Some(&Local::Variables { pointee, .. }) = self.locals.get(&target) {
                probing.is_as_written |= !is_volatile(rest);
                if self.module.pointer(pointee).is_ok() {
                    self.keep_path(inst.position, target, value);
                }
            }
            return;
        }
        let (is_as_written, &[_, id, base, ref indices @ ..]) = (probing.is_as_written, inst.operands) else { return };
        let path = match inst.op() {
            Some(Spv::Variable) => probing.kept_paths.remove(&id).and(None),
            Some(Spv::Load) if probing.kept_paths.contains_key(&base) => self.kept_path(base),
            Some(Spv::Bitcast | Spv::PtrCastToGeneric | Spv::GenericCastToPtr | Spv::CopyObject) => self.path_of(base),
            Some(Spv::AccessChain | Spv::InBoundsAccessChain) => self.extend_path(base, indices),
            Some(Spv::PtrAccessChain | Spv::InBoundsPtrAccessChain) => match *indices {
                [_] => Some(Path { is_element: true, ..Path::default() }),
                // An optimiser merges the steps of a pointer that walks across rows into the last index.
                [first, index] if self.module.integer_constant(first).is_ok_and(|it| it == 0) && is_as_written => {
                    self.extend_path(base, &[index])
                }
                _ => None,
            },
            _ => return,
        };
        self.set_path(id, path);
    }

    /// Comes as a call begins, for each parameter.
    pub(super) fn pass_path(&mut self, argument: Option<Id>, parameter: Id) {
        if self.is_checked() {
            self.set_path(parameter, argument.and_then(|id| self.path_of(id)));
        }
    }

    fn keep_path(&mut self, position: u32, variable: Id, pointer: Id) {
        let (path, Some(probing), b) = (self.path_of(pointer), &mut self.probing, &mut self.b) else { return };
        let new = || Kept { writer: b.function.add_variable(), position, path: Path::default(), indices: Vec::new() };
        let kept = probing.kept_paths.entry(variable).or_insert_with(new);
        let writer = b.constant(Width::W32, position.into());
        b.emit(Kind::Set(kept.writer), Width::W32, &[writer]);
        let Some(path) = path.filter(|path| !path.indices.is_empty()) else { return };
        kept.indices = path.indices.iter().map(|_| b.function.add_variable()).collect();
        for (&variable, &(index, _)) in kept.indices.iter().zip(&path.indices) {
            b.emit(Kind::Set(variable), Width::W32, &[index]);
        }
        (kept.position, kept.path) = (position, path);
    }

    /// Where the variable holds what another store gave it, every index is zero.
    fn kept_path(&mut self, variable: Id) -> Option<Path> {
        let (kept, b) = (self.probing.as_ref()?.kept_paths.get(&variable)?, &mut self.b);
        let (mut path, writer) = (kept.path.clone(), b.emit(Kind::Get(kept.writer), Width::W32, &[]));
        let is_current = b.immediate(Op::Eq, writer, kept.position.into());
        for ((index, _), &variable) in path.indices.iter_mut().zip(&kept.indices) {
            let (stored, zero) = (b.emit(Kind::Get(variable), b.width(*index), &[]), b.constant(b.width(*index), 0));
            *index = b.select(is_current, stored, zero);
        }
        Some(Path { is_followed: false, ..path })
    }

    fn set_path(&mut self, pointer: Id, path: Option<Path>) {
        if let Some(probing) = &mut self.probing {
            probing.paths.insert(pointer, path.unwrap_or_default());
        }
    }

    fn path_of(&self, pointer: Id) -> Option<Path> {
        self.probing.as_ref()?.paths.get(&pointer).cloned()
    }

    fn extend_path(&mut self, base: Id, indices: &[Id]) -> Option<Path> {
        let (mut path, operand) = (self.path_of(base).unwrap_or_default(), self.operand(base).ok()?);
        let (([region, offset], mut ty), module) = (self.pointer_in(operand).ok()?, self.module);
        let variable = self.b.function.region(region).filter(|region| !matches!(region.origin, Origin::Argument(_)));
        let has_own_size = variable.is_some() || module.pointer(operand.ty).ok()?.0 == StorageClass::Function;
        let mut is_whole = self.b.function.constant(offset) == Some(0)
            && variable.zip(module.ty(ty).ok()).is_some_and(|(region, ty)| region.size == ty.size);
        for &index in indices {
            let (element, count, part) = match module.ty(ty).ok()?.shape {
                Shape::Vector(element, count) => (element, count.into(), Part::Vector),
                Shape::Array(element, count) => (element, count, if path.is_element { Part::Row } else { Part::Array }),
                Shape::Struct(ref members) => {
                    let number = module.integer_constant(index).ok()? as usize;
                    path.is_followed |= number < members.len().saturating_sub(1);
                    (members.get(number)?.0, 0, Part::Array)
                }
                _ => return None,
            };
            // In a buffer, a last array of one element may stand for as many as there is room for.
            let is_bounded = count > 1 || count == 1 && (has_own_size || path.is_followed);
            if is_bounded && (!is_whole || part == Part::Vector) && path.indices.len() < MAX_INDICES {
                let (number, index) = self.scalar(index).ok()?;
                let index = self.b.extend_sign(index, number.bits());
                let width = if count >> 31 == 0 { self.b.width(index) } else { Width::W64 };
                let subscript = Subscript { touch: Touch::Read, part, count, stride: module.ty(element).ok()?.size };
                path.indices.push((self.b.resize_signed(index, width), subscript));
            }
            (path.is_element, ty, is_whole) = (count > 0, element, false);
        }
        Some(path)
    }
}
