//! Builds arithmetic, conversions and work on the components of vectors.

use alloc::vec::Vec;

use spirv::{FPRoundingMode, Op};

use super::node::{Kind, Node, Tree};
use crate::text::{Symbol, sym};
use crate::types::{Scalar, Type};

/// An operator's instructions for floats, signed integers and unsigned ones.
fn instructions(operator: Symbol) -> [Op; 3] {
    match operator {
        sym::PLUS => [Op::FAdd, Op::IAdd, Op::IAdd],
        sym::MINUS => [Op::FSub, Op::ISub, Op::ISub],
        sym::STAR => [Op::FMul, Op::IMul, Op::IMul],
        sym::SLASH => [Op::FDiv, Op::SDiv, Op::UDiv],
        sym::PERCENT => [Op::FRem, Op::SRem, Op::UMod],
        sym::AMPERSAND => [Op::BitwiseAnd; 3],
        sym::BAR => [Op::BitwiseOr; 3],
        sym::CARET => [Op::BitwiseXor; 3],
        sym::SHIFT_LEFT => [Op::ShiftLeftLogical; 3],
        sym::SHIFT_RIGHT => [Op::ShiftRightLogical, Op::ShiftRightArithmetic, Op::ShiftRightLogical],
        sym::LESS => [Op::FOrdLessThan, Op::SLessThan, Op::ULessThan],
        sym::GREATER => [Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan],
        sym::LESS_EQUAL => [Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual],
        sym::GREATER_EQUAL => [Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual],
        sym::EQUAL => [Op::FOrdEqual, Op::IEqual, Op::IEqual],
        _ => [Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual],
    }
}

impl Scalar {
    /// The first for a float, the second for a signed integer, and otherwise the third.
    pub fn pick<T: Copy>(self, choices: [T; 3]) -> T {
        choices[if self.is_float() { 0 } else { 2 - usize::from(self.is_signed()) }]
    }
}

impl Tree {
    /// The component type of a number. A node that has had an error counts as an `int`.
    pub fn component(&self, node: Node) -> Scalar {
        self.ty(node).component().unwrap_or(Scalar::Int)
    }

    /// An operator on two numbers of one type.
    pub fn arithmetic(&mut self, operator: Symbol, a: Node, b: Node) -> Node {
        self.op(self.component(a).pick(instructions(operator)), self.ty(a), &[a, b])
    }

    /// The same with a constant on the right.
    pub fn immediate(&mut self, operator: Symbol, a: Node, bits: u64) -> Node {
        let b = self.constant(self.ty(a), bits);
        self.arithmetic(operator, a, b)
    }

    pub fn compare(&mut self, operator: Symbol, a: Node, b: Node) -> Node {
        self.op(self.component(a).pick(instructions(operator)), self.ty(a).of(Scalar::Truth), &[a, b])
    }

    pub fn compare_with(&mut self, operator: Symbol, a: Node, bits: u64) -> Node {
        let b = self.constant(self.ty(a), bits);
        self.compare(operator, a, b)
    }

    /// Whether a pointer or each component of a number is not zero.
    pub fn truth(&mut self, node: Node) -> Node {
        match (self.kind(node), self.operands(node)) {
            (Kind::Op(Op::Select), &[test, yes, no]) if self.is_mask(node, yes, no) => test,
            _ if self.ty(node).component() == Some(Scalar::Truth) => node,
            _ if self.types.pointee(self.ty(node)).is_some() => {
                let address = self.op(Op::ConvertPtrToU, self.types.address(false), &[node]);
                self.compare_with(sym::NOT_EQUAL, address, 0)
            }
            _ => self.compare_with(sym::NOT_EQUAL, node, 0),
        }
    }

    /// Whether a selection is what [`Tree::convert`] makes of a truth.
    fn is_mask(&self, node: Node, yes: Node, no: Node) -> bool {
        let is_all = |it: Node, bits| (0..self.ty(node).width().into()).all(|index| self.part(it, index) == Some(bits));
        let scalar = self.component(node);
        scalar.is_integer() && is_all(no, 0) && is_all(yes, if self.ty(node).is_vector() { scalar.wrap(!0) } else { 1 })
    }

    pub fn not(&mut self, truth: Node) -> Node {
        self.op(Op::LogicalNot, self.ty(truth), &[truth])
    }

    /// Evaluates all three. The test is as wide as the others.
    pub fn select(&mut self, test: Node, if_true: Node, if_false: Node) -> Node {
        self.op(Op::Select, self.ty(if_true), &[test, if_true, if_false])
    }

    /// Converts each component. A truth gives 1 in a scalar and -1 in a vector.
    pub fn convert(&mut self, node: Node, to: Scalar) -> Node {
        self.convert_with(node, to, None, false)
    }

