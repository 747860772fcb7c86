//! Kernels that are as unlike the first sixteen as can be. Each source in `benches/varied` says what it stresses.

use std::array::from_fn;
use std::hint::black_box;

use spirloom::{ChannelOrder, ChannelType, ImageDesc, ImageFormat, ImageType, NdRange};

use crate::data::{bytes, floats, fractions, ints, starts};
use crate::harness::Argument::{Image, Output};
use crate::harness::{Bench, Result, Timing, Workload, borrow, input, int, value};

pub const FOLDER: &str = "benches/varied";

pub const WORKLOADS: &[(&str, Workload)] = &[
    ("deltas", deltas),
    ("to_planes", to_planes),
    ("warp", warp),
    ("crc32", crc32),
    ("blend", blend),
    ("project", project),
    ("median", median),
    ("bezier", bezier),
    ("recolour", recolour),
    ("search", search),
    ("collatz", collatz),
    ("skewed_sums", skewed_sums),
    ("smooth_rows", smooth_rows),
    ("dct", dct),
    ("block_scan", block_scan),
    ("standardise", standardise),
    ("diffuse", diffuse),
    ("tally", tally),
    ("checksum", checksum),
    ("bounce", bounce),
    ("machine", machine),
    ("tone", tone),
    ("soften", soften),
];

const MANY: usize = 1 << 20;
const SOME: usize = 1 << 18;
const FEW: usize = 1 << 16;

fn fill<T>(out: &mut [T], values: impl Iterator<Item = T>) {
    out.iter_mut().zip(values).for_each(|(out, value)| *out = value);
}

fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// Sets each cell of a square from its column and row.
fn paint<T>(out: &mut [T], side: usize, cell: impl Fn(usize, usize) -> T) {
    for (y, row) in out.chunks_exact_mut(side).enumerate() {
        fill(row, (0..side).map(|x| cell(x, y)));
    }
}

fn deltas(bench: &Bench) -> Result<Timing> {
    let samples: Vec<i16> = ints(1, MANY + 1, -32768..32768);
    bench.run(MANY, &[input(&samples), Output], MANY, |out| {
        fill(out, samples.windows(2).map(|pair| pair[1].wrapping_sub(pair[0])).map(|d| (d << 1 ^ d >> 15) as u16));
    })
}

fn to_planes(bench: &Bench) -> Result<Timing> {
    let (pixels, channels) = black_box((640 * 480, 3));
    let picture = bytes(1, pixels * channels);
    bench.run(picture.len(), &[input(&picture), Output, int(pixels), int(channels)], picture.len(), |planes| {
        for (channel, plane) in planes.chunks_exact_mut(pixels).enumerate() {
            fill(plane, picture.chunks_exact(channels).map(|pixel| f32::from(pixel[channel]) / 256.0));
        }
    })
}

fn warp(bench: &Bench) -> Result<Timing> {
    let (side, (sin, cos)) = black_box((512, 0.4f32.sin_cos()));
    let (picture, middle) = (fractions(1, side * side), (side / 2) as f32);
    bench.run([side, side], &[input(&picture), Output, int(side), value(cos), value(sin)], side * side, |out| {
        paint(out, side, |x, y| {
            let (x, y) = (x as f32 - middle, y as f32 - middle);
            let (u, v) = (x * cos - y * sin + middle, x * sin + y * cos + middle);
            let (left, top) = (u as usize, v as usize);
            if u < 0.0 || v < 0.0 || left >= side - 1 || top >= side - 1 {
                return 0.0;
            }
            let across = |at: usize| mix(picture[at], picture[at + 1], u - left as f32);
            mix(across(top * side + left), across((top + 1) * side + left), v - top as f32)
        });
    })
}

