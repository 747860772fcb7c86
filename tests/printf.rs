//! The order of printed text across threads and slices, and its limit.

use spirloom::{Context, Device, Limit, Program, Queue, Status};

const MODULE: &[u8] = include_bytes!("../spirv-tests/cases/extension/spv/flood.clang15-O0-64.spv");
const LINE: usize = 64;

fn lines(count: usize) -> Vec<u8> {
    (0..count).flat_map(|item| format!("{item:63}\n").into_bytes()).collect()
}

#[test]
fn the_earliest_text_is_kept_whatever_the_threads() {
    for threads in [1, 3] {
        let context = Context::default().with_threads(threads);
        let (program, mut queue) = (Program::build(&context, MODULE).unwrap(), Queue::new(&context));
        let (kernel, kept) = (program.kernel("flood").unwrap(), context.device().printf_limit() / LINE);
        let mut printed = Vec::new();
        let mut sink = |bytes: &[u8]| printed.extend_from_slice(bytes);
        let event = queue.start(&kernel, kept + 4096).unwrap().with_printf(&mut sink).finish().unwrap();
        assert_eq!(event.printf_dropped(), 4096 * LINE as u64);
        assert!(printed == lines(kept), "on {threads} threads");
    }
}

#[test]
fn a_cancelled_launch_delivers_what_it_printed() {
    let context = Context::default().with_threads(1);
    let (program, mut queue) = (Program::build(&context, MODULE).unwrap(), Queue::new(&context));
    let (kernel, mut printed) = (program.kernel("flood").unwrap(), Vec::new());
    let mut sink = |bytes: &[u8]| printed.extend_from_slice(bytes);
    let mut launch = queue.start(&kernel, 4096).unwrap().with_printf(&mut sink);
    while launch.progress().0 == 0 {
        assert_eq!(launch.advance(1).unwrap(), Status::Running);
    }
    let (done, _) = launch.progress();
    launch.cancel();
    assert!(printed == lines(done as usize));
}

#[test]
fn the_limit_can_be_changed_and_a_flood_is_not_counted_for_ever() {
    let context = Context::new(Device::default().with_limit(Limit::PrintfOutput, 3 * LINE as u64).unwrap());
    let (program, mut queue) = (Program::build(&context, MODULE).unwrap(), Queue::new(&context));
    let (kernel, mut printed) = (program.kernel("flood").unwrap(), Vec::new());
    let mut sink = |bytes: &[u8]| printed.extend_from_slice(bytes);
    let event = queue.start(&kernel, (20 << 20) / LINE).unwrap().with_printf(&mut sink).finish().unwrap();
    assert!(printed == lines(3));
    assert!((16 << 20..17 << 20).contains(&event.printf_dropped()), "{}", event.printf_dropped());
}
