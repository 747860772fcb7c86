//! Runs one kernel on zeros, in the working memory that `spirloom inspect` gives for it. Its own code is the same for
//! any kernel, so the sizes of two images differ by what their kernels take.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use core::hint::black_box;
use core::mem::MaybeUninit;

use semihosting::{io::Write, process};
use spirloom::{Arg, Buffer, Context, Error, ParamKind, Program, Queue};

static PROGRAM: Program = spirloom::include_program!("kernel.rs");
const WORKING_MEMORY: usize = include!(concat!(env!("OUT_DIR"), "/memory.rs"));

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    process::exit(101)
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let report = |mut out: semihosting::io::Stdout| out.write_all(concat!(env!("REPORT"), "\n").as_bytes());
    process::exit(if run(black_box(&PROGRAM)).is_ok() && semihosting::io::stdout().and_then(report).is_ok() {
        0
    } else {
        1
    })
}

fn run(program: &Program) -> Result<(), Error> {
    let (mut memory, mut zeros) = ([MaybeUninit::uninit(); WORKING_MEMORY], [0u8; 8 << 10]);
    let (mut queue, zeros) = (Queue::with_memory(&Context::default(), &mut memory), Buffer::borrowed(&mut zeros));
    for info in program.kernels() {
        let mut kernel = program.kernel(info.name())?;
        for (index, param) in info.params().iter().enumerate() {
            match param.kind() {
                ParamKind::Value(_) => kernel.set_arg(index, Arg::bytes(&[0; 4]))?,
                _ => kernel.set_arg(index, zeros.untyped())?,
            }
        }
        queue.run(&kernel, 32)?;
    }
    Ok(())
}
