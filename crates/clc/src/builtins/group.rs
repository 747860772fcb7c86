//! What a work-group or a sub-group does together.

use spirv::{GroupOperation, Op, Scope};

use super::row::Group;
use crate::tree::{Node, Tree};
use crate::types::Type;

pub fn lower(
    tree: &mut Tree,
    scope: Scope,
    how: Group,
    operation: GroupOperation,
    result: Type,
    arguments: &[Node],
) -> Result<Node, &'static str> {
    let mut operands = [&[tree.uint(scope as u32)], arguments].concat();
    if let Group::Vote(_) | Group::CombineTruths(_) = how {
        operands[1] = tree.truth(operands[1]);
    }
    let (op, operation) = match how {
        // Before SPIR-V 1.5, the work-item that broadcasts must be a constant.
        Group::Plain(Op::GroupNonUniformBroadcast) if !tree.is_constant(arguments[1]) => {
            (Op::GroupNonUniformShuffle, None)
        }
        Group::Plain(op) | Group::Vote(op) | Group::Ask(op) => (op, None),
        Group::Broadcast => (Op::GroupBroadcast, None),
        Group::Combine(ops) => (tree.component(operands[1]).pick(ops), Some(operation)),
        Group::CombineTruths(op) => (op, Some(operation)),
        Group::BitCount(operation) => (Op::GroupNonUniformBallotBitCount, Some(operation)),
    };
    let cluster = arguments.get(if op == Op::GroupNonUniformRotateKHR { 2 } else { 1 });
    let cluster = cluster.filter(|_| operation.is_some() || op == Op::GroupNonUniformRotateKHR);
    if cluster.is_some_and(|&size| tree.bits(size).is_none_or(|size| !size.is_power_of_two())) {
        return Err("the size of a cluster must be a constant power of two");
    }
    if let Some(operation) = operation {
        let operation = if cluster.is_some() { GroupOperation::ClusteredReduce } else { operation };
        operands.insert(1, tree.literal(operation as u32));
    } else if op == Op::GroupBroadcast && arguments.len() > 2 {
        let ids = operands.split_off(2);
        operands.push(tree.op(Op::CompositeConstruct, tree.ty(ids[0]).with_width(ids.len() as u8), &ids));
    }
    let gives_truth = matches!(how, Group::Vote(_) | Group::Ask(_) | Group::CombineTruths(_)) && result == Type::INT;
    let node = tree.op(op, if gives_truth { Type::TRUTH } else { result }, &operands);
    Ok(tree.widen(node, result))
}
