use engine::ops::{Op, Width::*};

use super::Stage;
use crate::ir::{ENTRY, Edge, Exit, Function, Kind, Value};

/// `b1` enters the loop `b2..=b3`, which counts in its parameter and leaves for `b4`. Also gives the sum in `b3`.
fn counting() -> (Function, Value) {
    let mut f = Function::new(W32);
    let [header, latch, end] = [(); 3].map(|()| f.add_block());
    let (one, count) = (f.add_constant(W32, 1), f.add_param(header, W32));
    let sum = f.add(Kind::Op(Op::Add, W32), W32, &[count, one], latch, 0);
    f.blocks[ENTRY].jump(Edge { target: header, args: [one].into_iter().collect() });
    f.blocks[header].exit = Exit::Branch(count);
    f.blocks[header].edges.extend([Edge::to(latch), Edge::to(end)]);
    f.blocks[latch].nodes.push(sum);
    f.blocks[latch].jump(Edge { target: header, args: [sum].into_iter().collect() });
    (f, sum)
}

#[test]
fn each_rule_is_checked_from_its_stage_on() {
    type Damage = fn(&mut Function, Value);
    let cases: [(Stage, &str, Damage); 9] = [
        (Stage::Read, "defined once", |f, sum| f.blocks[4].nodes.push(sum)),
        (Stage::Read, "number of edges", |f, _| f.blocks[4].exit = Exit::Jump),
        (Stage::Read, "an argument for each", |f, _| f.blocks[3].edges[0].args.clear()),
        (Stage::Read, "to the entry", |f, _| f.blocks[4].jump(Edge::to(ENTRY))),
        (Stage::Ordered, "comes after one", |f, _| _ = f.add_block()),
        (Stage::Ordered, "entered at its first", |f, _| f.blocks[4].jump(Edge::to(3))),
        (Stage::Ssa, "dominates", |f, sum| f.args_mut(sum)[0] = sum),
        (Stage::Ssa, "dominates", |f, sum| f.blocks[2].exit = Exit::Branch(sum)),
        (Stage::Typed, "widths", |f, sum| f.args_mut(sum)[1] = f.add_constant(W64, 1)),
    ];
    assert_eq!(counting().0.check(Stage::Typed), Ok(()));
    for (from, rule, damage) in cases {
        let (mut function, sum) = counting();
        damage(&mut function, sum);
        for stage in [Stage::Read, Stage::Ordered, Stage::Ssa, Stage::Typed] {
            let found = function.check(stage).err().map(|(broken, _)| broken.contains(rule));
            assert_eq!(found, (stage >= from).then_some(true), "`{rule}` at {stage:?}");
        }
    }
}
