//! The longest slices of the keyword kernels, and of kernels that are made to have long ones.

use core::array;
use core::mem::MaybeUninit;

use semihosting::println;
use spirloom::{Buffer, Context, Error, Launch, NdRange, Program, Queue, Status};

use crate::{count, hold, keyword, noise};

static AWKWARD: Program = spirloom::include_program!("slices.rs");

const STEPS: [u64; 3] = [1, 100, 1000];
const WIDTHS: [usize; 4] = [1, 8, 96, 128];
const ITEMS: usize = 384;

/// The most instructions in a slice, as `docs/embedding.md` states it.
fn bound(steps: u64) -> u32 {
    5500 + 45 * steps as u32
}

/// Runs a launch to its end, and gives the instructions of its longest slice.
pub fn longest(mut launch: Launch, steps: u64) -> Result<u32, Error> {
    let (mut status, mut most) = (Ok(Status::Running), 0);
    while let Ok(Status::Running) = status {
        most = most.max(count(|| status = launch.advance(steps)));
    }
    status.map(|_| most)
}

fn report(memory: &mut [MaybeUninit<u8>], name: &str, run: &mut dyn FnMut(&mut Queue, u64) -> Result<u32, Error>) {
    let [one, hundred, thousand] = STEPS.map(|steps| {
        let at = |width| run(&mut Queue::with_memory(&Context::default().with_chunk_width(width), memory), steps);
        WIDTHS.map(at).into_iter().map(Result::unwrap).fold(0, u32::max)
    });
    println!("{name}: slices of 1, 100 and 1000 steps take at most {one}, {hundred} and {thousand} instructions");
    STEPS.into_iter().zip([one, hundred, thousand]).for_each(|(steps, most)| hold(most, bound(steps)));
}

pub fn measure(memory: &mut [MaybeUninit<u8>]) {
    let (layer, built, mut spectrum) = (keyword::Layer::new(), keyword::build(), [[0.0; 2]; _]);
    report(memory, "conv1d", &mut |queue, steps| layer.run(queue, &mut [0; _], steps));
    for (name, program) in [("fft16", &keyword::LOWERED), ("fft16, built here", &built)] {
        report(memory, name, &mut |queue, steps| Ok(keyword::fft(program, queue, &mut spectrum, steps)?.1));
    }
    report(memory, "features", &mut |queue, steps| keyword::features(queue, &spectrum, steps));
    for name in AWKWARD.kernels().map(|kernel| kernel.name()) {
        let (whole, _) = awkward(name, &mut Queue::with_memory(&Context::default(), memory), u64::MAX).unwrap();
        report(memory, name, &mut |queue, steps| {
            let (sliced, most) = awkward(name, queue, steps)?;
            assert!(sliced == whole, "{name} gives other results in slices of {steps}");
            Ok(most)
        });
    }
}

#[inline(never)]
fn awkward(name: &str, queue: &mut Queue, steps: u64) -> Result<([u32; ITEMS], u32), Error> {
    let mut data = array::from_fn(noise);
    let most = {
        let buffer = Buffer::borrowed(&mut data);
        let mut kernel = AWKWARD.kernel(name)?;
        kernel.set_arg(0, &buffer)?;
        longest(queue.start(&kernel, NdRange::new([ITEMS]).with_local([128]))?, steps)?
    };
    Ok((data, most))
}
