//! Going back, and changing values on the way.

#![cfg(all(feature = "source", feature = "printf"))]

use spirloom::check::debug::{Breakpoint, Cause, Motion, Progress, Session, Stop, Target, Value};
use spirloom::{Error, Launch, Status};

use crate::Sample;

const SCAN: &str = "local int part[1024];
    int me = get_local_id(0), own[2];
    part[me] = own[me & 1] = data[i] + data[0]++;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < me % 3; k++)
        data[i] += part[k];
    atomic_inc(data + 4000);";

/// Advances by slices of this many steps.
fn stop_after<'a>(launch: &'a mut Launch, slice: u64) -> Stop<'a> {
    while launch.advance(slice).unwrap() == Status::Running && launch.stop().is_none() {}
    launch.stop().unwrap()
}

fn next_stop<'a>(launch: &'a mut Launch) -> Stop<'a> {
    assert_eq!(launch.advance(u64::MAX).unwrap(), Status::Running);
    launch.stop().unwrap()
}

fn forth<'a>(launch: &'a mut Launch, motion: Motion) -> Stop<'a> {
    launch.stop().unwrap().go(motion);
    next_stop(launch)
}

fn back<'a>(launch: &'a mut Launch, motion: Motion) -> Stop<'a> {
    launch.stop().unwrap().go_back(motion).unwrap();
    next_stop(launch)
}

/// Counted from the body's first.
fn line(stop: &Stop) -> i32 {
    stop.place().unwrap().line as i32 - Sample::FIRST_LINE as i32
}

fn break_at(stop: &mut Stop, line: u32, item: Option<u64>) -> usize {
    let mut breakpoint = Breakpoint::at(Target::Line { file: 0, line: Sample::FIRST_LINE + line });
    breakpoint.work_item = item.map(|x| [x, 0, 0]);
    stop.set_breakpoint(breakpoint).unwrap()
}

/// From a launch that has not begun.
fn run_to<'a>(launch: &'a mut Launch, line: u32, item: u64) -> Stop<'a> {
    let number = break_at(&mut next_stop(launch), line, Some(item));
    let mut stop = next_stop(launch);
    stop.session().remove_point(number);
    stop
}

fn show(stop: &Stop, expression: &str) -> String {
    stop.evaluate(expression).unwrap().to_string()
}

/// All that can be seen at a stop.
fn sight(stop: &Stop) -> String {
    let values = ["own", "k", "data[i]", "data[4000]", "part[me]"].map(|it| stop.evaluate_across_group(it));
    format!("{:?} {:?} {values:?}", stop.backtrace(), stop.work_items())
}

#[test]
fn each_step_back_shows_what_was_shown_on_the_way_there() {
    for (motion, global, local, count, slice) in [
        (Motion::Instructions(1), 8, 4, 60, u64::MAX),
        (Motion::Step(1), 12, 4, 20, 1),
        (Motion::Next(3), 12, 4, 6, 300),
        (Motion::Step(2), 1200, 600, 6, u64::MAX),
    ] {
        let sample = Sample { body: SCAN, global, local };
        let undisturbed = sample.run(&mut Session::new(), |launch| _ = launch.finish().unwrap());
        let results = sample.run(&mut Session::new(), |mut launch| {
            let mut sights = vec![(sight(&next_stop(&mut launch)), launch.event().steps())];
            // A count starts anew when the focus finishes.
            let (single, times) =
                if let Motion::Next(n) | Motion::Step(n) = motion { (Motion::Step(1), n) } else { (motion, 1) };
            for _ in 0..count {
                (0..times).for_each(|_| _ = forth(&mut launch, single));
                sights.push((sight(&launch.stop().unwrap()), launch.event().steps()));
            }
            assert_ne!(launch.stop().unwrap().group(), [0; 3]);
            for (seen, steps) in sights.iter().rev().skip(1) {
                launch.stop().unwrap().go_back(motion).unwrap();
                assert!(sight(&stop_after(&mut launch, slice)) == *seen, "{motion:?}");
                assert!(slice != u64::MAX || launch.event().steps() == *steps);
            }
            assert!(matches!(back(&mut launch, motion).session().causes(), [Cause::Beginning { is_first: true, .. }]));
            launch.finish().unwrap();
        });
        assert_eq!(results, undisturbed);
    }
}

