//! Turns a call of a built-in function into nodes.

use alloc::vec::Vec;

use spirv::{BuiltIn, Op, OpenclStd100Op as Std, PackedVectorFormat};

use super::row::{Builtin, How};
use super::signature::Overload;
use super::{atomic, bytes, group, image, overflow};
use crate::float::Format;
use crate::text::sym;
use crate::tree::{Kind, Node, Tree};
use crate::types::{Qualified, Scalar, Type};

/// The arguments have the types of the parameters. `first` is the type that the first had before. An error says what is
/// wrong with them.
pub fn lower(tree: &mut Tree, overload: &Overload, arguments: &[Node], first: Type) -> Result<Node, &'static str> {
    let Overload { builtin: Builtin { how, target, saturates, rounding, operation, .. }, generic, result, .. } =
        *overload;
    let (scalar, x) = (generic.component().unwrap_or(Scalar::Int), arguments.first().copied().unwrap_or(Node::ERROR));
    Ok(match how {
        How::Std(functions) => {
            let widen = |&node: &Node| match tree.ty(node).as_scalar() {
                Some(own) => tree.widen(node, generic.of(own)),
                None => node,
            };
            let operands: Vec<Node> = arguments.iter().map(widen).collect();
            tree.add(Kind::Extended(scalar.pick(functions)), result, &operands)
        }
        How::Count(function) => {
            let count = tree.count(function, x);
            tree.widen(count, result)
        }
        How::Op(ops) => tree.op(scalar.pick(ops), result, arguments),
        How::Test(op) => {
            let truth = tree.op(op, generic.of(Scalar::Truth), arguments);
            tree.widen(truth, result)
        }
        How::Signs(op) => {
            let signs = tree.compare_with(sym::LESS, x, 0);
            let truth = if generic.is_vector() { tree.op(op, Type::TRUTH, &[signs]) } else { signs };
            tree.widen(truth, result)
        }
        How::Input(built_in) => tree.add(Kind::Input(built_in), result, &[]),
        How::Dimension(built_in, beyond) => dimension(tree, built_in, x, beyond),
        How::Convert => tree.convert_with(x, target, rounding, saturates),
        How::Dot if scalar.is_float() => {
            tree.op(if generic.is_vector() { Op::Dot } else { Op::FMul }, result, arguments)
        }
        How::Dot => {
            integer_dot(tree, [0, 1].map(|index| tree.component(arguments[index]).is_signed()), result, arguments)
        }
        How::PackedDot(a, b) => integer_dot(tree, [a, b], result, arguments),
        How::Load(function) => {
            let width = result.is_vector().then(|| tree.literal(result.width().into()));
            tree.add(Kind::Extended(function), result, &[arguments, width.as_slice()].concat())
        }
        How::Store(plain, rounded) => {
            let mode = rounding.map(|mode| tree.literal(mode as u32));
            let function = if mode.is_some() { rounded } else { plain };
            tree.add(Kind::Extended(function), result, &[arguments, mode.as_slice()].concat())
        }
        How::Printf => tree.add(Kind::Extended(Std::printf), result, arguments),
        How::Identity if arguments[1..].iter().all(|&hint| tree.is_constant(hint)) => x,
        How::Identity => tree.sequence(&[arguments, &[x]].concat()),
        How::Nothing => tree.add(Kind::Sequence, Type::VOID, arguments),
        How::Specialization => match (tree.bits(x), tree.bits(arguments[1])) {
            (Some(id), Some(default)) => tree.add(Kind::Specialization(id as u32, default), result, &[]),
            _ => return Err("the id and the default of a specialisation constant must be constants"),
        },
        How::Infinity | How::Nan => {
            let format = result.component().and_then(Scalar::format).unwrap_or(Format::Single);
            tree.constant(result, format.encode(if matches!(how, How::Nan) { f64::NAN } else { f64::INFINITY }))
        }
        How::SwapBytes => {
            let count = tree.component(x).bytes() as u8;
            let bytes = tree.bitcast(x, Type::number(Scalar::UChar, count));
            let swapped = tree.swizzle(bytes, &(0..count).rev().collect::<Vec<_>>());
            tree.bitcast(swapped, result)
        }
        How::RotateRight => {
            let count = tree.op(Op::SNegate, result, &arguments[1..]);
            tree.add(Kind::Extended(Std::rotate), result, &[x, count])
        }
        How::FirstSet => {
            let (zeros, is_set) = (tree.count(Std::ctz, x), tree.truth(x));
            let (number, none) = (tree.immediate(sym::PLUS, zeros, 1), tree.constant(tree.ty(x), 0));
            let first = tree.select(is_set, number, none);
            tree.widen(first, result)
        }
        How::Parity => {
            let count = tree.count(Std::popcount, x);
            let parity = tree.immediate(sym::AMPERSAND, count, 1);
            tree.widen(parity, result)
        }
        How::Overflow(operator) => overflow::lower(tree, operator, arguments),
        How::Bytes(how) => bytes::lower(tree, how, arguments),
        How::ToSpace(space) => {
            let to = tree.types.pointee(first).unwrap_or(tree.target(x));
            let pointer = tree.cast_pointer(x, Qualified { space: tree.target(x).space, ..to });
            let (ty, class) = (tree.types.pointer(Qualified { space, ..to }), tree.literal(space.class() as u32));
            tree.op(Op::GenericCastToPtrExplicit, ty, &[pointer, class])
        }
        How::Memory(memory) => atomic::lower(tree, memory, scalar, result, arguments),
        How::Group(scope, how) => group::lower(tree, scope, how, operation, result, arguments)?,
        How::Image(how) => image::lower(tree, how, result, arguments),
    })
}

fn dimension(tree: &mut Tree, built_in: BuiltIn, index: Node, beyond: u64) -> Node {
    let size = tree.types.address(false);
    let (all, beyond) = (tree.add(Kind::Input(built_in), size.with_width(3), &[]), tree.constant(size, beyond));
    match tree.bits(index) {
        Some(index @ 0..3) => tree.swizzle(all, &[index as u8]),
        Some(_) => beyond,
        None => {
            let (exists, value) =
                (tree.compare_with(sym::LESS, index, 3), tree.op(Op::VectorExtractDynamic, size, &[all, index]));
            tree.select(exists, value, beyond)
        }
    }
}

fn integer_dot(tree: &mut Tree, is_signed: [bool; 2], result: Type, arguments: &[Node]) -> Node {
    let ops = match is_signed {
        [true, true] => [Op::SDot, Op::SDotAccSat],
        [false, false] => [Op::UDot, Op::UDotAccSat],
        _ => [Op::SUDot, Op::SUDotAccSat],
    };
    let mut operands = arguments.to_vec();
    if is_signed == [false, true] {
        operands.swap(0, 1);
    }
    if !tree.ty(operands[0]).is_vector() {
        operands.push(tree.literal(PackedVectorFormat::PackedVectorFormat4x8Bit as u32));
    }
    tree.op(ops[arguments.len() - 2], result, &operands)
}
