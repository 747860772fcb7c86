//! Matrices, whose values are their components a column at a time. Halves are computed in `float` and rounded once.

use alloc::vec::Vec;

use engine::ops::Op;
use spirv::Op as Spv;

use super::super::Translator;
use super::super::geometric::{dot, scaled};
use crate::ir::{Builder, Value};
use crate::spirv::log::Result;
use crate::spirv::types::{Id, Number};
use crate::spirv::words::Inst;

/// It has at least one row and one column. A vector is one column, and a scalar has one row besides.
struct Matrix {
    number: Number,
    rows: usize,
    values: Vec<Value>,
}

impl Matrix {
    fn columns(&self) -> usize {
        self.values.len() / self.rows
    }

    fn transposed(&self) -> Self {
        let values = (0..self.rows).flat_map(|row| self.values[row..].iter().step_by(self.rows).copied()).collect();
        Self { number: self.number, rows: self.columns(), values }
    }

    /// Without one column and one row.
    fn minor(&self, column: usize, row: usize) -> Self {
        let is_kept = |&(index, _): &(usize, _)| index / self.rows != column && index % self.rows != row;
        let values = self.values.iter().copied().enumerate().filter(is_kept).map(|(_, value)| value).collect();
        Self { number: self.number, rows: self.rows - 1, values }
    }

    /// `None` if the shapes do not go together.
    fn times(&self, b: &mut Builder, right: &Self) -> Option<Vec<Value>> {
        let (by_rows, mut product) = (self.transposed(), Vec::new());
        (by_rows.rows == right.rows).then_some(())?;
        for column in right.values.chunks(right.rows) {
            product.extend(by_rows.values.chunks(by_rows.rows).map(|row| dot(b, row, column)));
        }
        Some(product)
    }

    fn cofactor(&self, b: &mut Builder, column: usize, row: usize) -> Value {
        let minor = self.minor(column, row).determinant(b);
        if (column + row).is_multiple_of(2) { minor } else { b.negate_float(minor) }
    }

    fn determinant(&self, b: &mut Builder) -> Value {
        if let [only] = self.values[..] {
            return only;
        }
        let cofactors: Vec<Value> = (0..self.rows).map(|row| self.cofactor(b, 0, row)).collect();
        dot(b, &self.values[..self.rows], &cofactors)
    }

    fn inverse(&self, b: &mut Builder) -> Vec<Value> {
        let determinant = self.determinant(b);
        let entry = |index: usize| {
            let cofactor = self.cofactor(b, index % self.rows, index / self.rows);
            b.binary(Op::FDiv, cofactor, determinant)
        };
        (0..self.values.len()).map(entry).collect()
    }
}

impl Translator<'_> {
    pub(super) fn matrix_instruction(&mut self, op: Spv, inst: &Inst) -> Option<Result<()>> {
        let formula: fn(&mut Builder, &Matrix, &Matrix) -> Option<Vec<Value>> = match op {
            Spv::Transpose => return Some(self.transpose(inst)),
            Spv::MatrixTimesScalar => |b, left, right| Some(scaled(b, &left.values, right.values[0])),
            Spv::MatrixTimesVector | Spv::MatrixTimesMatrix => |b, left, right| left.times(b, right),
            Spv::VectorTimesMatrix => |b, left, right| left.transposed().times(b, right),
            Spv::OuterProduct => |b, left, right| left.times(b, &right.transposed()),
            _ => return None,
        };
        Some(self.on_matrices(inst, inst.rest(2), formula))
    }

    /// The determinant, or else the inverse.
    pub(super) fn of_square_matrix(&mut self, inst: &Inst, ids: &[Id], is_determinant: bool) -> Result<()> {
        match is_determinant {
            true => {
                self.on_matrices(inst, ids, |b, it, _| (it.rows == it.columns()).then(|| [it.determinant(b)].into()))
            }
            false => {
                self.on_matrices(inst, ids, |b, it, _| (it.rows == it.columns() && it.rows > 1).then(|| it.inverse(b)))
            }
        }
    }

    fn matrix(&mut self, inst: &Inst, id: Id) -> Result<Matrix> {
        let operand = self.operand(id)?;
        let (number, rows) = match self.module.matrix(operand.ty) {
            Some((number, _, rows)) => (number, rows),
            None => self.module.numbers(operand.ty)?,
        };
        let Number::Float(_) = number else { return Err(inst.invalid("needs floating-point operands")) };
        Ok(Matrix { number, rows, values: self.parts(operand).to_vec() })
    }

    fn transpose(&mut self, inst: &Inst) -> Result<()> {
        let matrix = self.matrix(inst, inst.word(2)?)?;
        self.define(inst, &matrix.transposed().values)
    }

    /// With one operand, the formula gets it twice.
    fn on_matrices(
        &mut self,
        inst: &Inst,
        ids: &[Id],
        formula: fn(&mut Builder, &Matrix, &Matrix) -> Option<Vec<Value>>,
    ) -> Result<()> {
        let (mut left, mut right) = (self.matrix(inst, ids[0])?, self.matrix(inst, ids[ids.len() - 1])?);
        let number = left.number;
        left.values.iter_mut().chain(&mut right.values).for_each(|x| *x = self.b.computable(number, *x));
        let mut parts =
            formula(&mut self.b, &left, &right).ok_or_else(|| inst.invalid("has operands whose shapes do not fit"))?;
        parts.iter_mut().for_each(|part| *part = self.b.storable(number, *part));
        self.define(inst, &parts)
    }
}
