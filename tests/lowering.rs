//! What a build script and `Program::working_memory` promise. `scripts/cross` runs lowered kernels on a board.

use std::sync::LazyLock;

use spirloom::{Arg, Buffer, Context, Error, Lowering, NdRange, Program, Queue, Sizing, Source};

static KERNELS: LazyLock<Vec<u8>> = LazyLock::new(|| compiled("kernels.cl"));

fn compiled(name: &str) -> Vec<u8> {
    let source = Source::new(name, include_str!("../no_std/lowered/kernels.cl")).with_32_bit_addresses();
    source.compile(&Context::default()).unwrap().spirv().into()
}

#[test]
fn the_folder_of_an_absolute_path_is_left_out() {
    let lowered = |name| Lowering::new(&compiled(name)).to_rust().unwrap();
    let here = lowered("/home/me/firmware/kernels.cl");
    assert!(here == lowered("C:\\kernels.cl") && here.contains("\"kernels.cl\""));
    assert!(lowered("dsp/kernels.cl").contains("\"dsp/kernels.cl\""));
}

#[test]
fn only_the_chosen_kernels_are_written() {
    let source = Lowering::new(&KERNELS).with_kernels(&["fir_q15"]).to_rust().unwrap();
    assert!(source.contains("\"fir_q15\"") && !source.contains("\"reduce\"") && !source.contains("Barrier"));
    assert!(!source.contains("unsafe"));
    assert!(Lowering::new(&KERNELS).to_rust().unwrap().contains("Opcode::Barrier"));
}

#[test]
fn each_chosen_kernel_and_each_of_their_variables_is_written_once() {
    let source = "constant uchar unused[3] = {91, 92, 93}, first[2] = {1, 2}, second[2] = {3, 4};
                  global uchar spare[2] = {94, 95}, state[2] = {5, 6};
                  kernel void a(int i) { spare[i] += unused[i]; }
                  kernel void b(int i) { state[i] += first[i]; }
                  kernel void c(int i) { state[i] += second[i]; }";
    let module = Source::new("k.cl", source).with_options("-cl-std=CL2.0").compile(&Context::default()).unwrap();
    let text = Lowering::new(module.spirv()).with_kernels(&["c", "b", "c"]).to_rust().unwrap();
    assert_eq!(text.matches("Compiled {").count(), 2);
    assert!(text.contains("constant_data: &[3, 4, 0, 0, 0, 0, 0, 0, 1, 2, 0, 0, 0, 0, 0, 0],"), "{text}");
    assert!(text.contains("[AtomicU8; 8] = [AtomicU8::new(5), AtomicU8::new(6), AtomicU8::new(0),"), "{text}");
    for (name, offset, count) in [("second", 0, 1), ("first", 8, 1), ("state", 0, 2)] {
        let (name, offset) = (format!("{name:?}"), format!("offset: {offset},"));
        assert_eq!(text.lines().filter(|line| line.contains(&name) && line.contains(&offset)).count(), count, "{name}");
    }
}

#[test]
fn a_bad_module_or_name_is_an_error() {
    assert!(matches!(Lowering::new(&KERNELS[..100]).to_rust(), Err(Error::Build(_))));
    assert!(matches!(Lowering::new(&KERNELS).with_kernels(&["fir"]).to_rust(), Err(Error::UnknownKernel { .. })));
}

#[test]
fn the_working_memory_that_is_asked_for_is_enough() {
    let context = Context::default();
    let program = Program::build(&context, &KERNELS).unwrap();
    assert_eq!(program.working_memory("reduc", Sizing::lanes(8)), None);
    for (group, lanes) in
        [1, 2, 16, 64, 1024].into_iter().flat_map(|group| [0, 1, 24, 100, 5000].map(|lanes| (group, lanes)))
    {
        let sizing = Sizing::lanes(lanes).with_group([group, 1, 1]).with_local(4 * group);
        let mut memory = vec![std::mem::MaybeUninit::uninit(); program.working_memory("reduce", sizing).unwrap()];
        let (ones, sums) = (
            Buffer::from_slice(&context, &vec![1f32; 3 * group]).unwrap(),
            Buffer::<f32>::zeroed(&context, 3).unwrap(),
        );
        let mut kernel = program.kernel("reduce").unwrap();
        kernel.set_arg("in", &ones).unwrap();
        kernel.set_arg("sums", &sums).unwrap();
        kernel.set_arg("scratch", Arg::local(4 * group)).unwrap();
        let run = Queue::with_memory(&context, &mut memory).run(&kernel, NdRange::new([3 * group]).with_local([group]));
        assert!(run.is_ok(), "groups of {group} in {lanes} lanes: {run:?}");
        assert_eq!(sums.to_vec(), [group as f32; 3]);
    }
}

/// In a `static`, the panic is an error of compilation.
#[test]
#[should_panic = "is malformed"]
fn a_file_whose_bytecode_names_a_register_that_it_lacks_is_refused() {
    use spirloom::__lowered::*;
    const fn writing(register: u32) -> [Instruction; 3] {
        let end = Instruction { opcode: Opcode::Return, words: [0; 8] };
        [end, Instruction { opcode: Opcode::Uniform(Op::Copy, W32), words: [register, 0, 0, 0, 0, 0, 0, 0] }, end]
    }
    const fn linked(instructions: &[Instruction]) -> Linked<3> {
        let extent = Extent {
            body: 1,
            uniforms: 1,
            varyings: 0,
            stream_varyings: 0,
            max_waiting: 0,
            block_cost: 0,
            scalar_lanes: 0,
            transposes: false,
            has_narrow_addresses: false,
        };
        Linked::new(Bytecode { instructions, constants: &[], inputs: &[], axes: &[], sites: &[], extent })
    }
    static _SOUND: Linked<3> = linked(&writing(0));
    linked(&writing(8));
}
