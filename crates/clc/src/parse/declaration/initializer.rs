//! Initialisers, with designators and braces left out. Each becomes a list of values by their offsets.

use alloc::collections::BTreeMap;
use alloc::{format, vec::Vec};
use core::mem::take;

use hashbrown::HashMap;

use crate::diagnostic::Reported;
use crate::parse::operand::{Form, Operand};
use crate::parse::parser::{Parser, Result};
use crate::parse::state::Span;
use crate::text::sym;
use crate::tree::{Kind, Leaf, Node, Storage};
use crate::types::{Scalar, Shape, Type};

/// An object that gets a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Part {
    ty: Type,
    offset: u64,
}

/// An aggregate whose parts are being given values.
struct Level {
    whole: Part,
    /// Of the part that is next.
    index: u64,
    is_braced: bool,
    /// Those of the designators before its brace.
    ranges: Vec<Range>,
}

impl Level {
    fn inside(whole: Part) -> Level {
        Level { whole, index: 0, is_braced: false, ranges: Vec::new() }
    }
}

/// GNU's `[first ... last]`. The last element gets the value, and the others get copies.
struct Range {
    copies: u64,
    stride: u64,
}

#[derive(Default)]
struct Initial {
    levels: Vec<Level>,
    leaves: BTreeMap<u64, Leaf>,
    /// For each union that has a value, the index of the member that has it.
    members: HashMap<Part, u64>,
    /// The elements of the outermost array so far.
    length: u64,
    /// Those of the designators before the next value.
    ranges: Vec<Range>,
}

impl Parser<'_, '_> {
    /// Gives the type, in which an array now has its length, and the values in order.
    pub(super) fn initializer(&mut self, ty: Type) -> Result<(Type, Vec<Leaf>)> {
        // Macros nest statement expressions through plain initialisers, so those take as little stack as they can.
        if self.peek() != sym::OPEN_BRACE {
            return self.assignment().and_then(|operand| self.one_value(ty, operand));
        }
        self.descend()?;
        let outcome = self.values(ty);
        self.ascend(outcome)
    }

    fn one_value(&mut self, ty: Type, operand: Operand) -> Result<(Type, Vec<Leaf>)> {
        let mut initial = Initial::default();
        self.place_value(&mut initial, Part { ty, offset: 0 }, operand)?;
        self.finish_values(ty, initial, operand.span)
    }

    fn values(&mut self, ty: Type) -> Result<(Type, Vec<Leaf>)> {
        let (start, mut initial) = (self.here(), Initial::default());
        self.part_value(&mut initial, Part { ty, offset: 0 })?;
        while !initial.levels.is_empty() {
            if self.eat(sym::CLOSE_BRACE) {
                if let Some(level) = core::iter::from_fn(|| initial.levels.pop()).find(|level| level.is_braced) {
                    self.repeat(&mut initial, level.whole, &level.ranges)?;
                }
                self.finish_part(&mut initial)?;
            } else {
                let part = self.next_part(&mut initial)?;
                self.part_value(&mut initial, part)?;
            }
        }
        self.finish_values(ty, initial, start)
    }

    fn finish_values(&mut self, ty: Type, initial: Initial, start: Span) -> Result<(Type, Vec<Leaf>)> {
        let ty = match self.tree.types.shape(ty) {
            Shape::Array(element, None) => self.array_of(element, Some(initial.length), start)?,
            _ => ty,
        };
        Ok((ty, initial.leaves.into_values().collect()))
    }

    /// `None` past the end.
    fn part_at(&self, Level { whole, index, .. }: &Level) -> Option<Part> {
        let (ty, offset) = match self.tree.types.shape(whole.ty) {
            Shape::Array(element, length) if length.is_none_or(|length| *index < length) => {
                (element, index.saturating_mul(self.tree.types.size(element)).min(1 << 48))
            }
            Shape::Error => (whole.ty, 0),
            _ => self
                .tree
                .types
                .record(whole.ty)?
                .members
                .get(usize::try_from(*index).ok()?)
                .map(|it| (it.ty.ty, it.offset))?,
        };
        Some(Part { ty, offset: whole.offset + offset })
    }

    fn advance(&self, initial: &mut Initial) {
        if let Some(level) = initial.levels.last_mut() {
            let is_union = self.tree.types.record(level.whole.ty).is_some_and(|record| record.is_union);
            level.index = if is_union { u64::MAX } else { level.index.saturating_add(1) };
        }
    }

