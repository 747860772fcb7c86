//! What the host API has for shaders.

use spirloom::{ArgumentErrorKind, Binding, Buffer, Context, Error, FaultKind, NdRange, Program, Queue, RangeError};

const FADE: &[u8] = include_bytes!("../../examples/shader/fade.spv");
/// It walks a list from the first push constant, and writes the digits of each node's values after the second.
const ADDRESSES: &[u8] = include_bytes!("../../spirv-tests/cases/shader/spv/addresses.glslang.spv");

fn kind(outcome: Result<(), Error>) -> ArgumentErrorKind {
    let Err(Error::Argument(error)) = outcome else { panic!("{outcome:?}") };
    error.kind()
}

#[test]
fn bindings_come_first_and_then_push_constants() {
    let context = Context::default();
    let program = Program::build_specialized(&context, FADE, &[(0, 2)]).unwrap();
    let (values, faded) = (Buffer::read_only(&[2f32, 4.0, 6.0]).unwrap(), Buffer::<f32>::zeroed(&context, 3).unwrap());
    let (mut kernel, mut queue) = (program.kernel("main").unwrap(), Queue::new(&context));
    let (info, params) = (kernel.info(), kernel.info().params());
    assert!(info.is_shader() && info.required_work_group_size() == Some([2, 1, 1]) && info.push_constant_size() == 8);
    assert_eq!(params[1].binding(), Some(Binding { set: 0, binding: 1, element: None }));
    assert_eq!(
        params.iter().map(|param| param.push_constant_offset()).collect::<Vec<_>>(),
        [None, None, Some(0), Some(4)]
    );

    queue.run(&kernel.with_args((&values, &faded, 3u32, 0.5f32)).unwrap(), 4).unwrap();
    assert_eq!(faded.to_vec(), [1.0, 2.0, 3.0]);

    kernel.set_arg("Input", &values).unwrap();
    kernel.set_arg("0.1", &faded).unwrap();
    assert_eq!(kind(queue.run(&kernel, 2).map(drop)), ArgumentErrorKind::Unset);
    assert_eq!(kind(kernel.set_push_constants(&[0; 7])), ArgumentErrorKind::WrongSize);
    kernel.set_push_constants([3u32, 2f32.to_bits()].map(u32::to_le_bytes).as_flattened()).unwrap();
    queue.run(&kernel, NdRange::groups([1])).unwrap();
    assert_eq!(faded.to_vec(), [4.0, 8.0, 3.0]);

    for range in [NdRange::new([3]), NdRange::new([3]).non_uniform()] {
        assert!(matches!(
            queue.run(&kernel, range),
            Err(Error::InvalidRange(RangeError::PartialGroup { global: 3, .. }))
        ));
    }
    assert!(matches!(
        queue.run(&kernel, NdRange::groups([usize::MAX])),
        Err(Error::InvalidRange(RangeError::Overflow { .. }))
    ));
}

#[test]
fn a_buffer_holds_its_blocks_type_unless_it_is_untyped() {
    let context = Context::default();
    let (program, integers) = (Program::build(&context, FADE).unwrap(), Buffer::<u32>::zeroed(&context, 1).unwrap());
    let mut kernel = program.kernel("main").unwrap();
    assert_eq!(kind(kernel.set_arg(0, &integers)), ArgumentErrorKind::WrongType);
    kernel.set_arg(0, integers.untyped()).unwrap();
}

#[test]
fn an_address_leads_only_into_what_is_reachable() {
    let context = Context::default();
    let program = Program::build(&context, ADDRESSES).unwrap();
    let node = |next: u64, first: u32| {
        let words: Vec<u32> = [next as u32, (next >> 32) as u32].into_iter().chain(first..first + 7).collect();
        Buffer::from_slice(&context, &words).unwrap()
    };
    let last = node(0, 3);
    let (head, results) = (node(last.device_address().unwrap(), 1), Buffer::<i32>::zeroed(&context, 8).unwrap());
    let (mut kernel, mut queue) = (program.kernel("main").unwrap(), Queue::new(&context));
    kernel.set_arg("head", &head).unwrap();
    kernel.set_arg("results", results.device_address().unwrap()).unwrap();
    kernel.add_reachable(results.untyped()).unwrap();
    assert!(matches!(queue.run(&kernel, 7), Err(Error::Fault(fault)) if fault.kind() == FaultKind::NullPointer));
    kernel.add_reachable(last.untyped()).unwrap();
    queue.run(&kernel, 7).unwrap();
    assert_eq!(results.to_vec(), [0, 13, 24, 35, 46, 57, 68, 79]);
}
