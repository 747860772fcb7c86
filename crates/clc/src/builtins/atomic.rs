//! Barriers, fences, atomics and asynchronous copies. Orders, scopes and flags need not be constants.

use spirv::{MemorySemantics as Semantics, Op, Scope};

use super::row::Memory;
use crate::text::sym;
use crate::tree::{Kind, Node, Tree};
use crate::types::{Scalar, Type};

/// The value of `memory_order_seq_cst`.
const SEQUENTIAL: u32 = 5;
/// SPIR-V's scopes, a digit each, in the order of `memory_scope` from the right.
const SCOPES: u32 = 0x30124;
const STORAGE: Semantics = Semantics::WORKGROUP_MEMORY.union(Semantics::CROSS_WORKGROUP_MEMORY);

fn scope(tree: &mut Tree, given: Option<&Node>, default: Scope) -> Node {
    let Some(&given) = given else { return tree.uint(default as u32) };
    let (digits, shift) = (tree.uint(SCOPES), tree.immediate(sym::STAR, given, 4));
    let shifted = tree.arithmetic(sym::SHIFT_RIGHT, digits, shift);
    tree.immediate(sym::AMPERSAND, shifted, 7)
}

/// The orders are 0 for relaxed and then 2 to 5, and SPIR-V has a bit for each but the first.
fn order(tree: &mut Tree, given: Option<&Node>, default: u32) -> Node {
    let (one, given) = (tree.uint(1), given.copied().unwrap_or_else(|| tree.uint(default)));
    let bit = tree.arithmetic(sym::SHIFT_LEFT, one, given);
    tree.immediate(sym::SHIFT_RIGHT, bit, 1)
}

/// The semantics of an atomic operation, without the orders that it cannot have.
fn semantics(tree: &mut Tree, given: Option<&Node>, forbidden: Semantics) -> Node {
    let order = order(tree, given, SEQUENTIAL);
    let order = tree.immediate(sym::AMPERSAND, order, (!forbidden.bits()).into());
    tree.immediate(sym::BAR, order, STORAGE.bits().into())
}

/// The semantics of a fence. The flags for local memory, global memory and images are bits 8, 9 and 11 of them.
fn fence(tree: &mut Tree, flags: Node, order: Node) -> Node {
    [(3, 8), (4, 9)].into_iter().fold(order, |all, (mask, shift)| {
        let chosen = tree.immediate(sym::AMPERSAND, flags, mask);
        let placed = tree.immediate(sym::SHIFT_LEFT, chosen, shift);
        tree.arithmetic(sym::BAR, all, placed)
    })
}

pub fn lower(tree: &mut Tree, how: Memory, scalar: Scalar, result: Type, arguments: &[Node]) -> Node {
    let (first, group) = (arguments[0], tree.uint(Scope::Workgroup as u32));
    let releasing = Semantics::RELEASE | Semantics::ACQUIRE_RELEASE;
    match how {
        Memory::Barrier(among) => {
            let order = order(tree, None, SEQUENTIAL);
            let operands = [tree.uint(among as u32), scope(tree, arguments.get(1), among), fence(tree, first, order)];
            tree.op(Op::ControlBarrier, result, &operands)
        }
        Memory::Fence(default) => {
            let order = order(tree, arguments.get(1), default);
            let operands = [scope(tree, arguments.get(2), Scope::Workgroup), fence(tree, first, order)];
            tree.op(Op::MemoryBarrier, result, &operands)
        }
        Memory::FenceOf => {
            let semantics = tree.op(Op::GenericPtrMemSemantics, result, arguments);
            tree.immediate(sym::SHIFT_RIGHT, semantics, 8)
        }
        Memory::Relaxed(ops) => {
            let [device, relaxed] = [Scope::Device as u32, 0].map(|word| tree.uint(word));
            match *arguments {
                [_, expected, new] => tree.op(ops[0], result, &[first, device, relaxed, relaxed, new, expected]),
                _ => tree.op(scalar.pick(ops), result, &[&[first, device, relaxed], &arguments[1..]].concat()),
            }
        }
        Memory::Ordered(ops, count) => {
            let (mut op, mut values) = (scalar.pick(ops), arguments[1..count].to_vec());
            if op == Op::AtomicISub && scalar.is_float() {
                (op, values[0]) = (Op::AtomicFAddEXT, tree.op(Op::FNegate, result, &values));
            }
            let forbidden = match op {
                Op::AtomicLoad => releasing,
                Op::AtomicStore | Op::AtomicFlagClear => Semantics::ACQUIRE | Semantics::ACQUIRE_RELEASE,
                _ => Semantics::empty(),
            };
            let scope = scope(tree, arguments.get(count + 1), Scope::Device);
            let operands = [&[first, scope, semantics(tree, arguments.get(count), forbidden)], &values[..]].concat();
            if result != Type::BOOL {
                return tree.op(op, result, &operands);
            }
            let was_set = tree.op(op, Type::TRUTH, &operands);
            tree.widen(was_set, result)
        }
        Memory::CompareExchange => {
            // It compares bits, so floats go as integers.
            let bits = Type::scalar(scalar.with_sign(false));
            let [object, place] =
                [0, 1].map(|it| tree.cast_pointer(arguments[it], tree.target(arguments[it]).with(bits)));
            let (expected, new) = (tree.load(place, u32::MAX), tree.bitcast(arguments[2], bits));
            let scope = scope(tree, arguments.get(5), Scope::Device);
            let (equal, unequal) =
                (semantics(tree, arguments.get(3), Semantics::empty()), semantics(tree, arguments.get(4), releasing));
            let old = tree.op(Op::AtomicCompareExchange, bits, &[object, scope, equal, unequal, new, expected]);
            let (is_equal, kept, updated) =
                (tree.compare(sym::EQUAL, old, expected), tree.nothing(), tree.store(place, old, u32::MAX));
            let nodes = [tree.choose(is_equal, kept, updated), tree.widen(is_equal, result)];
            tree.sequence(&nodes)
        }
        Memory::Initialize => tree.store(first, arguments[1], u32::MAX),
        Memory::AsyncCopy => {
            let stride = if arguments.len() == 5 { arguments[3] } else { tree.constant(tree.types.address(false), 1) };
            let operands = [group, first, arguments[1], arguments[2], stride, arguments[arguments.len() - 1]];
            tree.add(Kind::Op(Op::GroupAsyncCopy), result, &operands)
        }
        Memory::Wait => tree.op(Op::GroupWaitEvents, result, &[group, first, arguments[1]]),
    }
}
