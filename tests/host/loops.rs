//! Loops of which the engine runs many turns at once. Each must give what one turn after another gives, faults included.

use spirloom::{Buffer, Context, Error, FaultKind, NdRange, Program, Queue};

const LEN: usize = 4096;

/// Values whose sum depends on the order in which they are added.
fn uneven(seed: u64) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..LEN).map(|_| (rng.f32() - 0.5) * 10f32.powi(rng.i32(-3..4))).collect()
}

/// Runs `text` on two buffers from [`uneven`], and gives how it ended and what is in `out`.
fn run(text: &str, range: impl Into<NdRange>, n: i32) -> (Result<(), Error>, Vec<f32>) {
    let context = Context::default().with_threads(1);
    let source = format!("kernel void k(global float *a, global float *b, global float *out, int n) {{ {text} }}");
    let program = Program::build_source(&context, &source).unwrap();
    let [a, b, out] = [uneven(1), uneven(2), vec![0.0; LEN]].map(|data| Buffer::from_slice(&context, &data).unwrap());
    let outcome = Queue::new(&context).run(&crate::kernel!(program, "k", &a, &b, &out, n), range).map(drop);
    (outcome, out.to_vec())
}

#[track_caller]
fn check(text: &str, range: impl Into<NdRange>, n: i32, expected: impl IntoIterator<Item = f32>) {
    let ((outcome, out), expected) = (run(text, range, n), Vec::from_iter(expected));
    outcome.unwrap();
    assert_eq!(out[..expected.len()], expected, "{text}");
}

#[test]
fn a_sum_of_products_keeps_its_order() {
    let (a, b) = (&uneven(1), &uneven(2));
    for (items, n) in [(1, 301), (100, 3), (100, 38), (600, 9)] {
        let sums = |term: &dyn Fn(usize, usize) -> f32| -> Vec<f32> {
            (0..items).map(|i| (0..n).fold(0.0, |sum, k| sum + term(i, k))).collect()
        };
        let check = |term: &str, expected| {
            let text = format!(
                "size_t i = get_global_id(0); float s = 0; for (int k = 0; k < n; k++) s += {term}; out[i] = s;"
            );
            check(&text, items, n as i32, expected);
        };
        check("a[i + k] * b[k]", sums(&|i, k| a[i + k] * b[k]));
        check("a[i + 400 - k] * b[i + 3 * k]", sums(&|i, k| a[i + 400 - k] * b[i + 3 * k]));
        check("a[i + k] * a[i + k]", sums(&|i, k| a[i + k] * a[i + k]));
        check("a[i + k] * n", sums(&|i, k| a[i + k] * n as f32));
        check("a[i + k]", sums(&|i, k| a[i + k]));
    }
}

#[test]
fn tiles_of_any_side_are_multiplied_and_transposed() {
    let (a, b, n) = (uneven(1), uneven(2), 64);
    for side in [4, 8, 16, 32] {
        let (start, range) = (
            format!("local float p[{side}][{side} + 1], q[{side}][{side} + 1]; const int S = {side};"),
            NdRange::new([n, n]).with_local([side, side]),
        );
        let start = start + "int x = get_local_id(0), y = get_local_id(1), i = get_global_id(0), j = get_global_id(1);";
        let product = "float s = 0; for (int t = 0; t < n; t += S) {
            p[y][x] = a[j * n + t + x]; q[y][x] = b[(t + y) * n + i]; barrier(CLK_LOCAL_MEM_FENCE);
            for (int k = 0; k < S; k++) s += p[y][k] * q[k][x];
            barrier(CLK_LOCAL_MEM_FENCE); } out[j * n + i] = s;";
        let expected = (0..LEN).map(|at| (0..n).fold(0.0, |sum, k| sum + a[at / n * n + k] * b[k * n + at % n]));
        check(&(start.clone() + product), range, n as i32, expected);
        for (to, from) in [("p[y][x]", "p[x][y]"), ("p[x][y]", "p[y][x]")] {
            let text = format!(
                "{start} {to} = a[j * n + i]; barrier(CLK_LOCAL_MEM_FENCE); out[(i - x + y) * n + j - y + x] = {from};"
            );
            check(&text, range, n as i32, (0..LEN).map(|at| a[at % n * n + at / n]));
        }
    }
    for (columns, rows) in [(64, 64), (50, 41)] {
        let text = "int x = get_global_id(0), y = get_global_id(1); out[x * n + y] = a[y * 64 + x];";
        check(text, [columns, rows], rows as i32, (0..columns * rows).map(|at| a[at % rows * 64 + at / rows]));
    }
}

