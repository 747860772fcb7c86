//! Rewrites a varying counter that advances by a uniform step as its first value plus a uniform counter.
//!
//! An address made from it then has an index that does not change in the loop, and is surveyed once.

use engine::ops::Op;

use crate::ir::{Cfg, Function, Kind};

pub fn run(function: &mut Function) {
    for around in Cfg::of(function).loops {
        for position in 0..function.blocks[around.header].params.len() {
            let counter = function.blocks[around.header].params[position];
            let [first, next] =
                [around.preheader, around.latch].map(|from| function.blocks[from].edges[0].args[position]);
            let Some((op, [a, b])) =
                [Op::Add, Op::Sub].into_iter().find_map(|op| Some((op, function.operands(next, op)?)))
            else {
                continue;
            };
            let step = if a == counter {
                b
            } else if b == counter && op == Op::Add {
                a
            } else {
                continue;
            };
            if !function[counter].varying || function[step].varying {
                continue;
            }
            let (width, site) = (function[counter].width, function[next].site);
            let distance = function.add(Kind::Param, width, &[], around.header, site);
            let further = function.add(Kind::Op(op, width), width, &[distance, step], around.latch, site);
            let zero = function.add_constant(width, 0);
            function.redefine(counter, Kind::Op(Op::Add, width), &[first, distance]);
            function.blocks[around.header].params[position] = distance;
            function.blocks[around.header].nodes.insert(0, counter);
            function.blocks[around.preheader].edges[0].args[position] = zero;
            function.blocks[around.latch].nodes.push(further);
            function.blocks[around.latch].edges[0].args[position] = further;
        }
    }
}
