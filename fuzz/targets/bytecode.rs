//! Mutates a kernel's bytecode, and runs what the verifier accepts.
//!
//! An input is the number of one of the corpus's kernels in two bytes, a seed for the launch in two, and then a seed for
//! each mutation in four.

#![no_main]

use std::path::Path;
use std::sync::{LazyLock, Mutex};

use engine::bytecode::Assembly;
use fastrand::Rng;
use libfuzzer_sys::fuzz_target;
use spirloom::{OutOfBounds, Program};
use spirloom_fuzz::launch::{self, pick};

/// Programs, and each kernel's program, position and bytecode.
type Corpus = (Vec<Program>, Vec<(usize, usize, Assembly)>);

static CORPUS: LazyLock<Mutex<Corpus>> = LazyLock::new(|| {
    let list = |folder: &Path| folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let topics = list(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../spirv-tests/cases"));
    let mut paths: Vec<_> = topics.flat_map(|topic| list(&topic.join("spv"))).collect();
    paths.retain(|path| {
        ["O0-64.spv", "O2-32.spv", "glslc-O.spv"].iter().any(|route| path.to_string_lossy().ends_with(route))
    });
    paths.sort();
    let build = |path| Program::build(&spirloom_fuzz::context(), &std::fs::read(path).unwrap()).ok();
    let programs: Vec<_> = paths.iter().filter_map(build).collect();
    let mut kernels = Vec::new();
    for (number, program) in programs.iter().enumerate() {
        let assemblies = program.kernels().map(|info| program.assembly(info.name()).unwrap());
        let short = assemblies.enumerate().filter(|(_, assembly)| assembly.instructions.len() < 300);
        kernels.extend(short.map(|(position, assembly)| (number, position, assembly)));
    }
    Mutex::new((programs, kernels))
});

// Under a sanitizer, building the corpus takes longer than one input may.
fuzz_target!(init: { LazyLock::force(&CORPUS); }, |input: &[u8]| {
    let ([[a, b, c, d], seeds @ ..], _) = input.as_chunks() else { return };
    let (programs, kernels) = &mut *CORPUS.lock().unwrap();
    let (number, position, original) = &kernels[usize::from(u16::from_le_bytes([*a, *b])) % kernels.len()];
    let mut assembly = original.clone();
    for &seed in seeds {
        let mut changed = assembly.clone();
        spirloom_fuzz::bytecode::mutate(&mut changed, &mut Rng::with_seed(u32::from_le_bytes(seed).into()));
        if changed.bytecode().verify().is_ok() {
            assembly = changed;
        }
    }

    let (rng, program) = (&mut Rng::with_seed(u16::from_le_bytes([*c, *d]).into()), &mut programs[*number]);
    let name = program.kernels().nth(*position).unwrap().name().to_owned();
    if program.replace_assembly(&name, assembly, rng.bool()).is_some() {
        let context = spirloom_fuzz::context()
            .with_chunk_width(pick(rng, &[0, 0, 1, 13, 40]))
            .with_out_of_bounds(pick(rng, &[OutOfBounds::Fault, OutOfBounds::Ignore, OutOfBounds::Ignore]));
        let _ = launch::run(&context, program, program.kernels().nth(*position).unwrap(), rng, None);
    }
});
