//! The host API, as a program uses it.

mod arguments;
mod byte_order;
mod bytecode;
mod faults;
mod loops;
mod memory;
mod modules;
mod owning;
mod ranges;
mod shaders;
mod source;
mod time;
mod waiting;

use spirloom::{Context, Program};

const MODULE: &[u8] = include_bytes!("kernels.spv");

fn setup() -> (Context, Program) {
    let context = Context::default();
    let program = Program::build(&context, MODULE).unwrap();
    (context, program)
}

/// Makes a kernel with its arguments in order.
macro_rules! kernel {
    ($program:expr, $name:literal $(, $argument:expr)*) => {{
        let mut kernel = $program.kernel($name).unwrap();
        let mut positions = 0usize..;
        $(kernel.set_arg(positions.next().unwrap(), $argument).unwrap();)*
        kernel
    }};
}
use kernel;
