//! What a caller learns from a fault, and what is left afterwards.

use spirloom::{Arg, Buffer, Error, Fault, FaultKind, NdRange, OutOfBounds, Queue};

use crate::{kernel, setup};

pub fn fault<T: std::fmt::Debug>(result: Result<T, Error>) -> Fault {
    match result {
        Err(Error::Fault(fault)) => fault,
        other => panic!("expected a fault, got {other:?}"),
    }
}

#[test]
fn a_stray_read_names_everything_and_spares_the_queue() {
    let (context, program) = setup();
    let (input, out) = (Buffer::read_only(&[1.0f32; 100]).unwrap(), Buffer::<f32>::zeroed(&context, 128).unwrap());
    let (kernel, mut queue) = (kernel!(program, "scale", &input, &out, 3.0f32), Queue::new(&context));
    let fault = fault(queue.run(&kernel, NdRange::new([128]).with_local([32])));
    let lines: Vec<_> = fault.to_string().lines().map(String::from).collect();
    assert_eq!(lines[0], "read past the end of `in`: element 100 of 100, 4 bytes at offset 400 of 400");
    assert!(lines[1].ends_with("kernels.cl:9:14"), "{}", lines[1]);
    assert_eq!(lines[2], "   = kernel `scale`, work-item (100, 0, 0) in group (3, 0, 0)");

    queue.run(&kernel, 100).unwrap();
    assert_eq!(out.to_vec()[99..101], [3.0, 0.0]);
}

#[test]
fn a_stray_write_touches_nothing_outside() {
    let (context, program) = setup();
    let input = Buffer::read_only(&[1.0f32; 600]).unwrap();
    let mut memory = [0.0f32; 600];
    let out = Buffer::borrowed(&mut memory[..37]);
    let fault = fault(Queue::new(&context).run(&kernel!(program, "scale", &input, &out, 1.0f32), 600));
    assert_eq!((fault.work_item(), fault.access().unwrap().is_write()), ([37, 0, 0], true));
    drop(out);
    assert!(memory[37..].iter().all(|&value| value == 0.0));
}

#[test]
fn null_is_named() {
    let (context, program) = setup();
    let fault = fault(Queue::new(&context).run(&kernel!(program, "quartets", Arg::null()), 4));
    assert_eq!(
        (fault.kind(), fault.headline().to_string().as_str()),
        (FaultKind::NullPointer, "write through `out`, which is null")
    );
}

#[test]
fn stray_accesses_can_be_ignored() {
    let (context, program) = setup();
    let (input, out) = (Buffer::read_only(&[1.0f32; 2]).unwrap(), Buffer::from_slice(&context, &[9.0f32; 3]).unwrap());
    let mut queue = Queue::new(&context.with_out_of_bounds(OutOfBounds::Ignore));
    let event = queue.run(&kernel!(program, "scale", &input, &out, 2.0f32), 5).unwrap();
    assert_eq!(out.to_vec(), [2.0, 2.0, 0.0]);
    assert_eq!(event.ignored_fault().unwrap().work_item(), [2, 0, 0]);
}

#[test]
fn the_earliest_fault_is_reported_whatever_the_threads() {
    let (context, program) = setup();
    let rounds = Buffer::from_slice(&context, &[100u32; 40_000]).unwrap();
    let out = Buffer::<u32>::zeroed(&context, 30_000).unwrap();
    for threads in [1, 2, 5] {
        let mut queue = Queue::new(&context.clone().with_threads(threads));
        assert_eq!(fault(queue.run(&kernel!(program, "sums", &rounds, &out), 40_000)).work_item(), [30_000, 0, 0]);
    }
}