fn soften(bench: &Bench) -> Result<Timing> {
    let side = black_box(512);
    let (picture, format) = (bytes(1, 4 * side * side), ImageFormat::new(ChannelOrder::Rgba, ChannelType::Unorm8)?);
    let image = Image(ImageDesc::new(ImageType::Image2d, format, [side, side, 1]), borrow(&picture));
    let pixels = picture.as_chunks::<4>().0;
    let at = |x: usize, y: usize| pixels[y.min(side - 1) * side + x.min(side - 1)].map(|byte| f32::from(byte) / 255.0);
    bench.run([side, side], &[image, Output], picture.len(), |out| {
        paint(out.as_chunks_mut::<4>().0, side, |x, y| {
            let around = [at(x.saturating_sub(1), y), at(x + 1, y), at(x, y.saturating_sub(1)), at(x, y + 1)];
            let middle = at(x, y);
            from_fn(|c| 0.5 * middle[c] + 0.125 * around.iter().map(|pixel| pixel[c]).sum::<f32>())
        });
    })
}

fn crc32(bench: &Bench) -> Result<Timing> {
    let table: [u32; 256] = from_fn(|byte| (0..8).fold(byte as u32, |crc, _| crc >> 1 ^ ((crc & 1) * 0xedb8_8320)));
    let (packets, length) = (bytes(1, MANY), black_box(128));
    bench.run(MANY / length, &[input(&packets), input(&table), Output, int(length)], MANY / length, |out| {
        let step = |crc: u32, byte: &u8| table[usize::from(crc as u8 ^ byte)] ^ crc >> 8;
        fill(out, packets.chunks_exact(length).map(|packet| !packet.iter().fold(!0, step)));
    })
}

fn blend(bench: &Bench) -> Result<Timing> {
    let (over, under) = (bytes(1, 4 * SOME), bytes(2, 4 * SOME));
    bench.run(SOME, &[input(&over), input(&under), Output], 4 * SOME, |out| {
        let pixels = over.as_chunks::<4>().0.iter().zip(under.as_chunks::<4>().0);
        let blended = pixels.map(|(a, b)| {
            let (a, b) = (a.map(u16::from), b.map(u16::from));
            from_fn(|at| ((a[at] * a[3] + b[at] * (255 - a[3])) / 255) as u8)
        });
        fill(out.as_chunks_mut::<4>().0, blended);
    })
}

fn project(bench: &Bench) -> Result<Timing> {
    let (points, matrix) = (fractions(1, 3 * SOME), floats(2, 16, 0.5..2.0));
    let m: [f32; 16] = from_fn(|at| matrix[at]);
    bench.run(SOME, &[input(&points), input(&matrix), Output], 4 * SOME, |out| {
        let projected = points.as_chunks().0.iter().map(|[x, y, z]| {
            let q: [f32; 4] = from_fn(|at| m[at] * x + m[4 + at] * y + m[8 + at] * z + m[12 + at]);
            q.map(|component| component / q[3])
        });
        fill(out.as_chunks_mut().0, projected);
    })
}

fn median(bench: &Bench) -> Result<Timing> {
    let samples: Vec<i32> = ints(1, FEW + 8, -1000..1000);
    bench.run(FEW, &[input(&samples), Output], FEW, |out| {
        let medians = samples.windows(9).map(|window| {
            let mut sorted: [i32; 9] = from_fn(|at| window[at]);
            sorted.sort_unstable();
            sorted[4]
        });
        fill(out, medians);
    })
}

fn bezier(bench: &Bench) -> Result<Timing> {
    let controls: Vec<f64> = fractions(1, black_box(12)).into_iter().map(f64::from).collect();
    bench.run(FEW, &[input(&controls), Output, int(controls.len())], FEW, |out| {
        for (i, out) in out.iter_mut().enumerate() {
            let (t, mut points) = (i as f64 / FEW as f64, [0.0; 16]);
            points[..controls.len()].copy_from_slice(&controls);
            for left in (1..controls.len()).rev() {
                (0..left).for_each(|k| points[k] += (points[k + 1] - points[k]) * t);
            }
            *out = points[0];
        }
    })
}

