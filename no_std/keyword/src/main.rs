//! Runs a keyword spotter's front end on Embassy, beside a task that must run within each millisecond. Both are on one
//! cooperative executor, so the task is on time only because launches give way between slices.
//!
//! `cargo run --release` starts it on QEMU's Cortex-M4F, whose clock then counts instructions, 62.5 million a second.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

mod front_end;
mod periodic;
mod reference;

use embassy_executor::Spawner;
use semihosting::{println, process};
use spirloom::Error;

use front_end::{FrontEnd, SAMPLES};

const FRAMES: usize = 4;
/// The steps that a launch runs for before it gives way. They take at most 5,500 + 45 x 500 instructions, and the task
/// may have to wait for two slices, which is within its period of 62,500.
const SLICE: u64 = 500;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    process::exit(101)
}

#[embassy_executor::main]
async fn main(spawner: Spawner) {
    spawner.spawn(periodic::task().expect("there is only one"));
    let passed = listen().await.inspect_err(|error| println!("error: {error}"));
    println!("stack: {} bytes", cortex_m_stack::stack_size() - cortex_m_stack::stack_painted());
    process::exit(if matches!(passed, Ok(true)) { 0 } else { 1 })
}

async fn listen() -> Result<bool, Error> {
    let mut front_end = FrontEnd::new();
    let frames: [[f32; SAMPLES]; FRAMES] = core::array::from_fn(microphone);
    let (mut is_as_expected, mut is_right) = (true, true);
    // Without slices the task is late, which shows that lateness would be seen.
    for (how, slice, is_on_time) in [("in slices", SLICE, true), ("in one piece", u64::MAX, false)] {
        periodic::start();
        for frame in &frames {
            front_end.hear(frame, slice).await?;
        }
        let periodic::Record { periods, late, longest_wait } = periodic::stop().await;
        println!("{how}: late in {late} of {periods} periods, and the longest wait was {longest_wait} us");
        is_as_expected &= (late == 0) == is_on_time;
        is_right &= reference::agrees(&frames[FRAMES - 1], &front_end);
    }
    println!("the results are {}", if is_right { "right" } else { "wrong" });
    Ok(is_as_expected && is_right)
}

/// A rising tone.
fn microphone(frame: usize) -> [f32; SAMPLES] {
    core::array::from_fn(|i| libm::sinf((i * (i + 40 * frame)) as f32 / 200.0))
}
