//! Reads, writes and queries of images.

use spirv::{ImageOperands, Op};

use super::row::ImageHow;
use crate::text::sym;
use crate::tree::{Node, Tree};
use crate::types::{Image, Shape, Type};

pub fn lower(tree: &mut Tree, how: ImageHow, result: Type, arguments: &[Node]) -> Node {
    let image = arguments[0];
    let Shape::Image(kind, _) = tree.types.shape(tree.ty(image)) else { return Node::ERROR };
    let sizes = |tree: &mut Tree| {
        let (ty, level) = (Type::INT.with_width(kind.axes()), tree.uint(0));
        match kind {
            Image::Buffer => tree.op(Op::ImageQuerySize, ty, &[image]),
            _ => tree.op(Op::ImageQuerySizeLod, ty, &[image, level]),
        }
    };
    match (how, arguments) {
        (ImageHow::Read, &[_, sampler, at]) => {
            let ty = tree.types.intern(Shape::SampledImage(kind));
            // SPIR-V wants a sampled image to be used in the block that makes it, so the coordinates come first.
            let sampled = tree.op(Op::SampledImage, ty, &[image, sampler]);
            let operands = [sampled, at, tree.literal(ImageOperands::LOD.bits()), tree.constant(Type::FLOAT, 0)];
            // A sample has four components, even of a depth.
            let read = tree.op(Op::ImageSampleExplicitLod, result.with_width(4), &operands);
            let read = if kind.is_depth() { tree.swizzle(read, &[0]) } else { read };
            tree.sequence(&[image, sampler, at, read])
        }
        (ImageHow::Read, _) => tree.op(Op::ImageRead, result, arguments),
        (ImageHow::Write, _) => tree.op(Op::ImageWrite, result, arguments),
        (ImageHow::Size(_), _) if kind.axes() == 1 => sizes(tree),
        (ImageHow::Size(axis), _) => {
            let all = sizes(tree);
            tree.swizzle(all, &[axis])
        }
        (ImageHow::Layers, _) => {
            let all = sizes(tree);
            let layers = tree.swizzle(all, &[kind.axes() - 1]);
            tree.widen(layers, result)
        }
        (ImageHow::Sizes, _) => {
            let (all, zeros) = (sizes(tree), tree.constant(result, 0));
            tree.shuffle(all, zeros, &[0, 1, 2, 3][..result.width().into()])
        }
        (ImageHow::Format(op, first), _) => {
            let number = tree.op(op, result, &[image]);
            tree.immediate(sym::PLUS, number, first)
        }
    }
}
