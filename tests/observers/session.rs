//! The debugger as a value that is advanced and asked.

use spirloom::check::debug::{
    Breakpoint, Cause, Encoding, Following, Motion, Progress, Refusal, Session, Stop, Target, Value,
};
use spirloom::{Error, FaultKind, Launch, Status};

use crate::Walk;

fn next_stop<'a>(launch: &'a mut Launch) -> Stop<'a> {
    assert_eq!(launch.advance(u64::MAX).unwrap(), Status::Running);
    launch.stop().unwrap()
}

fn at_line(stop: &Stop, line: u32) -> Breakpoint {
    Breakpoint::at(Target::Line { file: stop.place().unwrap().file, line })
}

/// Runs from the first stop to where a work-item comes to a line.
fn run_to<'a>(launch: &'a mut Launch, line: u32, item: u64) -> Stop<'a> {
    let mut stop = next_stop(launch);
    let mut breakpoint = at_line(&stop, line);
    (breakpoint.work_item, breakpoint.is_temporary) = (Some([item, 0, 0]), true);
    stop.set_breakpoint(breakpoint).unwrap();
    next_stop(launch)
}

fn int(value: i128) -> Value {
    Value::Int { value, bytes: 4 }
}

#[test]
fn a_launch_returns_at_a_stop_and_goes_on_from_there() {
    let values = Walk::default().run(&mut Session::new(), |mut launch| {
        assert!(launch.stop().is_none());
        let mut stop = run_to(&mut launch, 22, 6);
        assert!(matches!(stop.session().causes(), [Cause::Breakpoint { number: 1, .. }]));
        assert_eq!((stop.focus().id, stop.group(), stop.place().unwrap().line), ([6, 0, 0], [1, 0, 0], 22));
        assert_eq!(["values[3]", "values[i]"].map(|it| stop.evaluate(it)), [Ok(int(23)), Ok(int(6))]);
        assert_eq!(launch.progress(), (4, 8));
        assert_eq!(launch.advance(u64::MAX).unwrap(), Status::Complete);
        assert!(launch.stop().is_none());
    });
    assert_eq!(values, Vec::from_iter(20..28));
}

#[test]
fn variables_come_with_their_types() {
    Walk::default().run(&mut Session::new(), |mut launch| {
        let stop = run_to(&mut launch, 18, 6);
        let variables = stop.variables();
        let value = |name: &str| variables.iter().find(|variable| variable.name == name).unwrap().value.clone();
        let list = |elements: &[Value]| Value::List { elements: elements.to_vec(), is_cut_short: false };
        let float = |it: f32| Value::Float { value: it.into(), bytes: 4, bits: Some(it.to_bits().into()) };
        assert_eq!(value("big"), int(u32::MAX.into()));
        assert_eq!(value("history"), list(&[Value::Unset, Value::Int { value: -6, bytes: 2 }, Value::Unset]));
        let members = vec![("count".into(), int(7)), ("range".into(), list(&[float(0.1), float(-2.0)]))];
        assert_eq!(value("summary"), Value::Struct { members, is_cut_short: false });
        assert!(matches!(value("tile"), Value::List { elements, is_cut_short: true } if elements.len() == 256));
        assert!(
            matches!(stop.evaluate("values + 2"), Ok(Value::Pointer(it)) if it.within == Some(("values".into(), 8)))
        );
        assert_eq!(stop.evaluate("nothing + 1"), Err(Refusal::UnknownVariable("nothing".into())));
        assert_eq!(format!("{:x}", value("history")), "{<unset>, 0xfffa, <unset>}");
    });
}

#[test]
fn the_whole_group_and_its_memory_can_be_read() {
    Walk::default().run(&mut Session::new(), |mut launch| {
        let mut stop = run_to(&mut launch, 19, 5);
        let is_active = stop.work_items().into_iter().map(|item| matches!(item.progress, Progress::Active(_)));
        assert_eq!(Vec::from_iter(is_active), [false, true, false, true]);
        assert_eq!(stop.evaluate_across_group("i").unwrap(), [4, 5, 6, 7].map(int));
        assert!(matches!(
            stop.evaluate_across_group("values[i + 1]").unwrap()[2..],
            [Value::Int { .. }, Value::Unreadable(_)]
        ));
        stop.go(Motion::Next(1));

        let stop = next_stop(&mut launch);
        let (tile, numbers) = stop.address("tile").unwrap();
        assert_eq!(numbers, Some((Encoding::Signed, 4)));
        let memory: Vec<Value> = stop.memory(tile.flat, Encoding::Signed, 4).unwrap().map(|(_, value)| value).collect();
        assert_eq!((memory.len(), &memory[..4]), (1024, &[Value::Unset, int(10), Value::Unset, int(14)][..]));
        for (address, encoding, bytes) in
            [(0, Encoding::Signed, 4), (tile.flat, Encoding::Signed, 0), (tile.flat, Encoding::Float, 3)]
        {
            assert!(stop.memory(address, encoding, bytes).is_err());
        }
    });
}

#[test]
fn a_call_can_be_chosen_and_left() {
    Walk::default().run(&mut Session::new(), |mut launch| {
        let mut stop = run_to(&mut launch, 6, 7);
        let calls = stop.backtrace();
        assert_eq!(Vec::from_iter(calls.iter().map(|it| (&*it.function, it.place.line))), [("twice", 6), ("walk", 19)]);
        assert_eq!((&*calls[0].arguments[0].name, &calls[0].arguments[0].value), ("x", &int(7)));
        assert!(stop.evaluate("i").is_err() && stop.choose_call(2).is_err());
        stop.choose_call(1).unwrap();
        assert_eq!(stop.evaluate("i"), Ok(int(7)));
        stop.choose_call(0).unwrap();
        stop.go(Motion::Finish);
        assert_eq!(next_stop(&mut launch).backtrace().len(), 1);
    });
}