fn recolour(bench: &Bench) -> Result<Timing> {
    let (picture, table) = (bytes(1, MANY), bytes(2, 256));
    bench.run(MANY, &[input(&picture), input(&table), Output], MANY, |out| {
        let table = &table[..256];
        fill(out, picture.iter().map(|&byte| table[usize::from(byte)]));
    })
}

fn search(bench: &Bench) -> Result<Timing> {
    let sorted = starts(ints(1, 100_000, 1..20));
    let keys: Vec<u32> = ints(2, FEW, 0..1_000_000);
    bench.run(FEW, &[input(&sorted), input(&keys), Output, int(sorted.len())], FEW, |out| {
        fill(out, keys.iter().map(|key| sorted.partition_point(|entry| entry < key) as u32));
    })
}

fn collatz(bench: &Bench) -> Result<Timing> {
    bench.run(FEW, &[Output], FEW, |out: &mut [u32]| {
        for (mut x, out) in (1u64..).zip(out) {
            let mut steps = 0;
            while x != 1 {
                (x, steps) = (if x & 1 == 1 { 3 * x + 1 } else { x >> 1 }, steps + 1);
            }
            *out = steps;
        }
    })
}

fn skewed_sums(bench: &Bench) -> Result<Timing> {
    let starts = starts(ints::<u32>(1, FEW, 0..400).into_iter().map(|draw| if draw == 0 { 3000 } else { draw % 8 }));
    let values: Vec<u32> = ints(2, starts[FEW] as usize, 0..1000);
    bench.run(FEW, &[input(&starts), input(&values), Output], FEW, |out| {
        let rows = starts.windows(2).map(|ends| &values[ends[0] as usize..ends[1] as usize]);
        fill(out, rows.map(|row| row.iter().fold(0u32, |hash, &value| hash.wrapping_mul(31).wrapping_add(value))));
    })
}

fn smooth_rows(bench: &Bench) -> Result<Timing> {
    let (table, width) = (fractions(1, MANY), black_box(128));
    bench.run(NdRange::new([MANY / width]).with_local([1]), &[input(&table), Output, int(width)], MANY, |out| {
        for (out, row) in out.chunks_exact_mut(width).zip(table.chunks_exact(width)) {
            let mut level = 0.0;
            for (out, &sample) in out.iter_mut().zip(row) {
                level = mix(level, sample, 0.125);
                *out = level;
            }
        }
    })
}

fn dct(bench: &Bench) -> Result<Timing> {
    type Block = [[f32; 8]; 8];
    let side = black_box(512);
    let picture = fractions(1, side * side);
    let basis: Block = from_fn(|u| from_fn(|k| (((2 * k + 1) * u) as f32 * std::f32::consts::PI / 16.0).cos()));
    let range = NdRange::new([side, side]).with_local([8, 8]);
    bench.run(range, &[input(&picture), input(&basis), Output], side * side, |out| {
        for corner in (0..side).step_by(8).flat_map(|top| (top * side..(top + 1) * side).step_by(8)) {
            let block: Block = from_fn(|y| from_fn(|x| picture[corner + y * side + x]));
            let rows: Block = from_fn(|y| from_fn(|x| (0..8).map(|k| block[y][k] * basis[x][k]).sum()));
            for (y, wave) in basis.iter().enumerate() {
                let line: [f32; 8] = from_fn(|x| (0..8).map(|k| rows[k][x] * wave[k]).sum());
                out[corner + y * side..][..8].copy_from_slice(&line);
            }
        }
    })
}

fn block_scan(bench: &Bench) -> Result<Timing> {
    let counts: Vec<u32> = ints(1, SOME, 0..100);
    bench.run(NdRange::new([SOME]).with_local([1024]), &[input(&counts), Output], SOME, |out| {
        for (out, block) in out.chunks_exact_mut(1024).zip(counts.chunks_exact(1024)) {
            let mut sum = 0;
            for (out, count) in out.iter_mut().zip(block) {
                sum += count;
                *out = sum;
            }
        }
    })
}