#[test]
fn breakpoints_and_watchpoints_stop_it_on_the_way_back() {
    let body = "for (int k = 0; k < 3; k++)
        data[i] += 10;
        data[99] = i;";
    Sample { body, global: 16, local: 4 }.run(&mut Session::new(), |mut launch| {
        let mut stop = run_to(&mut launch, 2, 13);
        break_at(&mut stop, 1, Some(6));
        stop.set_watchpoint("data[2]").unwrap();
        for k in [2, 1, 0] {
            let stop = back(&mut launch, Motion::Continue);
            assert_eq!((stop.focus().id[0], show(&stop, "k"), show(&stop, "data[99]")), (6, k.to_string(), "3".into()));
        }
        for before in [22, 12, 2] {
            let mut stop = back(&mut launch, Motion::Continue);
            let [Cause::Watchpoint { writer: [2, 0, 0], old, new, is_undone: true, .. }] = stop.session().causes()
            else {
                panic!("{stop:?}")
            };
            assert_eq!([old, new].map(Value::to_string), [before + 10, before].map(|it| it.to_string()));
            assert_eq!((line(&stop), show(&stop, "data[2]")), (1, before.to_string()));
        }
        assert_eq!(show(&forth(&mut launch, Motion::Continue), "data[2]"), "12");
    });
}

#[test]
fn a_fault_can_be_undone_and_mended() {
    let body = "int at = i == 5 ? 1 << 20 : i;
        data[at] = -1;";
    let (data, _) = Sample { body, global: 8, local: 4 }.run(&mut Session::new(), |mut launch| {
        next_stop(&mut launch);
        for _ in 0..2 {
            assert!(matches!(launch.advance(u64::MAX), Err(Error::Fault(_))));
            assert!(launch.stop().unwrap().assign("at", "0").is_err());
            let stop = back(&mut launch, Motion::Step(1));
            assert_eq!((stop.focus().id[0], line(&stop), show(&stop, "data[3]@2")), (5, 1, "{-1, 4}".into()));
        }
        launch.stop().unwrap().assign("at", "i + 4").unwrap();
        launch.finish().unwrap();
    });
    assert_eq!(data[..11], [-1, -1, -1, -1, -1, 5, -1, -1, 8, -1, 10]);
}

#[test]
fn every_kind_of_place_can_be_set() {
    let body = "local short tile[2][3]; int n = 1, fresh, own[2] = {1, 1}; float2 v = 1; bool on = false; global int *p = data;
        int before = data[50];
        if (i == 1) p[0] = n, p[1] = fresh, p[2] = own[i], p[3] = v.y, p[4] = on, p[5] = tile[1][2], p[6] = data[50];
        n = 3;
        data[100 + i] = n + before;";
    let edits = [
        ("n", "n + 6.9"),
        ("fresh", "-8"),
        ("own[1]", "9"),
        ("v.y", "10"),
        ("on", "0.5"),
        ("tile[1][2]", "0x1000b"),
        ("data[50]", "12"),
        ("p", "p + 20"),
    ];
    for detaches in [false, true] {
        let (data, _) = Sample { body, global: 2, local: 2 }.run(&mut Session::new(), |mut launch| {
            let mut stop = run_to(&mut launch, 2, 1);
            edits.iter().for_each(|(target, value)| _ = stop.assign(target, value).unwrap());
            for (target, value) in [("n + 1", "0"), ("own", "0"), ("own[2]", "0"), ("v[2]", "0"), ("p", "0.5")] {
                assert!(stop.assign(target, value).is_err(), "{target}");
            }
            if detaches {
                stop.session().detach();
            }
            launch.finish().unwrap();
        });
        assert_eq!((&data[20..27], &data[100..102]), (&[7, -8, 9, 10, 1, 11, 12][..], &[53; 2][..]));
    }
}