#[test]
fn a_watchpoint_gives_the_writer_and_both_values() {
    Walk::default().run(&mut Session::new(), |mut launch| {
        let number = next_stop(&mut launch).set_watchpoint("values[6]").unwrap();
        let mut stop = next_stop(&mut launch);
        let [Cause::Watchpoint { writer, place, old, new, .. }] = stop.session().causes() else { panic!("{stop:?}") };
        assert_eq!((*writer, place.line, old, new), ([6, 0, 0], 22, &int(6), &int(16)));
        assert!(stop.session().remove_point(number).is_some());
        assert_eq!(launch.advance(u64::MAX).unwrap(), Status::Complete);
    });
}

#[test]
fn a_later_work_item_is_run_to_and_an_earlier_one_is_refused() {
    Walk::default().run(&mut Session::new(), |mut launch| {
        assert_eq!(next_stop(&mut launch).follow([5, 0, 0]), Ok(Following::Later));
        let mut stop = next_stop(&mut launch);
        assert_eq!(stop.focus().id, [5, 0, 0]);
        assert_eq!([7, 1].map(|x| stop.follow([x, 0, 0])), [Ok(Following::Now), Err(Refusal::Finished([1, 0, 0]))]);
    });
}

#[test]
fn a_fault_can_be_looked_at() {
    Walk { len: 7, ..Walk::default() }.run(&mut Session::new(), |mut launch| {
        next_stop(&mut launch);
        assert!(matches!(launch.advance(u64::MAX), Err(Error::Fault(_))));
        let mut stop = launch.stop().unwrap();
        assert!(matches!(stop.session().causes(), [Cause::Fault(fault)] if fault.kind() == FaultKind::OutOfBounds));
        assert_eq!(stop.evaluate("i"), Ok(int(7)));
    });
}

#[test]
fn it_can_be_interrupted_between_slices() {
    Walk { global: 16, len: 16, ..Walk::default() }.run(&mut Session::new(), |mut launch| {
        next_stop(&mut launch);
        assert_eq!(launch.advance(1).unwrap(), Status::Running);
        assert!(launch.stop().is_none());
        launch.session().unwrap().interrupt();
        assert!(matches!(next_stop(&mut launch).session().causes(), [Cause::Interrupted]));
    });
}

/// Replay rests on this. The larger group has two chunks, which meet at a barrier.
#[test]
fn neither_stops_nor_slices_change_a_launch() {
    for walk in [Walk::default(), Walk { global: 600, local: 600, len: 600, ..Walk::default() }] {
        let trace = |motion: Motion, slice: u64| {
            let (mut stops, mut steps) = (Vec::new(), 0);
            let values = walk.run(&mut Session::new(), |mut launch| {
                while launch.advance(slice).unwrap() == Status::Running {
                    let Some(mut stop) = launch.stop() else { continue };
                    stops.push((stop.focus(), stop.evaluate("values[i]")));
                    stop.go(motion);
                }
                steps = launch.event().steps();
            });
            assert_eq!(values, Vec::from_iter(20..20 + walk.len));
            (stops, steps)
        };
        let (whole, unstopped) = (trace(Motion::Instructions(1), u64::MAX), trace(Motion::Continue, u64::MAX));
        assert!(whole.0.len() > 20 && unstopped.0.len() == 1);
        assert_eq!(whole.1, unstopped.1);
        for slice in [1, 700] {
            assert_eq!(trace(Motion::Instructions(1), slice), whole);
        }
    }
}

#[test]
fn a_stop_does_not_spend_a_budget() {
    let fault = |motion: Motion| {
        let mut found = None;
        Walk::default().run(&mut Session::new(), |launch| {
            let mut launch = launch.with_budget(1);
            while launch.advance(u64::MAX).is_ok() {
                launch.stop().unwrap().go(motion);
            }
            found = Some((launch.stop().unwrap().place().unwrap().line, launch.interrupt().kind()));
        });
        found.unwrap()
    };
    // A budget is first looked at where the loop goes round.
    assert_eq!([Motion::Continue, Motion::Step(1)].map(fault), [(21, FaultKind::BudgetSpent); 2]);
}

/// Such a launch is run in slices of its own, between which its text is handed over.
#[test]
#[cfg(all(feature = "std", feature = "printf"))]
fn a_kernel_that_prints_returns_at_a_stop_too() {
    use spirloom::{Context, Program, Queue};

    let (mut session, mut printed) = (Session::new(), Vec::new());
    let context = Context::default().for_observer(&session);
    let module = include_bytes!("../../spirv-tests/cases/extension/spv/flood.clang15-O0-64.spv");
    let program = Program::build(&context, module).unwrap();
    let (kernel, mut queue) = (program.kernel("flood").unwrap(), Queue::new(&context));
    let mut print = |text: &[u8]| printed.extend_from_slice(text);
    let launch = queue.start(&kernel, 2).unwrap().with_printf(&mut print);
    let mut launch = launch.with_observer(&mut session, &|_| None).unwrap();
    assert_eq!(next_stop(&mut launch).focus().id, [0; 3]);
    launch.finish().unwrap();
    assert_eq!(printed, format!("{:63}\n{:63}\n", 0, 1).as_bytes());
}