    fn finish_part(&mut self, initial: &mut Initial) -> Result<()> {
        self.advance(initial);
        if initial.levels.is_empty() || self.peek() == sym::CLOSE_BRACE || self.eat(sym::COMMA) {
            return Ok(());
        }
        Err(self.expected("`,` or `}`"))
    }

    /// The part that the next value is for, which a designator may choose.
    fn next_part(&mut self, initial: &mut Initial) -> Result<Part> {
        if matches!(self.peek(), sym::DOT | sym::OPEN_BRACKET) || self.is_old_designator() {
            while initial.levels.pop_if(|level| !level.is_braced).is_some() {}
            self.designators(initial)?;
        }
        while initial.levels.pop_if(|level| !level.is_braced && self.part_at(level).is_none()).is_some() {
            self.advance(initial);
        }
        initial.length = initial.length.max(initial.levels.first().map_or(0, |root| root.index.saturating_add(1)));
        Ok(initial.levels.last().and_then(|level| self.part_at(level)).unwrap_or_else(|| {
            self.warn(self.here(), "excess-initializers", "there is no room for this value, and it is ignored");
            Part { ty: Type::ERROR, offset: 0 }
        }))
    }

    /// GCC's `name:`.
    fn is_old_designator(&self) -> bool {
        self.is_name(self.ahead(0)) && self.ahead(1).text == sym::COLON
    }

    fn designators(&mut self, initial: &mut Initial) -> Result<()> {
        let (first, is_old) = (self.here(), self.is_old_designator());
        loop {
            let (start, is_member) = (self.here(), is_old || self.eat(sym::DOT));
            if is_member {
                self.designate_member(initial)?;
            } else {
                self.designate_element(initial)?;
            }
            let Some(part) = initial.levels.last().and_then(|level| self.part_at(level)) else {
                return Err(self.error(self.since(start), "this is outside the array").into());
            };
            if matches!(self.peek(), sym::DOT | sym::OPEN_BRACKET) {
                initial.levels.push(Level::inside(part));
            } else if is_old || !is_member && start.0 == first.0 && self.peek() != sym::ASSIGN {
                self.next += u32::from(is_old);
                self.warn(self.since(first), "portability", "a designator with no `=` is not portable")
                    .help(if is_old { "write `.name = value`" } else { "write `[index] = value`" });
                return Ok(());
            } else {
                return self.expect(sym::ASSIGN);
            }
        }
    }

    fn designate_member(&mut self, initial: &mut Initial) -> Result<()> {
        let name = self.name()?;
        while let Some(level) = initial.levels.last_mut().filter(|level| level.whole.ty != Type::ERROR) {
            let Some((index, member)) = self.tree.types.member(level.whole.ty, self.token(name).text) else {
                let message = format!("`{}` has no member `{}`", self.type_name(level.whole.ty), self.spelling(name));
                return Err(self.error(name, message).into());
            };
            level.index = index as u64;
            if member.name.is_some() {
                break;
            }
            let whole = Part { ty: member.ty.ty, offset: level.whole.offset + member.offset };
            initial.levels.push(Level::inside(whole));
        }
        Ok(())
    }

    /// The level's index becomes the last of a range.
    fn designate_element(&mut self, initial: &mut Initial) -> Result<()> {
        let (start, first) = (self.take(), self.constant_expression("an index")?.ok_or(Reported)?);
        let last = if self.eat(sym::ELLIPSIS) { self.constant_expression("an index")?.ok_or(Reported)? } else { first };
        self.expect(sym::CLOSE_BRACKET)?;
        match initial.levels.last_mut().map(|level| (self.tree.types.shape(level.whole.ty), level)) {
            Some((Shape::Error, _)) => Ok(()),
            Some((Shape::Array(element, _), level)) if (0..=last).contains(&first) => {
                let range = Range { copies: (last - first) as u64, stride: self.tree.types.size(element) };
                initial.ranges.extend((first < last).then_some(range));
                level.index = last as u64;
                Ok(())
            }
            _ => Err(self.error(self.since(start), "this is not an element of an array").into()),
        }
    }

    /// Reads a part's value, or the brace that starts its list.
    fn part_value(&mut self, initial: &mut Initial, part: Part) -> Result<()> {
        let operand = if self.peek() != sym::OPEN_BRACE {
            self.assignment()?
        } else if self.tree.types.is_aggregate(part.ty) || part.ty == Type::ERROR {
            self.take();
            self.make_room(initial, part);
            initial.levels.push(Level { is_braced: true, ranges: take(&mut initial.ranges), ..Level::inside(part) });
            return Ok(());
        } else {
            self.braced_value(part.ty)?
        };
        let (part, ranges) = (self.place_value(initial, part, operand)?, take(&mut initial.ranges));
        self.repeat(initial, part, &ranges)?;
        self.finish_part(initial)
    }

