//! A function as text, for people. Values are numbered in the order in which they are defined, and leaves are written
//! where they are used. A `%` marks a value that is not known to be varying, and a `$` one that is.

use alloc::{vec, vec::Vec};
use core::fmt;

use super::{Edge, Exit, Function, Kind, Value};

struct Printer<'a> {
    function: &'a Function,
    /// For each value that is a parameter or in a block's list.
    numbers: Vec<Option<u32>>,
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut printer = Printer { function: self, numbers: vec![None; self.node_count()] };
        let defined = self.blocks.iter().flat_map(|block| block.params.iter().chain(&block.nodes));
        for (value, number) in defined.filter(|&&value| self[value].kind.has_result()).zip(0..) {
            printer.numbers[value.index()] = Some(number);
        }
        for (number, region) in self.regions.iter().enumerate().skip(1) {
            let (space, origin, name) = (region.space, region.origin, &region.name);
            writeln!(f, "r{number}: {space:?}, {origin:?}, {} bytes, {name:?}", region.size)?;
        }
        (0..self.blocks.len()).try_for_each(|id| printer.block(f, id))
    }
}

impl Printer<'_> {
    fn block(&self, f: &mut fmt::Formatter<'_>, id: usize) -> fmt::Result {
        let block = &self.function.blocks[id];
        write!(f, "b{id}")?;
        self.bracketed(f, &block.params)?;
        writeln!(f, ":")?;
        for &value in &block.nodes {
            f.write_str("    ")?;
            if self.function[value].kind.has_result() {
                self.value(f, value)?;
                f.write_str(" = ")?;
            }
            self.node(f, value)?;
            writeln!(f)?;
        }
        match block.exit {
            Exit::Return => f.write_str("    return")?,
            Exit::Unreachable => f.write_str("    unreachable")?,
            Exit::Jump => f.write_str("    jump")?,
            Exit::Branch(test) => f.write_str("    branch ").and(self.value(f, test))?,
        }
        for Edge { target, args } in &block.edges {
            write!(f, " b{target}")?;
            self.bracketed(f, args)?;
        }
        writeln!(f)
    }

    fn bracketed(&self, f: &mut fmt::Formatter<'_>, values: &[Value]) -> fmt::Result {
        for (position, &value) in values.iter().enumerate() {
            f.write_str(if position == 0 { "(" } else { ", " })?;
            self.value(f, value)?;
        }
        f.write_str(if values.is_empty() { "" } else { ")" })
    }

    /// What has no number is a leaf, or a test that its branch computes.
    fn value(&self, f: &mut fmt::Formatter<'_>, value: Value) -> fmt::Result {
        match self.numbers[value.index()] {
            Some(number) => write!(f, "{}{number}", if self.function[value].varying { '$' } else { '%' }),
            None if self.function.args(value).iter().all(|&arg| self.is_named(arg)) => self.node(f, value),
            None => f.write_str("undefined"),
        }
    }

    fn is_named(&self, value: Value) -> bool {
        self.numbers[value.index()].is_some() || self.function[value].kind.is_leaf()
    }

    fn node(&self, f: &mut fmt::Formatter<'_>, value: Value) -> fmt::Result {
        let node = &self.function[value];
        match node.kind {
            Kind::Const(bits @ ..4096) => write!(f, "{bits}")?,
            Kind::Const(bits) => write!(f, "{bits:#x}")?,
            Kind::Region(number) => write!(f, "r{number}")?,
            Kind::Input(input) => write!(f, "{input:?}")?,
            Kind::Id(id, dimension) => write!(f, "{id:?}Id({dimension:?})")?,
            Kind::Op(op, width) => write!(f, "{op:?}.{}", width.bits())?,
            Kind::Pair(inner, outer) => write!(f, "{inner:?}+{outer:?}.{}", node.width.bits())?,
            Kind::Get(variable) => write!(f, "Get.x{}", variable.0)?,
            Kind::Set(variable) => write!(f, "Set.x{}", variable.0)?,
            Kind::Load(_) => f.write_str("Load")?,
            Kind::Store(_) => f.write_str("Store")?,
            Kind::Atomic(op, _) => write!(f, "Atomic.{op:?}")?,
            kind => write!(f, "{kind:?}")?,
        }
        if let Some(access) = node.kind.access() {
            write!(f, ".{}{}", if access.signed { 'i' } else { 'u' }, 8 * access.size)?;
            f.write_str(if access.volatile { ".volatile" } else { "" })?;
            if access.scale != 1 {
                write!(f, ".scale{}", access.scale)?;
            }
        }
        self.bracketed(f, self.function.args(value))
    }
}
