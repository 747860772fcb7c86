//! GCC's names for C's functions on bytes. SPIR-V can only copy, so the others are loops.

use alloc::vec::Vec;

use spirv::Op;

use super::row::Bytes;
use crate::limits;
use crate::text::sym;
use crate::tree::{Kind, Node, Tree};
use crate::types::{Qualified, Scalar, Type};

const BYTE: Type = Type::scalar(Scalar::UChar);

pub fn lower(tree: &mut Tree, how: Bytes, arguments: &[Node]) -> Node {
    let [first, second, size] = [0, 1, 2].map(|index| arguments[index]);
    let work = match (how, tree.bits(second), tree.bits(size)) {
        (Bytes::Compare, ..) => compare(tree, first, second, size),
        (.., Some(0)) => tree.nothing(),
        (Bytes::Copy, ..) => tree.op(Op::CopyMemorySized, Type::VOID, arguments),
        (Bytes::Set, Some(0), Some(length @ ..=limits::TYPE_BYTES)) => {
            let ty = tree.types.array(Type::CHAR, Some(length));
            let zeros = tree.add_constant(ty, Vec::new());
            let operands = [first, tree.address_of(zeros), size];
            tree.op(Op::CopyMemorySized, Type::VOID, &operands)
        }
        (Bytes::Set, ..) => count_up(tree, size, |tree, index| {
            let (place, value) = (byte(tree, first, index), tree.widen(second, BYTE));
            (tree.store(place, value, 1), None)
        }),
        (Bytes::Move, ..) => {
            let [to, from] = [first, second].map(|pointer| tree.pointer_to_integer(pointer));
            let (is_down, last) = (tree.compare(sym::LESS, to, from), tree.immediate(sym::MINUS, size, 1));
            count_up(tree, size, |tree, index| {
                let backwards = tree.arithmetic(sym::MINUS, last, index);
                let index = tree.select(is_down, index, backwards);
                let [to, from] = [first, second].map(|pointer| byte(tree, pointer, index));
                let value = tree.load(from, 1);
                (tree.store(to, value, 1), None)
            })
        }
    };
    tree.sequence(&[first, second, size, work, if let Bytes::Compare = how { work } else { first }])
}

fn byte(tree: &mut Tree, pointer: Node, index: Node) -> Node {
    let bytes = tree.cast_pointer(pointer, Qualified { ty: BYTE, ..tree.target(pointer) });
    tree.advance(bytes, index)
}

/// A loop over the indices below `size`. `turn` gives what is done for one, and perhaps a truth that ends the loop.
fn count_up(tree: &mut Tree, size: Node, turn: impl FnOnce(&mut Tree, Node) -> (Node, Option<Node>)) -> Node {
    let (counter, zero) = (tree.temporary(tree.ty(size)), tree.constant(tree.ty(size), 0));
    let (start, index) = (tree.store(counter, zero, u32::MAX), tree.load(counter, u32::MAX));
    let ((work, is_done), next) = (turn(tree, index), tree.immediate(sym::PLUS, index, 1));
    let next = is_done.map_or(next, |is_done| tree.select(is_done, size, next));
    let body = [work, tree.store(counter, next, u32::MAX)];
    let operands = [tree.compare(sym::LESS, index, size), tree.sequence(&body)];
    let nodes = [start, tree.add(Kind::While, Type::VOID, &operands)];
    tree.sequence(&nodes)
}

fn compare(tree: &mut Tree, first: Node, second: Node, size: Node) -> Node {
    let (result, zero) = (tree.temporary(Type::INT), tree.constant(Type::INT, 0));
    let search = count_up(tree, size, |tree, index| {
        let [a, b] = [first, second].map(|pointer| {
            let place = byte(tree, pointer, index);
            let value = tree.load(place, 1);
            tree.widen(value, Type::INT)
        });
        let difference = tree.arithmetic(sym::MINUS, a, b);
        (tree.store(result, difference, u32::MAX), Some(tree.truth(difference)))
    });
    let nodes = [tree.store(result, zero, u32::MAX), search, tree.load(result, u32::MAX)];
    tree.sequence(&nodes)
}