    /// Copies a part's values to the same part of the other elements of some ranges.
    fn repeat(&mut self, initial: &mut Initial, part: Part, ranges: &[Range]) -> Result<()> {
        if ranges.is_empty() || part.ty == Type::ERROR {
            return Ok(());
        }
        let end = part.offset + self.tree.types.size(part.ty);
        let leaves: Vec<Leaf> = initial.leaves.range(part.offset..end).map(|(_, &leaf)| leaf).collect();
        let count = ranges.iter().fold(1u64, |count, range| count.saturating_mul(range.copies.saturating_add(1)));
        let values = (count - 1).saturating_mul(leaves.len().max(1) as u64);
        self.count_initial_values(usize::try_from(values).unwrap_or(usize::MAX), self.last())?;
        for number in 1..count {
            let (_, back) = ranges.iter().fold((number, 0), |(rest, back), Range { copies, stride }| {
                (rest / (copies + 1), back + rest % (copies + 1) * stride)
            });
            // In an array that is too large, which has its own error, offsets are not exact.
            let Some(offset) = part.offset.checked_sub(back) else { break };
            self.clear(initial, Part { offset, ..part });
            let moved = leaves.iter().map(|&leaf| Leaf { offset: leaf.offset - back, ..leaf });
            initial.leaves.extend(moved.map(|leaf| (leaf.offset, leaf)));
        }
        Ok(())
    }

    /// A number, a vector or a pointer in braces.
    fn braced_value(&mut self, ty: Type) -> Result<Operand> {
        let (start, mut parts) = (self.take(), Vec::new());
        while self.peek() != sym::CLOSE_BRACE {
            self.descend()?;
            let part =
                if self.peek() == sym::OPEN_BRACE { self.braced_value(ty.with_width(1)) } else { self.assignment() };
            parts.push(self.ascend(part)?);
            if !self.eat(sym::COMMA) {
                break;
            }
        }
        self.expect(sym::CLOSE_BRACE)?;
        Ok(self.join_values(ty, &parts, self.since(start)))
    }

    fn join_values(&mut self, ty: Type, parts: &[Operand], span: Span) -> Operand {
        let zero = self.tree.constant(Type::INT, 0);
        match *parts {
            [] => self.computed(zero, span),
            [only] if ty.is_vector() && only.ty.ty.as_scalar().is_some() => {
                let only = self.value(only);
                let message = format!("`{}` has {} components, and is given 1", self.type_name(ty), ty.width());
                if self.tree.bits(only.node) != Some(0) {
                    self.error(span, message).help("to give every component one value, leave out the braces");
                } else {
                    self.warn(span, "portability", format!("{message}, which is not portable"))
                        .help("leave out the braces");
                }
                only
            }
            [only] => only,
            _ if ty.is_vector() => self.vector_literal(ty, parts, span),
            [first, extra, ..] => {
                self.warn(extra.span, "excess-initializers", "there is no room for this value, and it is ignored");
                first
            }
        }
    }

    /// The values of a string or of a compound literal that lasts.
    fn literal_leaves(&self, operand: Operand) -> Option<&[Leaf]> {
        let (Form::Place, Kind::Variable(id)) = (operand.form, self.tree.kind(operand.node)) else { return None };
        match &self.tree.variables[id] {
            crate::tree::Variable { name: None, storage: Storage::Static(_, leaves), .. } => leaves.as_deref(),
            _ => None,
        }
    }

    /// Whether an operand is a literal that fills an array of this type.
    fn fills_array(&self, operand: Operand, ty: Type) -> bool {
        let (Shape::Array(own, _), Shape::Array(element, _)) =
            (self.tree.types.shape(operand.ty.ty), self.tree.types.shape(ty))
        else {
            return false;
        };
        let is_text = own == Type::CHAR && element == Type::scalar(Scalar::UChar);
        (own == element || is_text) && self.literal_leaves(operand).is_some()
    }

