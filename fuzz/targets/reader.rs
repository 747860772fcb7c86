//! Gives any bytes to everything that reads a module.

#![no_main]

use libfuzzer_sys::fuzz_target;
use spirloom::check::{Checker, Debugger};
use spirloom_fuzz::{build, context};

fuzz_target!(|module: &[u8]| {
    let context = context();
    let Ok(constants) = spirloom::spec_constants(&context, module) else { return };
    // The low byte of the generator's word means nothing to the reader, and here picks what else is done.
    match module[8] % 8 {
        0 => _ = spirloom::link(&context, &[module]).map(|linked| build(&context, &linked)),
        1 => _ = spirloom::link(&context, &[module, module]),
        2 => _ = build(&context.for_observer(&Checker::new()), module),
        3 => _ = build(&context.for_observer(&Debugger::new(Box::new(Silent))), module),
        4 => {
            let given: Vec<(u32, u64)> = constants.iter().map(|&(id, _)| (id, u64::from(module[9]))).collect();
            _ = spirloom::Program::build_specialized(&context.with_memory_limit(1 << 18), module, &given);
        }
        _ => {
            if let Some(program) = build(&context, module) {
                program.kernels().take(1).for_each(|kernel| _ = program.bytecode(kernel.name()).unwrap());
            }
        }
    }
});

struct Silent;

impl spirloom::check::Console for Silent {
    fn read(&mut self, _: &spirloom::check::Completions) -> Option<String> {
        None
    }

    fn write(&mut self, _: &str) {}

    fn complain(&mut self, _: &str) {}
}
