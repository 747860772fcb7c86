//! Counts instructions under `-icount shift=0`, where QEMU's clock advances a nanosecond for each. The counts take in
//! setting the arguments and starting the launch. `cargo run --release` prints them.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use core::{array, hint::black_box};

use cortex_m::peripheral::{SYST, syst::SystClkSource};
use semihosting::{println, process};
use spirloom::{Buffer, Context, Error, Program, Queue};

static FIR: Program = spirloom::include_program!("fir_q15.rs");
static SOBEL: Program = spirloom::include_program!("sobel.rs");

const WORKING_MEMORY: usize = 16 << 10;
const OUTPUTS: usize = 4096;
const TAPS: usize = 32;
const SIZE: usize = 128;
/// The board's clock runs at 25 MHz.
const INSTRUCTIONS_PER_TICK: u32 = 40;

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut timer = cortex_m::Peripherals::take().unwrap().SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(0xff_ffff);
    timer.enable_counter();
    let mut memory = [core::mem::MaybeUninit::uninit(); WORKING_MEMORY];
    let mut queue = Queue::with_memory(&Context::default(), &mut memory);
    race_fir(&mut queue);
    race_sobel(&mut queue);
    process::exit(0)
}

fn noise(i: usize) -> u32 {
    (i as u32).wrapping_mul(0x9e37_79b9) >> 13
}

fn count(work: impl FnOnce()) -> u32 {
    let start = SYST::get_current();
    work();
    (start.wrapping_sub(SYST::get_current()) & 0xff_ffff) * INSTRUCTIONS_PER_TICK
}

fn race<T: PartialEq>(
    name: &str,
    [mut a, mut b]: [T; 2],
    plain: impl FnOnce(&mut T),
    kernel: impl FnOnce(&mut T) -> Result<(), Error>,
) {
    let (native, interpreted) = (count(|| plain(&mut a)), count(|| kernel(&mut b).unwrap()));
    assert!(a == b, "{name} gives other results than plain Rust");
    let tenths = (interpreted * 10 + native / 2) / native;
    println!("{name}: {interpreted} instructions, plain Rust {native}, {}.{}x", tenths / 10, tenths % 10);
}

#[inline(never)]
fn race_fir(queue: &mut Queue) {
    let samples: [i16; OUTPUTS + TAPS - 1] = array::from_fn(|i| noise(i) as i16);
    let taps: [i16; TAPS] = array::from_fn(|i| noise(i + 1) as i16 / 8);
    let plain = |out: &mut [i16; OUTPUTS]| fir(black_box(&samples), black_box(&taps), black_box(out));
    race("fir_q15", [[0; OUTPUTS]; 2], plain, |out| {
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
fn race_sobel(queue: &mut Queue) {
    let picture: [u8; SIZE * SIZE] = array::from_fn(|i| noise(i) as u8 / 4);
    let plain = |out: &mut [u8; SIZE * SIZE]| sobel(black_box(&picture), black_box(out), black_box(SIZE));
    race("sobel", [[1; SIZE * SIZE]; 2], plain, |out| {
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
