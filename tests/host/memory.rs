//! Addresses that outlive a launch, reads that stray, and local memory at its limit.

use std::cell::Cell;

use spirloom::{
    Access, AddressRange, Arg, Buffer, Context, Device, Error, FaultKind, Limit, NdRange, OutOfBounds, Program, Queue,
};

use crate::faults::fault;
use crate::kernel;

pub fn setup() -> (Context, Program, Queue<'static>) {
    let context = Context::default();
    (context.clone(), Program::build(&context, include_bytes!("memory.spv")).unwrap(), Queue::new(&context))
}

#[test]
fn a_kept_pointer_leads_to_its_own_buffer_or_nowhere() {
    let (context, program, mut queue) = setup();
    let [target, other] = [[1, 2], [3, 4]].map(|values| Buffer::from_slice(&context, &values).unwrap());
    let kept = Buffer::<u64>::zeroed(&context, 1).unwrap();
    queue.run(&kernel!(program, "keep", &target, &kept), 1).unwrap();
    Queue::new(&context).run(&kernel!(program, "follow", &other, &kept, &target, 0), 1).unwrap();
    assert_eq!(other.to_vec(), [2, 4]);

    let mut lenient = Queue::new(&context.clone().with_out_of_bounds(OutOfBounds::Ignore));
    let without = fault(lenient.run(&kernel!(program, "follow", &other, &kept, &other, 0), 1));
    assert_eq!(without.kind(), FaultKind::NullPointer);
    drop(target);
    let successor = Buffer::from_slice(&context, &[5, 6]).unwrap();
    let dangling = fault(queue.run(&kernel!(program, "follow", &other, &kept, &successor, 0), 1));
    assert_eq!(dangling.kind(), FaultKind::NullPointer);
}

#[test]
fn a_pointer_to_a_variable_means_nothing_to_another_module() {
    let (context, _, mut queue) = setup();
    let module = include_bytes!("variable.spv");
    // The header's third word names the generator.
    let other = [&module[..8], &[!module[8]], &module[9..]].concat();
    let [first, second] = [&module[..], &other].map(|module| Program::build(&context, module).unwrap());
    let (kept, out) = (Buffer::<u64>::zeroed(&context, 1).unwrap(), Buffer::<i32>::zeroed(&context, 1).unwrap());
    queue.run(&kernel!(first, "keep", &kept), 1).unwrap();
    queue.run(&kernel!(first, "follow", &out, &kept), 1).unwrap();
    assert_eq!(out.to_vec(), [7]);
    assert_eq!(fault(queue.run(&kernel!(second, "follow", &out, &kept), 1)).kind(), FaultKind::NullPointer);
}

#[test]
fn parts_of_an_allocation_lie_inside_it() {
    let (context, program, mut queue) = setup();
    let (bytes, range): (Vec<_>, _) = ((0..16).map(Cell::new).collect(), AddressRange::new(16));
    let part = |start: usize, end: usize| Arg::memory(&bytes[start..end], Access::ReadWrite).within(&range, start);
    let (out, kept) = (Buffer::<i64>::zeroed(&context, 1).unwrap(), Buffer::<u64>::zeroed(&context, 1).unwrap());
    queue.run(&kernel!(program, "distance", part(0, 4), part(12, 16), &out), 1).unwrap();
    assert_eq!(out.to_vec(), [3]);
    let loose = |start: usize| Arg::memory(&bytes[start..], Access::ReadWrite);
    queue.run(&kernel!(program, "distance", loose(8), loose(0), &out), 1).unwrap();
    assert_eq!(out.to_vec(), [-2]);

    // The pointer is to byte 8, where one part ends and the next starts.
    queue.run(&kernel!(program, "keep", part(4, 8), &kept), 1).unwrap();
    queue.run(&kernel!(program, "follow", part(8, 12), &kept, part(4, 8), -1), 1).unwrap();
    assert_eq!(bytes[8..12], bytes[4..8]);
    let elsewhere = fault(queue.run(&kernel!(program, "follow", part(0, 4), &kept, part(12, 16), 0), 1));
    assert_eq!(elsewhere.kind(), FaultKind::OutOfBounds);
    // Just beside a part it is a stray read, like any other.
    let mut lenient = Queue::new(&context.clone().with_out_of_bounds(OutOfBounds::ZeroReads));
    lenient.run(&kernel!(program, "follow", part(0, 4), &kept, part(12, 16), 0), 1).unwrap();
    assert!(bytes[..4].iter().all(|byte| byte.get() == 0));
    assert!(program.kernel("keep").unwrap().set_arg(0, loose(0).within(&range, 4)).is_err());
}

#[test]
fn a_stray_read_can_keep_the_bytes_that_are_in_range() {
    let (context, program, _) = setup();
    let (bytes, out) = (Buffer::read_only(&[1u8, 2, 3, 4, 5]).unwrap(), Buffer::<u32>::zeroed(&context, 10).unwrap());
    let padded = [0, 0, 0, 0, 1, 2, 3, 4, 5, 0, 0, 0, 0];
    let expected: Vec<_> = padded.windows(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).collect();
    for rule in [OutOfBounds::ZeroReads, OutOfBounds::Ignore] {
        let mut queue = Queue::new(&context.clone().with_out_of_bounds(rule));
        let event = queue.run(&kernel!(program, "words", &bytes, &out, -4), 10).unwrap();
        assert_eq!(out.to_vec(), expected);
        assert_eq!(event.ignored_fault().unwrap().headline().to_string(), "read before the start of `bytes`");
        queue.run(&kernel!(program, "words", &bytes, &out, i32::MIN), 10).unwrap();
        assert_eq!(out.to_vec(), [0; 10]);
    }
}

#[test]
fn writes_null_and_a_loop_that_runs_away_fault_even_so() {
    let (context, program, _) = setup();
    let (input, out) = (Buffer::read_only(&[1; 20]).unwrap(), Buffer::<i32>::zeroed(&context, 20).unwrap());
    let mut queue = Queue::new(&context.with_out_of_bounds(OutOfBounds::ZeroReads));
    queue.run(&kernel!(program, "search", &input, &out, 0), 20).unwrap();
    assert_eq!(out.to_vec(), [20; 20]);
    let mut headline = |kernel, size: usize| fault(queue.run(&kernel, size)).headline().to_string();
    assert_eq!(headline(kernel!(program, "search", &input, &out, 0), 21), "write past the end of `out`");
    assert_eq!(headline(kernel!(program, "search", Arg::null(), &out, 0), 1), "read through `in`, which is null");
    for size in [1, 20] {
        assert_eq!(headline(kernel!(program, "search", &input, &out, 7), size), "read past the end of `in`");
    }
}

#[test]
fn local_memory_can_be_used_to_its_last_byte() {
    let context = Context::new(Device::default().with_limit(Limit::LocalMemory, 1024).unwrap());
    let (program, out) = (setup().1, Buffer::<i32>::zeroed(&context, 1).unwrap());
    let run = |size| {
        let kernel = kernel!(program, "scratch", Arg::local(1), Arg::local(size), &out);
        Queue::new(&context).run(&kernel, NdRange::new([1]))
    };
    run(1020).unwrap();
    assert_eq!(out.to_vec(), [3]);
    assert!(matches!(run(1021), Err(Error::OutOfMemory { needed: 1025, .. })));
}
