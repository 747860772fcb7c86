//! Counts instructions under `-icount shift=0`, where QEMU's clock advances a nanosecond for each. The counts of whole
//! kernels take in setting the arguments and starting the launch. `cargo run --release` prints them, and fails if one
//! misses its target.

#![no_std]
#![no_main]

mod builds;
mod keyword;
mod races;
mod slices;

use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cortex_m::peripheral::{SYST, syst::SystClkSource};
use semihosting::{println, process};
use spirloom::{Context, Queue};

const WORKING_MEMORY: usize = 16 << 10;
/// The board's clock runs at 25 MHz.
const INSTRUCTIONS_PER_TICK: u32 = 40;

static HAS_MISSED: AtomicBool = AtomicBool::new(false);

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: this runs once, before anything is allocated.
    unsafe { builds::start_heap() };
    builds::measure();
    let mut timer = cortex_m::Peripherals::take().unwrap().SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(0xff_ffff);
    timer.enable_counter();
    let mut memory = [core::mem::MaybeUninit::uninit(); WORKING_MEMORY];
    let mut queue = Queue::with_memory(&Context::default(), &mut memory);
    races::race_fir(&mut queue);
    races::race_sobel(&mut queue);
    races::race_conv1d(&mut queue);
    keyword::race_fft(&mut queue);
    slices::measure(&mut memory);
    if HAS_MISSED.load(Relaxed) {
        process::exit(1);
    }
    println!("every target is met");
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

fn hold(instructions: u32, target: u32) {
    if instructions > target {
        println!("  {instructions} instructions are over the target of {target}");
        HAS_MISSED.store(true, Relaxed);
    }
}

/// Reports a count, which may be at most `target` times that of its rival.
fn compare(name: &str, instructions: u32, (rival, rivals): (&str, u32), target: f32) {
    let tenths = (instructions * 10 + rivals / 2) / rivals;
    println!("{name}: {instructions} instructions, {rival} {rivals}, {}.{}x", tenths / 10, tenths % 10);
    hold(instructions, (rivals as f32 * target) as u32);
}
