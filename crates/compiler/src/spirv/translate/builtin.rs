//! The built-in variables, by which a work-item finds its place in the NDRange.

use alloc::vec::Vec;

use engine::bytecode::{Dimension, Input};
use engine::ops::Op;
use spirv::BuiltIn;

use super::Translator;
use super::group::{COLLECTIVES, no_collectives};
use crate::ir::{self, Kind, Value};
use crate::spirv::log::{Problem, Result, named};
use crate::spirv::types::Id;

const DIMENSIONS: [Dimension; 3] = [Dimension::X, Dimension::Y, Dimension::Z];

const SUB_GROUP_BUILT_INS: [core::ops::RangeInclusive<u32>; 2] = [
    BuiltIn::SubgroupSize as u32..=BuiltIn::SubgroupLocalInvocationId as u32,
    BuiltIn::SubgroupEqMask as u32..=BuiltIn::SubgroupLtMask as u32,
];

impl Translator<'_> {
    /// The components of a built-in that is declared with the type `ty`.
    pub(super) fn built_in(&mut self, built_in: u32, ty: Id) -> Result<Vec<Value>> {
        let values = self.built_in_values(built_in)?;
        self.in_declared_type(values, ty)
    }

    #[inline]
    pub(super) fn in_declared_type(&mut self, values: Vec<Value>, ty: Id) -> Result<Vec<Value>> {
        let (number, count) = self.module.numbers(ty)?;
        if values.len() != count {
            return Err(Problem::invalid("a built-in variable has the wrong number of components"));
        }
        Ok(values.into_iter().map(|value| self.b.extract_bits(value, 0, number.bits())).collect())
    }

    /// Its components, of whichever width they are found in.
    pub(super) fn built_in_values(&mut self, built_in: u32) -> Result<Vec<Value>> {
        let mut along = |kind: &dyn Fn(Dimension) -> Kind| DIMENSIONS.map(|d| self.leaf(kind(d))).to_vec();
        Ok(match BuiltIn::from_u32(built_in) {
            Some(BuiltIn::GlobalInvocationId) => along(&|d| Kind::Id(ir::Id::Global, d)),
            Some(BuiltIn::LocalInvocationId) => along(&|d| Kind::Id(ir::Id::Local, d)),
            Some(BuiltIn::WorkgroupId) => along(&|d| Kind::Id(ir::Id::Group, d)),
            Some(BuiltIn::GlobalSize) => along(&|d| Kind::Input(Input::GlobalSize(d))),
            Some(BuiltIn::GlobalOffset) => along(&|d| Kind::Input(Input::GlobalOffset(d))),
            Some(BuiltIn::WorkgroupSize) => along(&|d| Kind::Input(Input::LocalSize(d))),
            Some(BuiltIn::EnqueuedWorkgroupSize) => along(&|d| Kind::Input(Input::EnqueuedLocalSize(d))),
            Some(BuiltIn::NumWorkgroups) => along(&|d| Kind::Input(Input::GroupCount(d))),
            Some(BuiltIn::WorkDim) => [self.leaf(Kind::Input(Input::WorkDim))].into(),
            Some(BuiltIn::GlobalLinearId) => [self.linear_id(ir::Id::Global, Input::GlobalSize)].into(),
            Some(BuiltIn::LocalInvocationIndex) => [self.linear_id(ir::Id::Local, Input::LocalSize)].into(),
            _ if !COLLECTIVES && SUB_GROUP_BUILT_INS.iter().any(|range| range.contains(&built_in)) => {
                return Err(no_collectives());
            }
            other => other.and_then(|other| COLLECTIVES.then(|| self.sub_group_built_in(other))?).ok_or_else(|| {
                Problem::unsupported(format_args!("the built-in {}", named(BuiltIn::from_u32, built_in)))
            })?,
        })
    }

    /// If `components` are an id or a size, OpenCL C's answer for a dimension that there is not. llvm-spirv turns
    /// `get_local_size(d)` into a plain extraction, whatever `d` is.
    pub(super) fn beyond_dimensions(&self, components: &[Value]) -> Option<u64> {
        use Input::{EnqueuedLocalSize, GlobalOffset, GlobalSize, GroupCount, LocalSize};
        let &[_, _, last] = components else { return None };
        match self.b.function[last].kind {
            Kind::Id(_, Dimension::Z) | Kind::Input(GlobalOffset(Dimension::Z)) => Some(0),
            Kind::Input(GlobalSize(d) | LocalSize(d) | EnqueuedLocalSize(d) | GroupCount(d)) => {
                (d == Dimension::Z).then_some(1)
            }
            _ => None,
        }
    }

    /// An id or a size, as a `size_t`.
    fn leaf(&mut self, kind: Kind) -> Value {
        self.b.emit(kind, self.module.address_width, &[])
    }

    /// The product of a size's three dimensions.
    pub(super) fn volume(&mut self, size: fn(Dimension) -> Input) -> Value {
        let [x, y, z] = DIMENSIONS.map(|d| self.leaf(Kind::Input(size(d))));
        let area = self.b.binary(Op::Mul, x, y);
        self.b.binary(Op::Mul, area, z)
    }

    pub(super) fn linear_id(&mut self, id: ir::Id, size: fn(Dimension) -> Input) -> Value {
        let mut linear = self.b.constant(self.module.address_width, 0);
        for d in DIMENSIONS.into_iter().rev() {
            let (mut place, size) = (self.leaf(Kind::Id(id, d)), self.leaf(Kind::Input(size(d))));
            if id == ir::Id::Global {
                let offset = self.leaf(Kind::Input(Input::GlobalOffset(d)));
                place = self.b.binary(Op::Sub, place, offset);
            }
            let outer = self.b.binary(Op::Mul, linear, size);
            linear = self.b.binary(Op::Add, outer, place);
        }
        linear
    }
}
