//! Modules that are not what they should be.

use spirloom::{Arg, Buffer, Context, Error, ParamKind, Program, Queue};

use crate::MODULE;

fn log_of(bytes: &[u8]) -> String {
    match Program::build(&Context::default(), bytes) {
        Err(Error::Build(log)) => log.to_string(),
        other => panic!("expected a failed build, got {other:?}"),
    }
}

fn header(version: u32, bound: u32) -> Vec<u8> {
    [0x0723_0203, version, 0, bound, 0].into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
fn other_formats_are_recognised() {
    // `OpMemoryModel Logical GLSL450`, and `OpEntryPoint Vertex %1 "vs"`.
    let stage = [3 << 16 | 14, 0, 1, 4 << 16 | 15, 0, 1, u32::from_le_bytes(*b"vs\0\0")];
    let shader = [header(0x1_0000, 9), stage.into_iter().flat_map(u32::to_le_bytes).collect()].concat();
    let cases: [(&[u8], &str); 7] = [
        (b"", "it is empty"),
        (b"kernel void k() {}", "it is text"),
        (b"BC\xc0\xde\x35\x14\0\0", "it is LLVM bitcode"),
        (&shader, "`vs` is a vertex shader"),
        (&header(0x1_0700, 9), "SPIR-V 1.7 is not supported"),
        (&header(0x1_0000, u32::MAX), "bound on ids is over the limit of 4194303"),
        (&MODULE[..MODULE.len() - 4], "cut short"),
    ];
    for (bytes, words) in cases {
        assert!(log_of(bytes).contains(words), "{}", log_of(bytes));
    }
}

#[test]
fn the_self_test_passes() {
    for test in spirloom::self_test(&Context::default()) {
        assert!(test.passed(), "{}: {}", test.name(), test.detail());
    }
}

/// Runs every kernel with arguments that fit. Any outcome but a panic will do.
fn launch_all(context: &Context, program: &Program) {
    let (memory, zeros) = (Buffer::<u8>::zeroed(context, 256).unwrap(), [0; 16 << 10]);
    for info in program.kernels() {
        let mut kernel = program.kernel(info.name()).unwrap();
        for (index, param) in info.params().iter().enumerate() {
            let argument = match param.kind() {
                ParamKind::Value(value) => Arg::bytes(&zeros[..value.size()]),
                ParamKind::Local(_) => Arg::local(64),
                _ => memory.untyped(),
            };
            let _ = kernel.set_arg(index, argument);
        }
        let _ = Queue::new(context).start(&kernel, [4, 2]).and_then(|launch| launch.with_budget(5000).finish());
    }
}

/// `MUTANTS` sets how many are tried.
#[test]
fn no_change_to_a_module_panics_or_breaks_the_compiler() {
    let words: Vec<u32> = MODULE.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect();
    let count = std::env::var("MUTANTS").map_or(1500, |count| count.parse().unwrap());
    let mut built = 0;
    for seed in 0..count {
        let (mut random, mut mutant) = (fastrand::Rng::with_seed(seed), words.clone());
        for _ in 0..random.u32(1..3) {
            let (place, other) = (random.usize(5..words.len()), words[random.usize(..words.len())]);
            mutant[place] = match (mutant[place] >> 16, random.u8(..4)) {
                // Keep an instruction's length, or nearly every mutant would be refused at once.
                (length @ 1..16, _) => length << 16 | random.u32(..260),
                (_, 0) => other,
                (_, 1) => random.u32(..),
                _ => mutant[place].wrapping_add_signed(random.i32(-4..5)),
            };
        }
        let context = Context::default().with_optimizer(seed % 4 != 0);
        match Program::build(&context, bytemuck::cast_slice(&mutant)) {
            Ok(program) => {
                launch_all(&context, &program);
                built += 1;
            }
            Err(error) => {
                assert!(!error.to_string().is_empty() && !error.to_string().contains("bug in"), "{seed}: {error}")
            }
        }
    }
    assert!(built > count / 10, "only {built} mutants got past the reader");
}

#[test]
fn a_pointer_type_that_the_compiler_guessed_refuses_no_buffer() {
    let context = Context::default();
    let module = include_bytes!("../../spirv-tests/cases/shortcut/spv/bundles.clang22-64.spv");
    let program = Program::build(&context, module).unwrap();
    let (ints, floats) = (Buffer::<i32>::zeroed(&context, 1).unwrap(), Buffer::<f32>::zeroed(&context, 1).unwrap());
    let mut kernel = program.kernel("viewed").unwrap();
    // The first is read as bytes and as integers, and the second is used only as integers.
    kernel.set_arg(0, &ints).unwrap();
    assert!(matches!(kernel.set_arg(1, &floats), Err(Error::Argument(_))));
}
