//! Holds kernels to the work that their mechanisms should leave. Each bound is argued from the kernel's source.

#![cfg(all(debug_assertions, not(feature = "small")))]

use engine::exec::tally::{self, Work};
use engine::exec::{BLOCK, MAX_WIDTH};
use spirloom::{Arg, Buffer, Context, NdRange, Program, Queue, Source};

enum Given {
    Words(Vec<u32>),
    Int(usize),
    Local(usize),
}

use Given::{Int, Local, Words};

fn zeros(count: usize) -> Given {
    Words(vec![0; count])
}

/// What a launch counts, from the kernel's source and from clang's -O0 and -O2 modules.
fn counts(folder: &str, name: &str, range: impl Into<NdRange> + Copy, args: &[Given], work: Work) -> [usize; 3] {
    [None, Some("O0"), Some("O2")].map(|level| {
        let read = |file| std::fs::read(format!("{}/{folder}/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let context = Context::default().with_threads(1);
        let program = match level {
            Some(level) => Program::build(&context, &read(format!("spv/{name}.clang15-{level}-64.spv"))),
            None => Program::build_source(&context, Source::new(name, read(format!("{name}.cl")))),
        };
        let program = program.unwrap();
        let buffer = |given: &Given| Buffer::from_slice(&context, if let Words(words) = given { words } else { &[0] });
        let buffers: Vec<Buffer<u32>> = args.iter().map(|given| buffer(given).unwrap()).collect();
        let value = |given: &Given| if let Int(value) = *given { value as u32 } else { 0 }.to_le_bytes();
        let values: Vec<[u8; 4]> = args.iter().map(value).collect();
        let mut kernel = program.kernel(name).unwrap();
        for (index, (given, buffer)) in args.iter().zip(&buffers).enumerate() {
            match *given {
                Words(_) => kernel.set_arg(index, buffer.untyped()),
                Int(_) => kernel.set_arg(index, Arg::bytes(&values[index])),
                Local(bytes) => kernel.set_arg(index, Arg::local(bytes)),
            }
            .unwrap();
        }
        tally::take(work);
        Queue::new(&context).run(&kernel, range).unwrap();
        tally::take(work)
    })
}

fn race(name: &str, range: impl Into<NdRange> + Copy, args: &[Given], work: Work) -> [usize; 3] {
    counts("spirv-tests/cases/race", name, range, args, work)
}

fn varied(name: &str, range: impl Into<NdRange> + Copy, args: &[Given], work: Work) -> [usize; 3] {
    counts("benches/varied", name, range, args, work)
}

#[track_caller]
fn assert_at_most(counts: [usize; 3], bound: usize) {
    assert!(counts.iter().all(|&count| count <= bound), "{counts:?} is over {bound}");
}

const N: usize = 8 * MAX_WIDTH;

#[test]
fn a_table_look_up_is_counted_once_for_each_work_item() {
    let scattered = (0..N as u32 / 4).map(|i| i.wrapping_mul(2_654_435_761)).collect();
    let [own, count, _] = varied("recolour", N, &[Words(scattered), zeros(64), zeros(N / 4)], Work::LoneAccess);
    assert_eq!([own, count], [N; 2]);
}

#[test]
fn an_elementwise_kernel_is_one_pass_and_a_few_dispatches() {
    let args = [Int(0), zeros(N), zeros(N), zeros(N), Int(N)];
    assert_at_most(race("saxpy", N, &args, Work::LoneAccess), 0);
    assert_at_most(race("saxpy", N, &args, Work::Block), N / BLOCK);
    assert_at_most(race("saxpy", N, &args, Work::Dispatch), 12 * N / MAX_WIDTH);
}

#[test]
fn a_matrix_product_gathers_nothing() {
    let (side, range) = (64, NdRange::new([64, 64]).with_local([16, 16]));
    let args = [zeros(side * side), zeros(side * side), zeros(side * side), Int(side)];
    assert_at_most(race("sgemm_naive", range, &args, Work::LoneAccess), 0);
    assert_at_most(race("sgemm_tiled", range, &args, Work::LoneAccess), 0);
}

#[test]
fn vectors_and_structs_move_as_records() {
    assert_at_most(varied("project", N, &[zeros(3 * N + 1), zeros(16), zeros(4 * N)], Work::LoneAccess), 0);
    assert_at_most(varied("bounce", N, &[zeros(3 * N + 1), zeros(3 * N), Int(0)], Work::LoneAccess), 0);
}

#[test]
fn rows_are_read_ahead() {
    // Only `x` is gathered, once for each entry.
    let (length, entries) = (20, 20 * N);
    let starts = (0..=N).map(|row| (row * length) as u32).collect();
    let columns = (0..entries as u32 + 16).map(|at| at.wrapping_mul(2_654_435_761) >> 24).collect();
    let args = [Words(starts), Words(columns), zeros(entries + 16), zeros(256), zeros(N)];
    assert_at_most(race("spmv", N, &args, Work::LoneAccess), entries);
}

#[test]
fn a_straggler_runs_as_scalar_code() {
    let turns = 10_000;
    let starts = (0..=MAX_WIDTH).map(|row| if row > 5 { turns } else { 0 }).collect();
    let args = [Words(starts), zeros(turns as usize), zeros(MAX_WIDTH)];
    assert_at_most(varied("skewed_sums", MAX_WIDTH, &args, Work::Block), turns as usize / 10);
}

#[test]
fn a_scalar_loop_takes_three_dispatches_a_turn() {
    // The load, the pair of exclusive-or and product, and the end of the loop.
    assert_at_most(varied("checksum", 1, &[zeros(N / 4), zeros(1), Int(N)], Work::Dispatch), 3 * N + 20);
}

#[test]
fn rounds_of_a_cipher_are_fused() {
    // Each of 320 steps is a sum and a pair. Each of the 16 words is also set, and added to at the end.
    assert_at_most(race("chacha", N, &[zeros(16), zeros(16 * N)], Work::Block), (2 * 320 + 4 * 16) * N / BLOCK);
}

#[test]
fn constants_are_not_read_again_between_stores_to_another_buffer() {
    // With no load of the seed among them, the 16 stores of each work-item move as records.
    assert_at_most(race("chacha", N, &[zeros(16), zeros(16 * N)], Work::LoneAccess), 0);
}

#[test]
fn unoptimised_modules_do_as_little_as_optimised_ones() {
    let (side, square) = (256, 256 * 256);
    let kernels: [(&str, NdRange, Vec<Given>); 6] = [
        ("sobel", [side, side].into(), [zeros(square / 4), zeros(square / 4), Int(side)].into()),
        ("jacobi_f64", [side, side].into(), [zeros(2 * square), zeros(2 * square), Int(side)].into()),
        ("convolve", [side, side].into(), [zeros(square), zeros(25), zeros(square), Int(side), Int(2)].into()),
        ("fir_q15", N.into(), [zeros(N), zeros(24), zeros(N), Int(48)].into()),
        ("fft_pass", N.into(), [zeros(4 * N), zeros(4 * N), Int(1024)].into()),
        ("reduce", NdRange::new([N]).with_local([256]), [zeros(N), zeros(N / 256), Local(1024)].into()),
    ];
    for (name, range, args) in kernels {
        let [own, plain, optimised] = race(name, range, &args, Work::Block);
        assert!(plain.abs_diff(optimised) * 100 <= 15 * plain.max(optimised), "{name}: {plain} and {optimised}");
        assert!(own <= plain, "{name}: {own} from source, and {plain} through clang");
    }
}

/// What a launch counts, for a kernel `k` that takes two buffers of `N` words and then the number `turns`.
fn from_source(text: &str, range: impl Into<NdRange>, turns: usize, work: Work) -> usize {
    with_addresses(64, text, range, turns, work)
}

fn with_addresses(bits: u32, text: &str, range: impl Into<NdRange>, turns: usize, work: Work) -> usize {
    let context = Context::default().with_threads(1);
    let source = format!("kernel void k(global uint *a, global uint *b, int turns) {{ {text} }}");
    let source = if bits == 32 { Source::from(&source).with_32_bit_addresses() } else { Source::from(&source) };
    let program = Program::build_source(&context, source).unwrap();
    let (buffers, mut kernel) =
        ([(); 2].map(|()| Buffer::<u32>::zeroed(&context, N).unwrap()), program.kernel("k").unwrap());
    buffers.iter().enumerate().for_each(|(index, buffer)| kernel.set_arg(index, buffer).unwrap());
    kernel.set_arg(2, turns as i32).unwrap();
    tally::take(work);
    Queue::new(&context).run(&kernel, range).unwrap();
    tally::take(work)
}

#[test]
fn variables_that_one_arm_changes_are_not_copied() {
    let text = "int i = 0, j = 0; for (int n = 0; n < turns; n++) if (a[n] > 5) b[i++] = 1; else b[j++] = 2;";
    // The load, the branch, the step, the store, perhaps a jump over the other arm, and the end of the loop.
    assert!(from_source(text, 1, N, Work::Dispatch) <= 6 * N + 20);
}

#[test]
fn a_look_up_in_a_table_is_one_dispatch() {
    let text = "uint x = 1; for (int n = 0; n < turns; n++) x = a[x >> 8 & 255]; *b = x;";
    for bits in [32, 64] {
        assert!(with_addresses(bits, text, 1, N, Work::Dispatch) <= 2 * N + 20, "{bits}");
    }
}

#[test]
fn a_rotation_and_a_choice_of_bits_are_one_instruction_each() {
    let text = "uint x = a[get_global_id(0)], y = b[get_global_id(0)];
                for (int n = 0; n < turns; n++) { uint r = x << 5 | x >> 27; x = (r & y) | (x & ~y); }
                a[get_global_id(0)] = x;";
    assert!(from_source(text, MAX_WIDTH, 100, Work::Block) <= (2 * 100 + 5) * MAX_WIDTH / BLOCK);
}

#[test]
fn two_work_items_that_chase_pointers_run_as_scalar_code() {
    let text = "uint at = get_global_id(0); for (int n = 0; n < turns; n++) at = a[at]; b[get_global_id(0)] = at;";
    assert_eq!(from_source(text, 2, N, Work::Block) + from_source(text, 2, N, Work::LoneAccess), 0);
}

#[test]
fn groups_of_an_odd_size_share_their_dispatches() {
    let text = "local uint s[30]; size_t me = get_local_id(0); s[me] = a[get_global_id(0)];
                barrier(CLK_LOCAL_MEM_FENCE); b[get_global_id(0)] = s[29 - me];";
    let [one, sixteen] =
        [1, 16].map(|groups| from_source(text, NdRange::new([30 * groups]).with_local([30]), 0, Work::Dispatch));
    assert!(sixteen < 2 * one, "{one} and {sixteen}");
}

#[test]
fn a_loop_that_only_adds_takes_no_dispatch_for_a_turn() {
    for term in ["a[i + k] * b[k]", "a[i - k + turns]", "((global short *)a)[i + 2 * k] * ((global short *)b)[i + k]"] {
        let text =
            format!("int i = get_global_id(0), s = 0; for (int k = 0; k < turns; k++) s += {term}; b[N - 1 - i] = s;");
        let text = text.replace('N', &N.to_string());
        // A turn by itself takes at least three. A few more come with each slice of the launch.
        assert!(from_source(&text, MAX_WIDTH, 1000, Work::Dispatch) < 100, "{term}");
    }
    // Each of the four tiles is loaded and stored twice, and multiplied once.
    let (side, range) = (64, NdRange::new([64, 64]).with_local([16, 16]));
    let args = [zeros(side * side), zeros(side * side), zeros(side * side), Int(side)];
    let [own, plain, _] = race("sgemm_tiled", range, &args, Work::Dispatch);
    assert!(own.max(plain) <= 16 * (20 + 4 * 30), "{own} and {plain}");
}

#[test]
fn the_turns_of_one_work_item_share_their_dispatches() {
    for text in [
        "for (int n = 0; n < turns; n++) b[n] = a[n] * 3 + b[n];",
        "uint4 s = 0; for (size_t n = 0; n < turns / 4; n++) s ^= vload4(n, a); vstore4(s, 0, b);",
    ] {
        assert!(from_source(text, 1, N, Work::Dispatch) <= N / 10, "{text}");
    }
}

#[test]
fn a_vector_operation_of_a_few_work_items_is_one_dispatch() {
    let text = "uint8 x = vload8(get_global_id(0), a); for (int n = 0; n < turns; n++) x = rotate(x * x, 5u);
                vstore8(x, get_global_id(0), b);";
    for items in [1, 8] {
        // The product, the rotation and the end of the loop.
        assert!(from_source(text, items, N, Work::Dispatch) <= 3 * N + 100, "{items}");
    }
}

#[test]
fn a_transposition_gathers_and_scatters_nothing() {
    let (side, range) = (64, NdRange::new([64, 64]).with_local([16, 16]));
    assert_at_most(race("transpose", range, &[zeros(N), zeros(N), Int(side)], Work::LoneAccess), 0);
    let text = "int x = get_global_id(0), y = get_global_id(1); b[x * turns + y] = a[y * turns + x];";
    assert_eq!(from_source(text, [side, side], side, Work::LoneAccess), 0);
}

#[test]
fn a_short_sum_along_a_row_for_each_work_item_is_unrolled() {
    let text = "uint i = get_global_id(0), s = 0; for (int k = 0; k < 8; k++) s += a[i * 8 + k]; b[i] = s;";
    // Two bundles and four additions of pairs, and as much again for addresses and the store.
    assert!(from_source(text, 256, 0, Work::Dispatch) <= 24);
}

#[test]
fn a_shader_is_no_longer_than_its_twin() {
    let read = |file| std::fs::read(format!("{}/spirv-tests/cases/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let (context, length) =
        (Context::default(), |program: Program, name| program.bytecode(name).unwrap().lines().count());
    for name in ["sgemm_tiled", "mandelbrot", "convolve", "spmv"] {
        let twin =
            length(Program::build_source(&context, Source::new(name, read(format!("race/{name}.cl")))).unwrap(), name);
        for route in ["glslang", "glslc-O"] {
            let shader = Program::build(&context, &read(format!("shader_race/spv/{name}.{route}.spv"))).unwrap();
            assert!(length(shader, "main") <= twin, "{name} from {route}");
        }
    }
}
