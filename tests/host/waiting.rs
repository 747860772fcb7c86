//! Work-items that wait for those of other threads. The corpus has the shapes of waiting on one.

use spirloom::{Buffer, NdRange, Queue, Status};

use crate::faults::fault;
use crate::kernel;
use crate::memory::setup;

#[test]
fn only_a_loop_that_may_wait_gives_way() {
    let (_, program, _) = setup();
    let yields =
        ["retried", "counted", "locked", "relay"].map(|name| program.bytecode(name).unwrap().contains("Yield"));
    assert_eq!(yields, [false, false, true, true]);
}

#[test]
fn waits_end_on_any_number_of_threads_and_in_slices() {
    let (context, program, _) = setup();
    let range = NdRange::new([60 * 32]).with_local([32]);
    for (threads, slice) in [(1, u64::MAX), (2, u64::MAX), (7, u64::MAX), (3, 900_000)] {
        let mut queue = Queue::new(&context.clone().with_threads(threads));
        let [lock, total, out, totals] = [1, 1, 60 * 32, 61].map(|len| Buffer::<u32>::zeroed(&context, len).unwrap());
        for kernel in [kernel!(program, "locked", &lock, &total, &out), kernel!(program, "relay", &totals)] {
            let mut launch = queue.start(&kernel, range).unwrap();
            while launch.advance(slice).unwrap() == Status::Running {}
        }
        assert_eq!(total.to_vec(), [60 * 32]);
        assert_eq!(totals.to_vec()[..60], (1..=60).map(|group| 2 * group).collect::<Vec<_>>());
    }
}

#[test]
fn a_fault_ends_those_that_wait_for_its_lock() {
    let (context, program, _) = setup();
    let mut queue = Queue::new(&context.clone().with_threads(4));
    for _ in 0..10 {
        let [lock, total, out] = [1, 1, 40 * 32].map(|len| Buffer::<u32>::zeroed(&context, len).unwrap());
        let kernel = kernel!(program, "locked", &lock, &total, &out);
        let fault = fault(queue.run(&kernel, NdRange::new([60 * 32]).with_local([32])));
        assert_eq!(fault.headline().to_string(), "write past the end of `out`");
    }
}
