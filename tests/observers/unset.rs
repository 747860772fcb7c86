//! Values that nobody has set.

use spirloom::check::{Checker, Class};
use spirloom::{Buffer, Context, Program, Queue};

const SOURCE: &str =
    "kernel void copy(global int *from, global int *to) { to[get_global_id(0)] = from[get_global_id(0)]; }";

/// The class and the count of each finding in a copy, which runs without a checker unless `is_checked`.
fn copy(from: &Buffer<i32>, to: &Buffer<i32>, is_checked: bool) -> Vec<(Class, u64)> {
    let mut checker = Checker::new();
    let context = if is_checked { Context::default().for_observer(&checker) } else { Context::default() };
    let program = Program::build_source(&context, SOURCE).unwrap();
    let mut kernel = program.kernel("copy").unwrap();
    kernel.set_arg(0, from).and(kernel.set_arg(1, to)).unwrap();
    let mut queue = Queue::new(&context);
    let launch = queue.start(&kernel, 8).unwrap();
    if is_checked { launch.with_observer(&mut checker, &|_| None).unwrap() } else { launch }.finish().unwrap();
    checker.take_findings().iter().map(|finding| (finding.class(), finding.count())).collect()
}

#[test]
fn a_buffer_is_unset_until_the_host_or_a_kernel_writes_it() {
    let context = Context::default().for_observer(&Checker::new());
    let [a, b, c] = [(); 3].map(|()| Buffer::<i32>::unset(&context, 8).unwrap());
    a.write(2, &[1; 5]).unwrap();
    assert_eq!(copy(&a, &b, true), [(Class::UnsetValue, 3)]);
    assert_eq!(copy(&b, &a, true), []);
    copy(&b, &c, false);
    assert_eq!(copy(&c, &a, true), []);
}

#[cfg(feature = "printf")]
#[test]
fn being_unset_passes_through_work_group_functions_and_comes_back_in_each_turn() {
    let unset_in_one = "int x; if (i != 70) x = 1;";
    for (wrong, right) in [
        ("data[i] = work_group_reduce_add(x);", "x = work_group_reduce_add(x); if (i >= 80) data[i] = x;"),
        ("data[i] = work_group_broadcast(x, 70);", "data[i] = work_group_broadcast(x, 3);"),
        (
            "x = work_group_scan_exclusive_add(x); if (i == 71) data[i] = x;",
            "x = work_group_scan_exclusive_add(x); if (i <= 70) data[i] = x;",
        ),
        (
            "for (int k = 0; k < 2; k++) { int y; if (k == 0) y = 1; data[i] += y; }",
            "int y; for (int k = 0; k < 2; k++) { if (k == 0) y = 1; data[i] += y; }",
        ),
    ] {
        assert_eq!(crate::findings(&format!("{unset_in_one} {wrong}")), [Class::UnsetValue], "{wrong}");
        assert_eq!(crate::findings(&format!("{unset_in_one} {right}")), [], "{right}");
    }
}
