//! Sixteen typical kernels, each beside the safe Rust that one would write for the same job.

use std::array::from_fn;
use std::f32::consts::PI;
use std::hint::black_box;

use spirloom::NdRange;

use crate::data::{bytes, floats, fractions, ints, starts};
use crate::harness::Argument::{Local, Output};
use crate::harness::{Bench, Mode, Result, Timing, Workload, input, int, value};

pub const FOLDER: &str = "spirv-tests/cases/race";

pub const WORKLOADS: &[(&str, Workload)] = &[
    ("saxpy", saxpy),
    ("sgemm_naive", sgemm_naive),
    ("sgemm_tiled", sgemm_tiled),
    ("mandelbrot", mandelbrot),
    ("black_scholes", black_scholes),
    ("nbody", nbody),
    ("convolve", convolve),
    ("reduce", reduce),
    ("histogram", histogram),
    ("spmv", spmv),
    ("chacha", chacha),
    ("transpose", transpose),
    ("fir_q15", fir_q15),
    ("sobel", sobel),
    ("fft_pass", fft_pass),
    ("jacobi_f64", jacobi_f64),
];

/// Those that have a twin in GLSL.
pub const SHADERS: &[(&str, Workload)] = &[
    ("saxpy", saxpy),
    ("sgemm_tiled", sgemm_tiled),
    ("mandelbrot", mandelbrot),
    ("black_scholes", black_scholes),
    ("nbody", nbody),
    ("convolve", convolve),
    ("reduce", reduce),
    ("spmv", spmv),
];

/// The full size, or the tiny one that shows start-up alone. Like the kernel, the Rust loop learns it at run time.
fn size(bench: &Bench, full: usize, tiny: usize) -> usize {
    black_box(if bench.mode == Mode::FirstResult { tiny } else { full })
}

fn tiles(side: usize) -> NdRange {
    NdRange::new([side, side]).with_local([16, 16])
}

fn saxpy(bench: &Bench) -> Result<Timing> {
    let n = size(bench, 1 << 20, 256);
    let (x, y) = (fractions(1, n), fractions(2, n));
    let args = [value(2.5f32), input(&x), input(&y), Output, int(n - 3)];
    bench.run(NdRange::new([n]).with_local([256]), &args, n, |out| {
        for ((out, x), y) in out[..n - 3].iter_mut().zip(&x).zip(&y) {
            *out = 2.5 * x + y;
        }
    })
}

fn sgemm(bench: &Bench, row_of_product: impl Fn(&[f32], &[f32], &mut [f32])) -> Result<Timing> {
    let n = size(bench, 320, 16);
    let (a, b) = (fractions(1, n * n), fractions(2, n * n));
    bench.run(tiles(n), &[input(&a), input(&b), Output, int(n)], n * n, |c| {
        c.chunks_exact_mut(n).zip(a.chunks_exact(n)).for_each(|(c, a)| row_of_product(a, &b, c));
    })
}

fn sgemm_naive(bench: &Bench) -> Result<Timing> {
    sgemm(bench, |a, b, c| {
        for (column, c) in c.iter_mut().enumerate() {
            *c = a.iter().zip(b.chunks_exact(a.len())).map(|(a, b)| a * b[column]).sum();
        }
    })
}

/// The tuned kernel meets the tuned loop order, which the compiler vectorises.
fn sgemm_tiled(bench: &Bench) -> Result<Timing> {
    sgemm(bench, |a, b, c| {
        c.fill(0.0);
        for (a, b) in a.iter().zip(b.chunks_exact(a.len())) {
            c.iter_mut().zip(b).for_each(|(c, b)| *c += a * b);
        }
    })
}

fn mandelbrot(bench: &Bench) -> Result<Timing> {
    let side = size(bench, 512, 8);
    bench.run([side, side], &[Output, int(side), int(256)], side * side, |out: &mut [i32]| {
        for (py, row) in out.chunks_exact_mut(side).enumerate() {
            for (px, out) in row.iter_mut().enumerate() {
                let (cx, cy) = (-2.0 + 3.0 * px as f32 / side as f32, -1.5 + 3.0 * py as f32 / side as f32);
                let (mut x, mut y, mut steps) = (0.0f32, 0.0f32, 0);
                while steps < 256 && x * x + y * y <= 4.0 {
                    (x, y, steps) = (x * x - y * y + cx, 2.0 * x * y + cy, steps + 1);
                }
                *out = steps;
            }
        }
    })
}

