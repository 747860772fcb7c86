//! Runs two kernels that `build.rs` lowered into flash: a filter, in slices between other work, and a reduction with
//! barriers. There is no allocator. `cargo run --release` starts it on QEMU's micro:bit.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use semihosting::{println, process};
use spirloom::{Buffer, Context, Error, NdRange, Queue, Sizing, Status};

mod kernels {
    spirloom::include_bindings!("kernels.rs");
}

const TAPS: [i16; 8] = [-1200, 1800, 6400, 9384, 9384, 6400, 1800, -1200];
const OUTPUTS: usize = 128;
const GROUP: usize = 32;
const GROUPS: usize = 4;

/// Enough for either kernel.
const WORKING_MEMORY: usize = {
    let filter = kernels::fir_q15::working_memory(Sizing::lanes(32));
    let sizing = Sizing::lanes(GROUP).with_group([GROUP, 1, 1]).with_local(size_of::<[f32; GROUP]>());
    let reduce = kernels::reduce::working_memory(sizing);
    if filter > reduce { filter } else { reduce }
};

/// What the kernels read and write.
struct Data {
    samples: [i16; OUTPUTS + TAPS.len() - 1],
    filtered: [i16; OUTPUTS],
    readings: [f32; GROUP * GROUPS],
    sums: [f32; GROUPS],
}

/// Leaving the message unread keeps several kilobytes of text out of the image.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    process::exit(101)
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut data = Data { samples: [0; _], filtered: [0; _], readings: [0.0; _], sums: [0.0; _] };
    data.samples.iter_mut().zip(0..).for_each(|(sample, i)| *sample = (i * i * 97) as i16);
    data.readings.iter_mut().zip(0u16..).for_each(|(reading, i)| *reading = i.into());
    let mut memory = [core::mem::MaybeUninit::uninit(); WORKING_MEMORY];
    let mut queue = Queue::with_memory(&Context::default(), &mut memory);
    for task in [filter, reduce] {
        if let Err(error) = &task(&mut queue, &mut data) {
            if cfg!(feature = "messages") {
                println!("error: {error}");
            } else {
                println!("a launch failed; build with `--features messages` to see why");
            }
            process::exit(1);
        }
    }

    let stack = cortex_m_stack::stack_size() as usize - cortex_m_stack::stack_painted() as usize;
    println!("stack: {stack} bytes, with {} of buffers and {WORKING_MEMORY} of working memory", size_of::<Data>());
    process::exit(if is_right(&data) { 0 } else { 1 })
}

/// Advances a launch a slice at a time, as a main loop would that has other things to attend to.
#[inline(never)]
fn filter(queue: &mut Queue, data: &mut Data) -> Result<(), Error> {
    let (samples, taps) = (Buffer::read_only(&data.samples)?, Buffer::read_only(&TAPS)?);
    let filtered = Buffer::borrowed(&mut data.filtered);
    let kernel = kernels::fir_q15(&samples, &taps, &filtered, TAPS.len() as i32)?;

    let mut launch = queue.start(&kernel, OUTPUTS)?;
    while launch.advance(2000)? == Status::Running {
        let (done, total) = launch.progress();
        println!("fir_q15: {done} of {total} done, and the main loop has a turn");
    }
    Ok(())
}

#[inline(never)]
fn reduce(queue: &mut Queue, data: &mut Data) -> Result<(), Error> {
    let (readings, sums) = (Buffer::read_only(&data.readings)?, Buffer::borrowed(&mut data.sums));
    let kernel = kernels::reduce(&readings, &sums, size_of::<[f32; GROUP]>())?;
    queue.run(&kernel, NdRange::new([GROUP * GROUPS]).with_local([GROUP]))?;
    Ok(())
}

/// Does the same work in plain Rust. The readings are small whole numbers, so their sum is exact in any order.
fn is_right(data: &Data) -> bool {
    let dot = |window: &[i16]| window.iter().zip(TAPS).map(|(&a, b)| i32::from(a) * i32::from(b)).sum::<i32>();
    let filtered = data.samples.windows(TAPS.len()).map(|window| (dot(window) >> 15).clamp(-32768, 32767) as i16);
    let sums = data.readings.chunks(GROUP).map(|group| group.iter().sum::<f32>().to_bits());
    let is_right = filtered.eq(data.filtered.iter().copied()) && sums.eq(data.sums.map(f32::to_bits));
    println!("the results are {}", if is_right { "right" } else { "wrong" });
    is_right
}
