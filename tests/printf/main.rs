//! Printed text arrives whole, in order and as the launch runs, whatever the threads, slices and memory.

use std::cell::RefCell;

use spirloom::{Buffer, Context, Device, Error, Event, Kernel, Launch, Limit, NdRange, Program, Queue, Status};

const MODULE: &[u8] = include_bytes!("kernels.spv");

fn program() -> Program {
    Program::build(&Context::default(), MODULE).unwrap()
}

fn counting<'a>(program: &'a Program, name: &str, count: i32) -> Kernel<'a> {
    let mut kernel = program.kernel(name).unwrap();
    kernel.set_arg(0, count).unwrap();
    kernel
}

/// Gives what a launch prints under `drive`, which can see the text so far.
fn printed<T>(
    context: &Context,
    kernel: &Kernel,
    range: impl Into<NdRange>,
    drive: impl FnOnce(Launch, &RefCell<String>) -> T,
) -> (String, T) {
    let text = RefCell::new(String::new());
    let mut sink = |bytes: &[u8]| text.borrow_mut().push_str(str::from_utf8(bytes).unwrap());
    let outcome = drive(Queue::new(context).start(kernel, range).unwrap().with_printf(&mut sink), &text);
    (text.into_inner(), outcome)
}

fn in_slices(steps: u64) -> impl Fn(Launch, &RefCell<String>) -> Result<Event, Error> {
    move |mut launch, _| {
        while launch.advance(steps)? == Status::Running {}
        Ok(launch.event())
    }
}

/// The least memory sends most of the text through a file.
fn assert_prints(kernel: &Kernel, range: NdRange, expected: &str) {
    for (threads, memory, steps) in [(1, usize::MAX, 5000), (3, usize::MAX, u64::MAX), (3, 512 << 10, 3_000_000)] {
        let context = Context::default().with_threads(threads).with_memory_limit(memory);
        let (text, event) = printed(&context, kernel, range, in_slices(steps));
        assert_eq!(event.unwrap().printf_dropped(), 0);
        assert!(text == expected, "{threads} threads, {memory} bytes, {range:?}");
    }
}

fn lines(items: usize, count: usize) -> String {
    (0..items).flat_map(|item| (0..count).map(move |line| format!("{item} {line}\n"))).collect()
}

#[test]
fn megabytes_arrive_whole() {
    let program = program();
    assert_prints(&counting(&program, "lines", 1), 150_000.into(), &lines(150_000, 1));
    assert_prints(&counting(&program, "lines", 100), 1500.into(), &lines(1500, 100));
}

#[test]
fn barriers_order_the_text_of_a_group() {
    let program = program();
    for ([x, y], rounds) in [([4, 4], 150), ([32, 32], 5)] {
        let expected = (0..8).flat_map(|group| {
            (0..rounds).flat_map(move |round| (0..x * y).map(move |item| format!("{group} {round} {item}\n")))
        });
        let range = NdRange::new([4 * x, 2 * y]).with_local([x, y]);
        assert_prints(&counting(&program, "rounds", rounds), range, &expected.collect::<String>());
    }
}

#[test]
fn a_work_item_that_will_print_again_keeps_its_turn() {
    let expected = (0..3).flat_map(|id| {
        (0..40).flat_map(move |round| (0..1 + id * 40).map(move |line| format!("{id} {round} {line}\n")))
    });
    assert_prints(&counting(&program(), "comes_back", 40), 3.into(), &expected.collect::<String>());
}

#[test]
fn a_work_item_that_prints_without_end_is_heard() {
    let (program, done) = (program(), Buffer::<i32>::zeroed(&Context::default(), 4096).unwrap());
    for (threads, chosen) in [(1, 0), (1, 5), (3, 3000)] {
        let mut kernel = program.kernel("endless").unwrap();
        kernel.set_arg(0, &done).unwrap();
        kernel.set_arg(1, chosen).unwrap();
        let (text, early) = printed(&Context::default().with_threads(threads), &kernel, 4096, |mut launch, text| {
            assert_eq!(launch.advance(10_000_000).unwrap(), Status::Running);
            let early = text.borrow().len();
            launch.interrupt();
            early
        });
        assert!(early > 10_000 && early == text.len(), "{early} of {} bytes from work-item {chosen}", text.len());
        assert!(text.lines().zip(0..).all(|(line, number): (_, u32)| line == number.to_string()));
    }
}

#[test]
fn everything_before_a_fault_arrives() {
    let (program, out) = (program(), Buffer::<i32>::zeroed(&Context::default(), 1).unwrap());
    let mut kernel = program.kernel("strays").unwrap();
    kernel.set_arg(0, &out).unwrap();
    kernel.set_arg(1, 70_000).unwrap();
    let (text, outcome) = printed(&Context::default().with_threads(3), &kernel, 1 << 20, in_slices(u64::MAX));
    assert!(matches!(outcome, Err(Error::Fault(fault)) if fault.work_item() == [70_000, 0, 0]));
    assert!(text.starts_with(&(0..=70_000).map(|id| format!("{id}\n")).collect::<String>()));
}

#[test]
fn a_cancelled_launch_delivers_what_it_printed() {
    let (text, _) = printed(&Context::default(), &counting(&program(), "lines", 1000), 2, |mut launch, _| {
        assert_eq!(launch.advance(10_000).unwrap(), Status::Running);
        launch.cancel()
    });
    assert!(text.len() > 8 && text == lines(2, text.lines().count() / 2), "{text}");
}

#[test]
fn a_limit_keeps_the_earliest_text_and_counts_the_rest() {
    let (program, whole) = (program(), lines(2000, 20));
    let kernel = counting(&program, "lines", 20);
    let on_device = Context::new(Device::default().with_limit(Limit::PrintfOutput, 100_000).unwrap());
    let on_launch = Context::default().with_threads(3);
    for (text, event) in [
        printed(&on_device, &kernel, 2000, |launch, _| launch.finish()),
        printed(&on_launch, &kernel, 2000, |launch, _| launch.with_printf_limit(100_000).finish()),
    ] {
        assert!(text == whole[..100_000]);
        assert_eq!(event.unwrap().printf_dropped(), whole.len() as u64 - 100_000);
    }
}

#[test]
fn a_flood_beyond_the_limit_is_not_counted_for_ever() {
    let module = include_bytes!("../../spirv-tests/cases/extension/spv/flood.clang15-O0-64.spv");
    let program = Program::build(&Context::default(), module).unwrap();
    let (text, event) =
        printed(&Context::default(), &program.kernel("flood").unwrap(), (20 << 20) / 64, |launch, _| {
            launch.with_printf_limit(64).finish().unwrap()
        });
    assert_eq!(text, format!("{:63}\n", 0));
    assert!((16 << 20..17 << 20).contains(&event.printf_dropped()), "{}", event.printf_dropped());
}
