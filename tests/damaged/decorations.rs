//! Decorations on ids that nothing defines.

use spirloom::{Buffer, Context, Program, Queue};
use spirv::{Decoration, Op};

use crate::{Module, refusal};

const HARMLESS: &[u8] = include_bytes!("harmless.spv");
const HARMFUL: [(&str, &[u8]); 2] =
    [("saturation", include_bytes!("lost_saturation.spv")), ("rounding mode", include_bytes!("lost_rounding.spv"))];

fn link(module: &[u8]) -> Result<Vec<u8>, spirloom::Error> {
    spirloom::link(&Context::default(), &[module])
}

/// The same module, with each decoration given through a group.
fn grouped(bytes: &[u8]) -> Vec<u8> {
    let mut module = Module::new(bytes);
    for (op, mut operands) in std::mem::take(&mut module.instructions) {
        if op == Op::Decorate && operands[1] != Decoration::LinkageAttributes as u32 {
            let group = module.fresh_id();
            let target = std::mem::replace(&mut operands[0], group);
            let application = (Op::GroupDecorate, vec![group, target]);
            module.instructions.extend([(op, operands), (Op::DecorationGroup, vec![group]), application]);
        } else {
            module.instructions.push((op, operands));
        }
    }
    module.bytes()
}

#[test]
fn a_loss_that_changes_results_is_refused() {
    for (name, module) in HARMFUL {
        for module in [module.to_vec(), grouped(module)] {
            for log in [refusal(&module), link(&module).unwrap_err().to_string()] {
                assert!(log.contains(&format!("lost the {name}")) && log.contains("--spirv-mem2reg"), "{log}");
            }
        }
    }
}

#[test]
fn a_loss_that_changes_nothing_builds_and_runs() {
    let context = Context::default();
    for module in [HARMLESS.to_vec(), grouped(HARMLESS), link(HARMLESS).unwrap(), link(&grouped(HARMLESS)).unwrap()] {
        let program = Program::build(&context, &module).unwrap();
        let out = Buffer::<i32>::zeroed(&context, 5).unwrap();
        let reals = Buffer::from_slice(&context, &[2.75f32; 3]).unwrap();
        let mut kernel = program.kernel("carried").unwrap();
        kernel.set_arg(0, &out).unwrap();
        kernel.set_arg(1, &reals).unwrap();
        kernel.set_arg(2, 3i32).unwrap();
        Queue::new(&context).run(&kernel, 1).unwrap();
        assert_eq!(out.to_vec(), [300 - 256, 255, 16_777_220, 2, 0]);
    }
}

#[test]
fn any_producer_may_lose_one() {
    let cases = [
        ("convert", "saturate", Decoration::SaturatedConversion, "saturation"),
        ("convert", "to_float", Decoration::FPRoundingMode, "rounding mode"),
        ("aggregate", "layout", Decoration::CPacked, "packing"),
    ];
    for (topic, source, decoration, name) in cases {
        let mut module = Module::case(topic, &format!("{source}.clang15-O0-64"));
        let nowhere = module.fresh_id();
        let is_chosen = |(op, operands): &&mut (Op, Vec<u32>)| *op == Op::Decorate && operands[1] == decoration as u32;
        module.instructions.iter_mut().filter(is_chosen).for_each(|(_, operands)| operands[0] = nowhere);
        let log = refusal(&module.bytes());
        assert!(log.contains(&format!("lost the {name}")), "{source}: {log}");
    }
}