fn black_scholes(bench: &Bench) -> Result<Timing> {
    fn normal_cdf(d: f32) -> f32 {
        let k = 1.0 / (1.0 + 0.2316419 * d.abs());
        let series = k * (0.31938154 + k * (-0.35656378 + k * (1.7814779 + k * (-1.8212559 + k * 1.3302745))));
        let tail = 0.3989423 * (-0.5 * d * d).exp() * series;
        if d > 0.0 { 1.0 - tail } else { tail }
    }
    let (n, rate, sigma) = (size(bench, 1 << 20, 64), 0.02f32, 0.3f32);
    let (spot, strike, years) = (floats(1, n, 5.0..30.0), floats(2, n, 1.0..100.0), floats(3, n, 0.25..10.0));
    bench.run(n, &[input(&spot), input(&strike), input(&years), Output, value(rate), value(sigma)], n, |call| {
        for (((call, s), k), t) in call.iter_mut().zip(&spot).zip(&strike).zip(&years) {
            let spread = sigma * t.sqrt();
            let d1 = ((s / k).ln() + (rate + 0.5 * sigma * sigma) * t) / spread;
            *call = s * normal_cdf(d1) - k * (-rate * t).exp() * normal_cdf(d1 - spread);
        }
    })
}

fn nbody(bench: &Bench) -> Result<Timing> {
    let n = size(bench, 2048, 64);
    let data = fractions(1, 4 * n);
    let bodies = data.as_chunks::<4>().0;
    bench.run(NdRange::new([n]).with_local([64]), &[input(&data), Output, int(n)], 4 * n, |pull: &mut [f32]| {
        for (pull, here) in pull.chunks_exact_mut(4).zip(bodies) {
            let mut sum = [0.0; 3];
            for other in bodies {
                let d: [f32; 3] = from_fn(|axis| other[axis] - here[axis]);
                let inverse = 1.0 / (d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + 0.01).sqrt();
                sum = from_fn(|axis| sum[axis] + d[axis] * (other[3] * inverse * inverse * inverse));
            }
            pull[..3].copy_from_slice(&sum);
        }
    })
}

fn convolve(bench: &Bench) -> Result<Timing> {
    let (side, radius) = (size(bench, 1024, 16), black_box(2));
    let (picture, weights) = (fractions(1, side * side), fractions(2, 25));
    let clamped = |at: usize| at.saturating_sub(radius).min(side - 1);
    bench.run(tiles(side), &[input(&picture), input(&weights), Output, int(side), int(radius)], side * side, |out| {
        for (y, row) in out.chunks_exact_mut(side).enumerate() {
            for (x, out) in row.iter_mut().enumerate() {
                let mut sum = 0.0;
                for (dy, weights) in weights.chunks_exact(2 * radius + 1).enumerate() {
                    let line = &picture[clamped(y + dy) * side..][..side];
                    for (dx, weight) in weights.iter().enumerate() {
                        sum += line[clamped(x + dx)] * weight;
                    }
                }
                *out = sum;
            }
        }
    })
}

fn reduce(bench: &Bench) -> Result<Timing> {
    let n = size(bench, 1 << 20, 256);
    let data = fractions(1, n);
    bench.run(
        NdRange::new([n]).with_local([256]),
        &[input(&data), Output, Local(1024)],
        n / 256,
        |sums: &mut [f32]| {
            sums.iter_mut().zip(data.chunks_exact(256)).for_each(|(sum, group)| *sum = group.iter().sum());
        },
    )
}

fn histogram(bench: &Bench) -> Result<Timing> {
    let items = size(bench, 1 << 16, 256);
    let data = bytes(1, items * size(bench, 64, 1));
    bench.run(
        NdRange::new([items]).with_local([256]),
        &[input(&data), Output, int(data.len())],
        256,
        |bins: &mut [u32]| {
            let bins = &mut bins[..256];
            data.iter().for_each(|&byte| bins[usize::from(byte)] += 1);
        },
    )
}

fn spmv(bench: &Bench) -> Result<Timing> {
    let rows = size(bench, 1 << 16, 64);
    let starts = starts(ints(1, rows, 4..29));
    let entries = starts[rows] as usize;
    let (columns, values, x) = (ints::<u32>(2, entries, 0..rows as i64), fractions(3, entries), fractions(4, rows));
    let args = [input(&starts), input(&columns), input(&values), input(&x), Output];
    bench.run(NdRange::new([rows]).with_local([64]), &args, rows, |y: &mut [f32]| {
        for (y, ends) in y.iter_mut().zip(starts.windows(2)) {
            let row = ends[0] as usize..ends[1] as usize;
            *y = values[row.clone()].iter().zip(&columns[row]).map(|(value, &column)| value * x[column as usize]).sum();
        }
    })
}