    /// Gives a value to the part, or to the first part of it that the value suits, and says which that is.
    fn place_value(&mut self, initial: &mut Initial, mut part: Part, operand: Operand) -> Result<Part> {
        // A string may have braces around it.
        if let Some(level) =
            initial.levels.last_mut().filter(|level| level.index == 0 && self.fills_array(operand, level.whole.ty))
        {
            (part, level.index) = (level.whole, u64::MAX >> 1);
        }
        while self.tree.types.is_aggregate(part.ty) && !operand.is_error() && !self.fills_array(operand, part.ty) {
            let level = Level::inside(part);
            match self.part_at(&level) {
                _ if part.ty == operand.ty.ty && self.tree.types.record(part.ty).is_some() => break,
                Some(first) if !initial.levels.is_empty() => part = first,
                _ => break,
            }
            initial.levels.push(level);
        }
        self.make_room(initial, part);
        let size = self.tree.types.size(part.ty);
        let is_whole = self.fills_array(operand, part.ty) || self.is_in_static_initializer && part.ty == operand.ty.ty;
        if let Some(leaves) = self.literal_leaves(operand).filter(|_| is_whole).map(<[Leaf]>::to_vec) {
            self.count_initial_values(leaves.len(), operand.span)?;
            // A string's final zero may be left out.
            let is_text = leaves.last().is_some_and(|last| self.tree.bits(last.value) == Some(0));
            if let (Shape::Array(_, None), Shape::Array(_, length)) =
                (self.tree.types.shape(part.ty), self.tree.types.shape(operand.ty.ty))
            {
                initial.length = length.unwrap_or(0);
            } else if leaves.iter().rev().nth(usize::from(is_text)).is_some_and(|last| last.offset >= size) {
                self.warn(operand.span, "excess-initializers", "this is too long for the array, and is cut short");
            }
            let fits = leaves.into_iter().filter(|leaf| leaf.offset < size || !self.tree.types.is_complete(part.ty));
            initial.leaves.extend(
                fits.map(|leaf| (part.offset + leaf.offset, Leaf { offset: part.offset + leaf.offset, ..leaf })),
            );
            return Ok(part);
        }
        self.count_initial_values(1, operand.span)?;
        let (offset, (ty, value)) = (part.offset, self.leaf_value(part.ty, operand));
        initial.leaves.extend((value != Node::ERROR).then_some((offset, Leaf { offset, ty, value })));
        Ok(part)
    }

    pub(super) fn leaf_value(&mut self, ty: Type, operand: Operand) -> (Type, Node) {
        let ty = match self.tree.types.shape(ty) {
            Shape::Atomic(scalar) => Type::scalar(scalar),
            Shape::AtomicFlag => Type::INT,
            _ => ty,
        };
        self.locate(operand.span);
        let value = self.convert(operand, ty);
        let is_address = self.tree.types.pointee(ty).is_some() && self.tree.constant_address(value).is_some();
        if self.is_in_static_initializer && value != Node::ERROR && !self.tree.is_constant(value) && !is_address {
            self.error(operand.span, "this value must be known when the program is compiled")
                .help("it initialises a variable that exists before any kernel runs");
            return (ty, Node::ERROR);
        }
        (ty, value)
    }

    /// Clears a part for its new value, and each union around it that had its value in another member.
    fn make_room(&mut self, initial: &mut Initial, part: Part) {
        for depth in (0..initial.levels.len()).filter(|_| part.ty != Type::ERROR) {
            let Level { whole, index, .. } = initial.levels[depth];
            let is_union = self.tree.types.record(whole.ty).is_some_and(|record| record.is_union);
            if is_union && initial.members.insert(whole, index).is_some_and(|earlier| earlier != index) {
                self.clear(initial, whole);
            }
        }
        self.clear(initial, part);
    }

    /// Drops the earlier values that overlap a part. Of a struct that was given whole, the other bytes stay.
    fn clear(&mut self, initial: &mut Initial, Part { ty, offset }: Part) {
        let end = offset + if ty == Type::ERROR { return } else { self.tree.types.size(ty) };
        while let Some((_, &leaf)) = initial.leaves.range(..end).next_back()
            && let leaf_end = leaf.offset + self.tree.types.size(leaf.ty)
            && leaf_end.min(end) > offset
        {
            initial.leaves.remove(&leaf.offset);
            for (from, to) in [(leaf.offset, offset), (end, leaf_end)] {
                if from < to && self.tree.types.is_aggregate(leaf.ty) {
                    let (ty, source) =
                        (self.tree.types.array(Type::CHAR, Some(to - from)), self.tree.target(leaf.value));
                    let value = self.tree.inside(leaf.value, from - leaf.offset, source.with(ty));
                    initial.leaves.insert(from, Leaf { offset: from, ty, value });
                }
            }
        }
    }
}