#[test]
fn a_change_is_part_of_history_until_an_earlier_one_is_made() {
    let body = "int a = 1;
        int b = a + 1;
        int c = b + data[9];
        data[i] = c;";
    let (data, _) = Sample { body, global: 2, local: 1 }.run(&mut Session::new(), |mut launch| {
        let mut stop = run_to(&mut launch, 2, 0);
        stop.assign("b", "20").and(stop.assign("data[9]", "300")).unwrap();
        stop.follow([1, 0, 0]).unwrap();
        next_stop(&mut launch);
        assert_eq!(show(&back(&mut launch, Motion::Step(1)), "data[0]"), "320");
        assert_eq!(show(&back(&mut launch, Motion::Step(2)), "b + data[9]"), "320");
        assert_eq!(show(&back(&mut launch, Motion::Step(1)), "data[9]"), "9");
        assert_eq!(show(&forth(&mut launch, Motion::Step(2)), "c"), "320");
        back(&mut launch, Motion::Step(2)).assign("a", "4000").unwrap();
        launch.finish().unwrap();
    });
    assert_eq!(data[..2], [4010, 11]);
}

#[test]
fn nothing_is_printed_twice_or_out_of_order() {
    let body = r#"printf("a%d ", i);
        barrier(CLK_LOCAL_MEM_FENCE);
        printf("b%d ", i);
        printf("c%d ", i);"#;
    let sample = Sample { body, global: 4, local: 2 };
    for turning_point in 1..=3 {
        let (_, printed) = sample.run(&mut Session::new(), |mut launch| {
            run_to(&mut launch, turning_point, 2);
            back(&mut launch, Motion::Step(4));
            forth(&mut launch, Motion::Step(2));
            back(&mut launch, Motion::Continue);
            launch.finish().unwrap();
        });
        assert_eq!(printed, "a0 a1 b0 c0 b1 c1 a2 a3 b2 c2 b3 c3 ");
    }
}

#[test]
fn a_group_of_1024_moves_in_step() {
    let body = "local float tile[32][33];
        int twice = 2 * i;
        tile[i / 32][i % 32] = i;
        data[i] = 0;";
    Sample { body, global: 1024, local: 1024 }.run(&mut Session::new(), |mut launch| {
        let stop = run_to(&mut launch, 3, 0);
        assert!(stop.work_items().iter().all(|it| it.progress == Progress::Active(stop.place().unwrap())));
        let twice = (0..1024).map(|i| Value::Int { value: 2 * i, bytes: 4 });
        assert_eq!(stop.evaluate_across_group("twice").unwrap(), Vec::from_iter(twice));
        let [tile] = &stop.local_memory()[..] else { panic!() };
        assert_eq!((&*tile.name, &*tile.shape, tile.elements.len()), ("tile", &[32, 33][..], 32 * 33));
        assert_eq!([31, 32, 33, 1054].map(|at| tile.elements[at].to_string()), ["31.0", "<unset>", "32.0", "1023.0"]);
    });
}

#[test]
fn an_endless_loop_can_be_gone_back_through_and_interrupted_on_the_way() {
    let body = "while (data[1] == 1)
        data[i]++;";
    Sample { body, global: 1, local: 1 }.run(&mut Session::new(), |launch| {
        let mut launch = launch.with_budget(20_000);
        next_stop(&mut launch);
        let count = |launch: &mut Launch| show(&launch.stop().unwrap(), "data[0]").parse::<i32>().unwrap();
        assert!(launch.advance(u64::MAX).is_err());
        let most = count(&mut launch);
        break_at(&mut launch.stop().unwrap(), 1, None);
        back(&mut launch, Motion::Continue);
        assert_eq!(count(&mut launch), most - 1);

        launch.stop().unwrap().go_back(Motion::Continue).unwrap();
        assert_eq!(launch.advance(2000).unwrap(), Status::Running);
        launch.session().unwrap().remove_point(1);
        launch.session().unwrap().interrupt();
        assert!(matches!(next_stop(&mut launch).session().causes(), [Cause::Interrupted]));
        assert!((1..most / 2).contains(&count(&mut launch)));
        assert!(launch.advance(u64::MAX).is_err() && count(&mut launch) == most);
    });
}