#[test]
fn turns_run_side_by_side_only_if_none_needs_another() {
    let (a, b, n) = (uneven(1), uneven(2), 1000);
    check(
        "for (int i = 0; i < n; i++) out[i] = 2 * a[i] + b[n - i];",
        1,
        n as i32,
        (0..n).map(|i| 2.0 * a[i] + b[n - i]),
    );
    let running = a[..n].iter().scan(0.0, |sum, term| Some(core::mem::replace(sum, *sum + term)));
    check("for (int i = 0; i < n; i++) out[i + 1] = out[i] + a[i];", 1, n as i32, running);
    let text = "global float *p = out + n / 200; for (int i = 0; i < n; i++) p[i] = out[i] + 1;";
    check(text, 1, n as i32, (0..n).map(|i| (i / 5) as f32));
    let text = "float4 s = 0; for (int i = 0; i < n; i++) s += vload4(i, a) * vload4(i, b); vstore4(s, 0, out);";
    check(text, 1, n as i32, (0..4).map(|c| (0..n).fold(0.0, |sum, i| sum + a[4 * i + c] * b[4 * i + c])));
}

#[test]
fn arguments_that_are_one_buffer_see_each_turn() {
    let context = Context::default();
    let source =
        "kernel void k(global const int *a, global int *b) { for (int i = 0; i < 500; i++) b[i + 1] = a[i] + 1; }";
    let program = Program::build_source(&context, source).unwrap();
    let both = Buffer::<i32>::zeroed(&context, 501).unwrap();
    Queue::new(&context).run(&crate::kernel!(program, "k", &both, &both), 1).unwrap();
    assert_eq!(both.to_vec(), Vec::from_iter(0..501));
}

#[test]
fn the_turn_that_leaves_its_buffer_is_the_one_that_faults() {
    let fault = |text: &str, items: usize| match run(text, items, LEN as i32) {
        (Err(Error::Fault(fault)), out) if fault.kind() == FaultKind::OutOfBounds => {
            (fault.work_item()[0], fault.access().unwrap().offset(), out.iter().filter(|&&value| value != 0.0).count())
        }
        (other, _) => panic!("{other:?}"),
    };
    assert_eq!(fault("for (int i = 0; i < n; i++) out[i] = a[i + 96];", 1), (0, 4 * LEN as i64, LEN - 96));
    let text = "int i = get_global_id(0); float s = 0; for (int k = 0; k < n; k++) s += a[i + k] * b[k]; out[i] = s;";
    assert_eq!(fault(text, 64), (63, 4 * LEN as i64, 0));
    assert_eq!(fault(&text.replace("i + k", "i + 9 - k"), 64), (0, -4, 0));
}

#[test]
fn turns_that_run_at_once_each_count_against_the_budget() {
    let context = Context::default().with_threads(1);
    let buffer = Buffer::<i32>::zeroed(&context, 1000).unwrap();
    for (items, body) in [(1, "a[k] += r"), (1, "s += a[k]"), (64, "s += a[k + get_global_id(0)]")] {
        let source = format!(
            "kernel void k(global int *a, int n) {{
                int s = 0; for (int r = 0; r < n; r++) for (int k = 0; k < n; k++) {body}; a[999] = s; }}"
        );
        let program = Program::build_source(&context, &source).unwrap();
        let (kernel, mut queue) = (crate::kernel!(program, "k", &buffer, 200), Queue::new(&context));
        // A turn is at least a step for each work-item.
        let outcome = queue.start(&kernel, items).unwrap().with_budget(200 * 200 * items as u64).finish();
        assert!(matches!(&outcome, Err(Error::Fault(fault)) if fault.kind() == FaultKind::BudgetSpent), "{outcome:?}");
    }
}