    pub fn convert_with(&mut self, node: Node, to: Scalar, mode: Option<FPRoundingMode>, saturates: bool) -> Node {
        let (from, ty) = (self.component(node), self.ty(node).of(to));
        let op = match (from.is_float(), to.is_float()) {
            _ if from == to => return node,
            _ if from == Scalar::Truth => {
                let yes = to.format().map_or(if ty.is_vector() { !0 } else { 1 }, |format| format.encode(1.0));
                let [yes, no] = [yes, 0].map(|bits| self.constant(ty, bits));
                return self.select(node, yes, no);
            }
            _ if to == Scalar::Bool => {
                let truth = self.truth(node);
                return self.convert(truth, to);
            }
            (true, _) => to.pick([Op::FConvert, Op::ConvertFToS, Op::ConvertFToU]),
            (false, true) => {
                if from.is_signed() {
                    Op::ConvertSToF
                } else {
                    Op::ConvertUToF
                }
            }
            _ if saturates && from.is_signed() != to.is_signed() => {
                let op = if from.is_signed() { Op::SatConvertSToU } else { Op::SatConvertUToS };
                return self.op(op, ty, &[node]);
            }
            _ if from.bytes() == to.bytes() => return self.bitcast(node, ty),
            _ => {
                if from.is_signed() {
                    Op::SConvert
                } else {
                    Op::UConvert
                }
            }
        };
        match mode.filter(|_| from.is_float() || to.is_float()) {
            None if !saturates => self.op(op, ty, &[node]),
            mode => self.add(Kind::Rounded(op, mode, saturates), ty, &[node]),
        }
    }

    /// The same bits as another type of the same size.
    pub fn bitcast(&mut self, node: Node, ty: Type) -> Node {
        if self.ty(node) == ty { node } else { self.op(Op::Bitcast, ty, &[node]) }
    }

    /// Converts a scalar to a type's component and repeats it, or converts a vector that is as wide.
    pub fn widen(&mut self, node: Node, ty: Type) -> Node {
        let node = self.convert(node, ty.component().unwrap_or(Scalar::Int));
        if self.ty(node) == ty { node } else { self.op(Op::CompositeConstruct, ty, &[node; 16][..ty.width().into()]) }
    }

    /// The components with these indices. One past the end, such as the fourth of three, is undefined.
    pub fn swizzle(&mut self, vector: Node, lanes: &[u8]) -> Node {
        let width = self.ty(vector).width();
        let lanes: Vec<u8> = lanes.iter().map(|&lane| if lane < width { lane } else { u8::MAX }).collect();
        self.shuffle(vector, vector, &lanes)
    }

    /// Picks from the components of `a` followed by those of `b`.
    pub fn shuffle(&mut self, a: Node, b: Node, lanes: &[u8]) -> Node {
        let (ty, first) = (self.ty(a).with_width(lanes.len() as u8), self.ty(a).width());
        let source = |lane: u8| if lane < first { (a, lane) } else { (b, lane - first) };
        if self.is_constant(a) && self.is_constant(b) {
            let parts = lanes.iter().map(|&lane| self.part(source(lane).0, source(lane).1.into()).unwrap_or(0));
            return self.constants(ty, &parts.collect::<Vec<_>>());
        }
        match *lanes {
            [u8::MAX] => {
                let nodes = [a, self.undefined(ty)];
                self.sequence(&nodes)
            }
            [lane] => {
                let operands = [source(lane).0, self.literal(source(lane).1.into())];
                self.add(Kind::Op(Op::CompositeExtract), ty, &operands)
            }
            _ => {
                let indices =
                    lanes.iter().map(|&lane| self.literal(if lane == u8::MAX { u32::MAX } else { lane.into() }));
                let operands: Vec<Node> = [a, b].into_iter().chain(indices).collect();
                self.add(Kind::Op(Op::VectorShuffle), ty, &operands)
            }
        }
    }

    /// `vector` with the components at these indices replaced by those of `value`.
    pub fn insert(&mut self, vector: Node, lanes: &[u8], value: Node) -> Node {
        let ty = self.ty(vector);
        match *lanes {
            [lane] if lane >= ty.width() => vector,
            [lane] => {
                let operands = [value, vector, self.literal(lane.into())];
                self.add(Kind::Op(Op::CompositeInsert), ty, &operands)
            }
            _ => {
                let source = |own| lanes.iter().position(|&lane| lane == own).map_or(own, |at| ty.width() + at as u8);
                self.shuffle(vector, value, &(0..ty.width()).map(source).collect::<Vec<_>>())
            }
        }
    }
}
