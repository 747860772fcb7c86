//! Builds and runs SPIR-V modules that come from outside the image, and carries on after those that it must refuse.
//!
//! `cargo run --release` starts it on QEMU's Cortex-M4F. The modules are files that `build.rs` made, read through
//! semihosting; on a real board, `receive` would read a UART or a radio.

#![no_std]
#![no_main]

extern crate alloc;

use alloc::vec::Vec;
use core::{array, ffi::CStr, fmt};

use cortex_m as _;
use embedded_alloc::LlffHeap;
use semihosting::{fs::File, io::Read, println, process};
use spirloom::{Arg, Buffer, Context, NdRange, Program, Queue};

const INBOX: [&CStr; 5] = [
    c"target/inbox/kernels.spv",
    c"target/inbox/cut.spv",
    c"target/inbox/printing.spv",
    c"target/inbox/large.spv",
    c"target/inbox/kernels.spv",
];

const HEAP_SIZE: usize = 57 << 10;
/// Left out of the context's limit, for the gaps that are between the allocator's blocks already.
const HEAP_SLACK: usize = 1 << 10;

#[global_allocator]
static HEAP: LlffHeap = LlffHeap::empty();

/// The board's 32 interrupts, none of which is enabled. A device's crate would provide this table.
#[unsafe(no_mangle)]
#[unsafe(link_section = ".vector_table.interrupts")]
static __INTERRUPTS: [Option<extern "C" fn()>; 32] = [None; _];

enum Refusal {
    Spirloom(spirloom::Error),
    Other(&'static str),
}

type Result<T> = core::result::Result<T, Refusal>;

impl From<spirloom::Error> for Refusal {
    fn from(error: spirloom::Error) -> Self {
        Self::Spirloom(error)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Spirloom(error) => error.fmt(f),
            Self::Other(why) => f.write_str(why),
        }
    }
}

/// Leaving the message unread keeps several kilobytes of text out of the image.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    process::exit(101)
}

#[cortex_m_rt::entry]
fn main() -> ! {
    // SAFETY: this runs once, before anything is allocated.
    unsafe {
        embedded_alloc::init!(HEAP, HEAP_SIZE);
    }
    for (number, name) in INBOX.into_iter().enumerate() {
        match &receive(name).and_then(run) {
            Ok(()) => println!("module {number}: the results are right"),
            Err(refusal) => println!("module {number} is refused: {refusal}"),
        }
    }
    println!("stack: {} bytes", cortex_m_stack::stack_size() - cortex_m_stack::stack_painted());
    process::exit(0)
}

fn receive(name: &CStr) -> Result<Vec<u8>> {
    let unreadable = |_| Refusal::Other("it cannot be read");
    let mut file = File::open(name).map_err(unreadable)?;
    let len = file.metadata().map_err(unreadable)?.len() as usize;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(len).map_err(|_| Refusal::Other("there is no room for it"))?;
    bytes.resize(len, 0);
    file.read_exact(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// A context under which a module that is too large for the heap is an error, not a failed allocation.
fn context() -> Context {
    Context::default().with_memory_limit(HEAP.free().saturating_sub(HEAP_SLACK))
}

fn run(spirv: Vec<u8>) -> Result<()> {
    let program = Program::build(&context(), &spirv)?;
    drop(spirv);
    let mut queue = Queue::new(&context());
    filter(&program, &mut queue)?;
    reduce(&program, &mut queue)
}

#[inline(never)]
fn filter(program: &Program, queue: &mut Queue) -> Result<()> {
    const TAPS: [i16; 8] = [-1200, 1800, 6400, 9384, 9384, 6400, 1800, -1200];
    let samples: [i16; 135] = array::from_fn(|i| (i * i * 97) as i16);
    let (input, taps) = (Buffer::read_only(&samples)?, Buffer::read_only(&TAPS)?);
    let mut filtered = [0i16; 128];
    let out = Buffer::borrowed(&mut filtered);
    let mut kernel = program.kernel("fir_q15")?;
    kernel.set_arg("samples", &input)?;
    kernel.set_arg("taps", &taps)?;
    kernel.set_arg("out", &out)?;
    kernel.set_arg("count", TAPS.len() as i32)?;
    // A kernel from outside may never end.
    queue.start(&kernel, out.len())?.with_budget(1_000_000).finish()?;
    drop(kernel);
    drop(out);

    let dot = |window: &[i16]| window.iter().zip(TAPS).map(|(&a, b)| i32::from(a) * i32::from(b)).sum::<i32>();
    let expected = samples.windows(TAPS.len()).map(|window| (dot(window) >> 15).clamp(-32768, 32767) as i16);
    if expected.eq(filtered.iter().copied()) { Ok(()) } else { Err(Refusal::Other("fir_q15 gave the wrong results")) }
}

#[inline(never)]
fn reduce(program: &Program, queue: &mut Queue) -> Result<()> {
    const GROUP: usize = 64;
    // Small whole numbers, whose sum is exact in any order.
    let readings: [f32; 4 * GROUP] = array::from_fn(|i| i as f32);
    let mut totals = [0f32; 4];
    let (input, sums) = (Buffer::read_only(&readings)?, Buffer::borrowed(&mut totals));
    let mut kernel = program.kernel("reduce")?;
    kernel.set_arg("in", &input)?;
    kernel.set_arg("sums", &sums)?;
    kernel.set_arg("scratch", Arg::local(size_of::<[f32; GROUP]>()))?;
    queue.start(&kernel, NdRange::new([input.len()]).with_local([GROUP]))?.with_budget(1_000_000).finish()?;
    drop(kernel);
    drop(sums);

    let expected = readings.chunks(GROUP).map(|group| group.iter().sum::<f32>());
    if expected.eq(totals.iter().copied()) { Ok(()) } else { Err(Refusal::Other("reduce gave the wrong results")) }
}