fn standardise(bench: &Bench) -> Result<Timing> {
    let columns = black_box(3);
    let (table, mean, scale) = (fractions(1, columns * SOME), fractions(2, columns), fractions(3, columns));
    bench.run([columns, SOME], &[input(&table), input(&mean), input(&scale), Output], table.len(), |out| {
        for (out, row) in out.chunks_exact_mut(columns).zip(table.chunks_exact(columns)) {
            fill(out, row.iter().zip(&mean).zip(&scale).map(|((x, mean), scale)| (x - mean) * scale));
        }
    })
}

fn diffuse(bench: &Bench) -> Result<Timing> {
    let (side, depth) = black_box((8, 8192));
    let (layer, f) = (side * side, fractions(1, side * side * depth));
    let range = NdRange::new([side - 2, side - 2, depth - 2]).with_offset([1, 1, 1]);
    bench.run(range, &[input(&f), Output, int(side)], f.len(), |out| {
        for z in 1..depth - 1 {
            for row in (1..side - 1).map(|y| z * layer + y * side) {
                for at in row + 1..row + side - 1 {
                    let around = f[at - 1] + f[at + 1] + f[at - side] + f[at + side] + f[at - layer] + f[at + layer];
                    out[at] = around - 6.0 * f[at];
                }
            }
        }
    })
}

fn tally(bench: &Bench) -> Result<Timing> {
    let (keys, amounts) = (ints::<u16>(1, MANY, 0..4096), ints::<u32>(2, MANY, 0..100));
    bench.run(MANY, &[input(&keys), input(&amounts), Output], 4097, |totals: &mut [u32]| {
        for (&key, &amount) in keys.iter().zip(&amounts) {
            totals[1 + usize::from(key)] += amount;
            totals[0] += u32::from(amount > 90);
        }
    })
}

fn checksum(bench: &Bench) -> Result<Timing> {
    let data = bytes(1, SOME);
    bench.run(1, &[input(&data), Output, int(SOME)], 1, |out| {
        out[0] = data.iter().fold(2_166_136_261u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(16_777_619));
    })
}

fn bounce(bench: &Bench) -> Result<Timing> {
    let (balls, dt) = (fractions(1, 3 * SOME), 0.25f32);
    bench.run(SOME, &[input(&balls), Output, value(dt)], 3 * SOME, |out| {
        let moved = balls.as_chunks().0.iter().map(|&[height, speed, drag]| {
            let speed = speed - (9.8 + drag * speed) * dt;
            let height = height + speed * dt;
            if height < 0.0 { [-height, speed * -0.75, drag] } else { [height, speed, drag] }
        });
        fill(out.as_chunks_mut().0, moved);
    })
}

fn machine(bench: &Bench) -> Result<Timing> {
    let (items, length) = black_box((15_000, 32));
    let program: Vec<u8> = ints(1, items * length, 0..6);
    let step = |(a, b): (u32, u32), opcode: &u8| match opcode {
        0 => (a.wrapping_add(b), b),
        1 => (a, b ^ a >> 3),
        2 => (a.wrapping_mul(2_654_435_761), b),
        3 => (a, b.rotate_left(7).wrapping_add(1)),
        4 => (a.min(b), b),
        _ => (a, b.wrapping_sub(a)),
    };
    bench.run(items, &[input(&program), Output, int(length)], items, |out| {
        fill(out, (0..items).map(|i| program[i..].iter().step_by(items).fold((i as u32, 1), step)).map(|(a, b)| a ^ b));
    })
}

fn tone(bench: &Bench) -> Result<Timing> {
    let (levels, gamma) = (floats(1, SOME, 0.0..4.0), black_box(0.45f32));
    bench.run(SOME, &[input(&levels), Output, value(gamma)], SOME, |out| {
        fill(out, levels.iter().map(|x| x.powf(gamma) + x.tanh() * x.atan2(gamma) + (x + 1.0).log2()));
    })
}
