//! Buffers and arguments.

use spirloom::{Arg, ArgumentErrorKind, Buffer, Error, FaultKind, Queue};

use crate::{kernel, setup};

fn refusal(result: Result<(), Error>) -> (ArgumentErrorKind, String) {
    match result {
        Err(Error::Argument(error)) => (error.kind(), error.to_string()),
        other => panic!("expected an argument error, got {other:?}"),
    }
}

#[test]
fn a_borrowed_slice_holds_the_results() {
    let (context, program) = setup();
    let mut numbers = [1.0f32, 2.0, 3.0];
    {
        let buffer = Buffer::borrowed(&mut numbers);
        Queue::new(&context).run(&kernel!(program, "scale", &buffer, &buffer, 2.5f32), 3).unwrap();
    }
    assert_eq!(numbers, [2.5, 5.0, 7.5]);
}

#[test]
fn vectors_and_structs_go_by_value() {
    #[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(C)]
    struct Mixed {
        tag: i8,
        gap: [u8; 7],
        point: [f32; 2],
        weight: i16,
        end: [u8; 6],
    }
    spirloom::element!(Mixed { tag, gap, point, weight, end });

    let (context, program) = setup();
    let out = Buffer::<f32>::zeroed(&context, 2).unwrap();
    let mixed = Mixed { tag: -3, point: [0.5, 20.0], weight: 300, ..Mixed::default() };
    Queue::new(&context).run(&kernel!(program, "values", &out, [1i32, 2, 3], mixed), 1).unwrap();
    assert_eq!(out.to_vec(), [321.0, 317.5]);
}

#[test]
fn the_device_is_little_endian() {
    let (context, program) = setup();
    let (word, out) =
        (Buffer::from_slice(&context, &[0x0403_0201u32]).unwrap(), Buffer::<u32>::zeroed(&context, 4).unwrap());
    Queue::new(&context).run(&kernel!(program, "bytes", word.untyped(), &out), 4).unwrap();
    assert_eq!(out.to_vec(), [1, 2, 3, 4]);
}

#[test]
fn a_buffer_passed_twice_has_one_address() {
    let (context, program) = setup();
    let [a, b, answer] = [(); 3].map(|()| Buffer::<i32>::zeroed(&context, 1).unwrap());
    for (second, expected) in [(&a, 1), (&b, 0)] {
        Queue::new(&context).run(&kernel!(program, "same", &a, second, &answer), 1).unwrap();
        assert_eq!(answer.to_vec(), [expected]);
    }
}

#[test]
fn a_wrong_argument_is_named() {
    use ArgumentErrorKind::{Unknown, WrongSize, WrongType};
    let (context, program) = setup();
    let ints = Buffer::<i32>::zeroed(&context, 1).unwrap();
    let mut kernel = program.kernel("scale").unwrap();
    let cases = [
        (
            kernel.set_arg("in", &ints),
            WrongType,
            "0 `in` of kernel `scale` takes a buffer of float, and was given a buffer of int",
        ),
        (
            kernel.set_arg(2, 2),
            WrongType,
            "2 `factor` of kernel `scale` takes a value of type float, and was given a value of type int",
        ),
        (kernel.set_arg(2, 2.0f64), WrongType, "was given a value of type double"),
        (kernel.set_arg(2, Arg::bytes(&[0; 3])), WrongSize, "was given 3 bytes"),
        (kernel.set_arg(1, Arg::local(16)), WrongType, "was given 16 bytes of local memory"),
        (kernel.set_arg(3, 1.0f32), Unknown, "argument 3 of kernel `scale` does not exist; the kernel has 3"),
        (kernel.set_arg("gain", 1.0f32), Unknown, "argument `gain` of kernel `scale` does not exist"),
    ];
    for (result, kind, words) in cases {
        let (found, message) = refusal(result);
        assert_eq!(found, kind, "{message}");
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn an_unset_argument_stops_the_launch_before_it_runs() {
    let (context, program) = setup();
    let numbers = Buffer::from_slice(&context, &[4.0f32]).unwrap();
    let (kind, message) =
        refusal(Queue::new(&context).run(&kernel!(program, "scale", &numbers, &numbers), 1).map(drop));
    assert_eq!(kind, ArgumentErrorKind::Unset);
    assert!(message.contains("`factor`"), "{message}");
    assert_eq!(numbers.to_vec(), [4.0]);
}

#[test]
fn read_only_memory_is_never_written() {
    let (context, program) = setup();
    static TABLE: [f32; 2] = [1.0, 2.0];
    let table = Buffer::read_only(&TABLE).unwrap();
    let result = Queue::new(&context).run(&kernel!(program, "scale", &table, &table, 2.0f32), 2);
    assert!(matches!(result, Err(Error::Fault(fault)) if fault.kind() == FaultKind::ReadOnly));
    assert!(matches!(table.write(0, &[0.0]), Err(Error::ReadOnlyBuffer)));
}

#[test]
fn copies_stay_within_the_buffer() {
    let (context, _) = setup();
    let buffer = Buffer::from_slice(&context, &[1u16, 2, 3]).unwrap();
    buffer.write(1, &[20]).unwrap();
    let mut tail = [0; 2];
    buffer.read(1, &mut tail).unwrap();
    assert_eq!(tail, [20, 3]);
    for offset in [2, usize::MAX] {
        assert!(matches!(buffer.read(offset, &mut tail), Err(Error::OutOfRange { .. })));
        assert!(matches!(buffer.write(offset, &tail), Err(Error::OutOfRange { .. })));
    }
}

#[test]
fn too_much_memory_is_an_error() {
    let (context, program) = setup();
    assert!(matches!(Buffer::<u64>::zeroed(&context, usize::MAX), Err(Error::OutOfMemory { .. })));
    let error = Buffer::<u32>::zeroed(&context.clone().with_memory_limit(100), 26).unwrap_err();
    assert_eq!(error.to_string(), "the buffer needs 104 bytes, and the limit is 100");

    let out = Buffer::<u32>::zeroed(&context, 1).unwrap();
    for bytes in [1 << 20, usize::MAX] {
        let error = Queue::new(&context).run(&kernel!(program, "groups", &out, Arg::local(bytes)), 1).unwrap_err();
        assert!(error.to_string().starts_with("local memory for each work-group needs"), "{error}");
    }
    let error = Queue::with_memory(&context, &mut [std::mem::MaybeUninit::uninit(); 64])
        .run(&kernel!(program, "quartets", &out), 4)
        .unwrap_err();
    assert!(error.to_string().starts_with("the launch's working memory needs"), "{error}");
}

#[test]
fn an_unknown_kernel_lists_the_others() {
    let message = setup().1.kernel("scael").unwrap_err().to_string();
    assert!(message.starts_with("the program has no kernel `scael`; it has `scale`, `values`"), "{message}");
}

#[test]
fn a_pointer_that_clang_left_untyped_takes_any_buffer() {
    let (context, _) = setup();
    let program = spirloom::Program::build(&context, include_bytes!("unused.spv")).unwrap();
    let floats = Buffer::<f32>::zeroed(&context, 1).unwrap();
    Queue::new(&context).run(&kernel!(program, "unused", &floats, &floats), 1).unwrap();
    assert_eq!(floats.to_vec(), [1.0]);
}
