//! Budgets, slices, cancellation and threads.

use std::time::Duration;

use spirloom::{Buffer, FaultKind, Queue, Status};

use crate::faults::fault;
use crate::{kernel, setup};

#[test]
fn slices_of_any_size_give_the_whole_result() {
    let (context, program) = setup();
    let counts: Vec<u32> = (0..5000).map(|i| i * 7 % 400).collect();
    let rounds = Buffer::read_only(&counts).unwrap();
    for (threads, slice) in [(1, 0), (1, 50_000), (3, 50_000), (3, 2_000_000)] {
        let out = Buffer::<u32>::zeroed(&context, counts.len()).unwrap();
        let (kernel, mut queue) =
            (kernel!(program, "sums", &rounds, &out), Queue::new(&context.clone().with_threads(threads)));
        let mut launch = queue.start(&kernel, counts.len()).unwrap();
        let (mut slices, mut done) = (0, 0);
        while launch.advance(slice).unwrap() == Status::Running {
            assert!(launch.progress().0 >= done);
            (slices, done) = (slices + 1, launch.progress().0);
        }
        assert!(slices >= 2, "{slices} slices of {slice}");
        assert_eq!(launch.progress(), (5000, 5000));
        assert_eq!(out.to_vec(), counts.iter().map(|n| n * (n + 1) / 2).collect::<Vec<_>>());
    }
}

#[test]
fn a_budget_stops_an_endless_loop_and_says_where() {
    let (context, program) = setup();
    let stop = Buffer::<i32>::zeroed(&context, 1).unwrap();
    let (kernel, mut queue) = (kernel!(program, "forever", &stop), Queue::new(&context));
    let mut launch = queue.start(&kernel, 64).unwrap().with_budget(10_000);
    let first = fault(launch.advance(u64::MAX));
    assert_eq!((first.kind(), first.work_item()), (FaultKind::BudgetSpent, [5, 0, 0]));
    assert_eq!(first.location().unwrap().line(), 32);
    assert_eq!(fault(launch.advance(1)).to_string(), first.to_string());
    assert_eq!(launch.event().status(), Status::Failed);
    assert!((10_000..10_100).contains(&launch.event().steps()));
}

#[test]
fn the_host_can_write_between_slices() {
    let (context, program) = setup();
    let stop = Buffer::<i32>::zeroed(&context, 1).unwrap();
    let (kernel, mut queue) = (kernel!(program, "forever", &stop), Queue::new(&context));
    let mut launch = queue.start(&kernel, 64).unwrap();
    assert_eq!(launch.advance(10_000).unwrap(), Status::Running);
    stop.write(0, &[1]).unwrap();
    assert_eq!(launch.advance(10_000).unwrap(), Status::Complete);
}

#[test]
fn a_cancelled_launch_leaves_the_queue_usable() {
    let (context, program) = setup();
    let stop = Buffer::<i32>::zeroed(&context, 1).unwrap();
    let (kernel, mut queue) = (kernel!(program, "forever", &stop), Queue::new(&context));
    let mut launch = queue.start(&kernel, 64).unwrap();
    launch.advance(1000).unwrap();
    assert_eq!(launch.cancel().status(), Status::Cancelled);
    assert_eq!(queue.run(&kernel, 5).unwrap().status(), Status::Complete);
}

#[test]
fn atomics_hold_across_threads() {
    let (context, program) = setup();
    let total = Buffer::<u32>::zeroed(&context, 1).unwrap();
    Queue::new(&context.with_threads(4)).run(&kernel!(program, "tally", &total), 30_000).unwrap();
    assert_eq!(total.to_vec(), [1_500_000]);
}

#[test]
fn events_use_the_context_s_clock() {
    use std::sync::atomic::{AtomicU64, Ordering};
    static TICKS: AtomicU64 = AtomicU64::new(0);
    let (context, program) = setup();
    let context = context.with_clock(|| Duration::from_secs(TICKS.fetch_add(7, Ordering::Relaxed)));
    let total = Buffer::<u32>::zeroed(&context, 1).unwrap();
    let event = Queue::new(&context).run(&kernel!(program, "tally", &total), 1).unwrap();
    assert_eq!(event.elapsed(), Some(Duration::from_secs(7)));
}
