//! GCC's tests for overflow. They work in 128 bits, where no result of two 64-bit integers is taken for another.

use spirv::{Op, OpenclStd100Op as Std};

use crate::text::{Symbol, sym};
use crate::tree::{Kind, Node, Tree};
use crate::types::{Scalar, Type};

const HALF: Type = Type::scalar(Scalar::ULong);

/// The low and the high half of an integer.
fn extend(tree: &mut Tree, integer: Node) -> [Node; 2] {
    let low = tree.widen(integer, HALF);
    if !tree.component(integer).is_signed() {
        return [low, tree.constant(HALF, 0)];
    }
    let shift = tree.constant(HALF, 63);
    [low, tree.op(Op::ShiftRightArithmetic, HALF, &[low, shift])]
}

pub fn lower(tree: &mut Tree, operator: Symbol, arguments: &[Node]) -> Node {
    let ([a, a_high], [b, b_high], place) = (extend(tree, arguments[0]), extend(tree, arguments[1]), arguments[2]);
    let low = tree.arithmetic(operator, a, b);
    let high = if operator == sym::STAR {
        let carry = tree.add(Kind::Extended(Std::u_mul_hi), HALF, &[a, b]);
        [(a_high, b), (b_high, a)].into_iter().fold(carry, |sum, (high, low)| {
            let product = tree.arithmetic(sym::STAR, high, low);
            tree.arithmetic(sym::PLUS, sum, product)
        })
    } else {
        let (less, greater) = if operator == sym::PLUS { (low, a) } else { (a, b) };
        let (carries, high) = (tree.compare(sym::LESS, less, greater), tree.arithmetic(operator, a_high, b_high));
        let carry = tree.widen(carries, HALF);
        tree.arithmetic(operator, high, carry)
    };
    let result = tree.widen(low, tree.target(place).ty);
    let [kept_low, kept_high] = extend(tree, result);
    let differences = [(low, kept_low), (high, kept_high)].map(|(all, kept)| tree.compare(sym::NOT_EQUAL, all, kept));
    let differs = tree.op(Op::LogicalOr, Type::TRUTH, &differences);
    let nodes = [tree.store(place, result, u32::MAX), tree.widen(differs, Type::BOOL)];
    tree.sequence(&[arguments, &nodes].concat())
}