fn chacha(bench: &Bench) -> Result<Timing> {
    #[inline(always)]
    fn quarter(s: &mut [u32; 16], a: usize, b: usize, c: usize, d: usize) {
        for (sum, addend, mixed, by) in [(a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)] {
            s[sum] = s[sum].wrapping_add(s[addend]);
            s[mixed] = (s[mixed] ^ s[sum]).rotate_left(by);
        }
    }
    let blocks = size(bench, 1 << 16, 16);
    let seed: Vec<u32> = ints(1, 16, 0..1 << 32);
    bench.run(blocks, &[input(&seed), Output], 16 * blocks, |out| {
        for (block, out) in (0..).zip(out.as_chunks_mut::<16>().0) {
            let mut start: [u32; 16] = from_fn(|at| seed[at]);
            start[12] = start[12].wrapping_add(block);
            let mut s = start;
            for _ in 0..10 {
                quarter(&mut s, 0, 4, 8, 12);
                quarter(&mut s, 1, 5, 9, 13);
                quarter(&mut s, 2, 6, 10, 14);
                quarter(&mut s, 3, 7, 11, 15);
                quarter(&mut s, 0, 5, 10, 15);
                quarter(&mut s, 1, 6, 11, 12);
                quarter(&mut s, 2, 7, 8, 13);
                quarter(&mut s, 3, 4, 9, 14);
            }
            *out = from_fn(|at| s[at].wrapping_add(start[at]));
        }
    })
}

fn transpose(bench: &Bench) -> Result<Timing> {
    let side = size(bench, 1024, 16);
    let matrix = fractions(1, side * side);
    bench.run(tiles(side), &[input(&matrix), Output, int(side)], side * side, |out| {
        for top in (0..side).step_by(16) {
            for left in (0..side).step_by(16) {
                let tile: [[f32; 16]; 16] = from_fn(|y| from_fn(|x| matrix[(top + y) * side + left + x]));
                for y in 0..16 {
                    out[(left + y) * side + top..][..16].copy_from_slice(&tile.map(|row| row[y]));
                }
            }
        }
    })
}

fn fir_q15(bench: &Bench) -> Result<Timing> {
    let n = size(bench, 1 << 18, 64);
    let (samples, taps) = (ints::<i16>(1, n + 48, -32768..32768), ints::<i16>(2, black_box(48), -1200..1200));
    bench.run(n, &[input(&samples), input(&taps), Output, int(taps.len())], n, |out| {
        for (out, window) in out.iter_mut().zip(samples.windows(taps.len())) {
            let sum: i32 = window.iter().zip(&taps).map(|(&sample, &tap)| i32::from(sample) * i32::from(tap)).sum();
            *out = (sum >> 15).clamp(-32768, 32767) as i16;
        }
    })
}

/// Sets each inner cell of a square grid from the three cells above it, the three level with it and the three below.
fn stencil<T>(grid: &[T], out: &mut [T], side: usize, cell: impl Fn(&[T], &[T], &[T]) -> T) {
    for y in 1..side - 1 {
        let [up, mid, down] = [y - 1, y, y + 1].map(|y| grid[y * side..][..side].windows(3));
        for (((out, up), mid), down) in out[y * side + 1..].iter_mut().zip(up).zip(mid).zip(down) {
            *out = cell(up, mid, down);
        }
    }
}

fn sobel(bench: &Bench) -> Result<Timing> {
    let side = size(bench, 1024, 8);
    let picture = bytes(1, side * side);
    let weighted = |a: u8, b: u8, c: u8| i32::from(a) + 2 * i32::from(b) + i32::from(c);
    bench.run([side, side], &[input(&picture), Output, int(side)], side * side, |out| {
        stencil(&picture, out, side, |up, mid, down| {
            let gx = weighted(up[2], mid[2], down[2]) - weighted(up[0], mid[0], down[0]);
            let gy = weighted(down[0], down[1], down[2]) - weighted(up[0], up[1], up[2]);
            (gx.abs() + gy.abs()).min(255) as u8
        });
    })
}

fn fft_pass(bench: &Bench) -> Result<Timing> {
    let (n, span) = (size(bench, 1 << 20, 128), size(bench, 1024, 16));
    let signal = fractions(1, 2 * n);
    let (evens, odds) = signal.as_chunks::<2>().0.split_at(n / 2);
    bench.run(n / 2, &[input(&signal), Output, int(span)], 2 * n, |out| {
        let out = out.as_chunks_mut::<2>().0;
        for (i, (even, odd)) in evens.iter().zip(odds).enumerate() {
            let k = i & (span - 1);
            let (sin, cos) = (-PI * k as f32 / span as f32).sin_cos();
            let turned = [odd[0] * cos - odd[1] * sin, odd[0] * sin + odd[1] * cos];
            out[2 * i - k] = [even[0] + turned[0], even[1] + turned[1]];
            out[2 * i - k + span] = [even[0] - turned[0], even[1] - turned[1]];
        }
    })
}

fn jacobi_f64(bench: &Bench) -> Result<Timing> {
    let side = size(bench, 1024, 32);
    let grid: Vec<f64> = fractions(1, side * side).into_iter().map(f64::from).collect();
    bench.run(NdRange::new([side, side]).with_local([32, 8]), &[input(&grid), Output, int(side)], side * side, |out| {
        stencil(&grid, out, side, |up, mid, down| 0.25 * (mid[0] + mid[2] + up[1] + down[1]));
    })
}
