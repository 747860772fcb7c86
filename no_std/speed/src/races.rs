//! Lowered kernels beside the same loops in plain Rust.

use core::{array, hint::black_box};

use spirloom::{Buffer, Error, Program, Queue};

use crate::{compare, count, keyword, noise};

static FIR: Program = spirloom::include_program!("fir_q15.rs");
static SOBEL: Program = spirloom::include_program!("sobel.rs");

const OUTPUTS: usize = 4096;
const TAPS: usize = 32;
const SIZE: usize = 128;

fn race<T: PartialEq>(
    name: &str,
    target: f32,
    [mut a, mut b]: [T; 2],
    plain: impl FnOnce(&mut T),
    kernel: impl FnOnce(&mut T) -> Result<(), Error>,
) {
    let (native, interpreted) = (count(|| plain(&mut a)), count(|| kernel(&mut b).unwrap()));
    assert!(a == b, "{name} gives other results than plain Rust");
    compare(name, interpreted, ("plain Rust", native), target);
}

#[inline(never)]
pub fn race_fir(queue: &mut Queue) {
    let samples: [i16; OUTPUTS + TAPS - 1] = array::from_fn(|i| noise(i) as i16);
    let taps: [i16; TAPS] = array::from_fn(|i| noise(i + 1) as i16 / 8);
    let plain = |out: &mut [i16; OUTPUTS]| fir(black_box(&samples), black_box(&taps), black_box(out));
    race("fir_q15", 3.0, [[0; OUTPUTS]; 2], plain, |out| {
        let (samples, taps, out) = (Buffer::read_only(&samples)?, Buffer::read_only(&taps)?, Buffer::borrowed(out));
        let mut kernel = FIR.kernel("fir_q15")?;
        kernel.set_arg(0, &samples)?;
        kernel.set_arg(1, &taps)?;
        kernel.set_arg(2, &out)?;
        kernel.set_arg(3, TAPS as i32)?;
        queue.run(&kernel, OUTPUTS).map(drop)
    });
}

#[inline(never)]
fn fir(samples: &[i16], taps: &[i16], out: &mut [i16]) {
    for (window, out) in samples.windows(taps.len()).zip(out) {
        let sum = window.iter().zip(taps).fold(0i32, |sum, (&a, &b)| sum.wrapping_add(i32::from(a) * i32::from(b)));
        *out = (sum >> 15).clamp(-32768, 32767) as i16;
    }
}

#[inline(never)]
pub fn race_sobel(queue: &mut Queue) {
    let picture: [u8; SIZE * SIZE] = array::from_fn(|i| noise(i) as u8 / 4);
    let plain = |out: &mut [u8; SIZE * SIZE]| sobel(black_box(&picture), black_box(out), black_box(SIZE));
    race("sobel", 2.5, [[1; SIZE * SIZE]; 2], plain, |out| {
        let (picture, out) = (Buffer::read_only(&picture)?, Buffer::borrowed(out));
        let mut kernel = SOBEL.kernel("sobel")?;
        kernel.set_arg(0, &picture)?;
        kernel.set_arg(1, &out)?;
        kernel.set_arg(2, SIZE as i32)?;
        queue.run(&kernel, [SIZE, SIZE]).map(drop)
    });
}

/// The kernel's body, in a loop over its work-items.
#[inline(never)]
fn sobel(picture: &[u8], out: &mut [u8], size: usize) {
    for y in 0..size {
        for x in 0..size {
            let at = y * size + x;
            if x == 0 || y == 0 || x == size - 1 || y == size - 1 {
                out[at] = 0;
                continue;
            }
            let (pixel, up, down) = (|at: usize| i32::from(picture[at]), at - size, at + size);
            let gx = pixel(up + 1) + 2 * pixel(at + 1) + pixel(down + 1)
                - pixel(up - 1)
                - 2 * pixel(at - 1)
                - pixel(down - 1);
            let gy =
                pixel(down - 1) + 2 * pixel(down) + pixel(down + 1) - pixel(up - 1) - 2 * pixel(up) - pixel(up + 1);
            out[at] = (gx.abs() + gy.abs()).min(255) as u8;
        }
    }
}

#[inline(never)]
pub fn race_conv1d(queue: &mut Queue) {
    let layer = keyword::Layer::new();
    let plain = |out: &mut keyword::Activations| conv1d(black_box(&layer), black_box(out));
    race("conv1d", 4.0, [[0; _]; 2], plain, |out| layer.run(queue, out, u64::MAX).map(drop));
}

#[inline(never)]
fn conv1d(layer: &keyword::Layer, out: &mut [i8]) {
    let (channels, span) = (layer.channels as usize, (layer.taps * layer.channels) as usize);
    for ((weights, &bias), out) in layer.weights.chunks(span).zip(&layer.biases).zip(out.chunks_mut(keyword::FRAMES)) {
        for (window, out) in layer.input.windows(span).step_by(channels).zip(out) {
            let sum = window.iter().zip(weights).fold(bias, |sum, (&a, &b)| sum + i32::from(a) * i32::from(b));
            *out = (((i64::from(sum) * i64::from(layer.multiplier)) >> layer.shift) as i32).clamp(-128, 127) as i8;
        }
    }
}
